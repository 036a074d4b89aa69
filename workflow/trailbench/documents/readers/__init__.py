"""Reads each format. A format has one module here, with a `READER`."""
