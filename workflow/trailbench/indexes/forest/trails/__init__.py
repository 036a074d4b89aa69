"""Trails: what hunts have learned, as a layer over a forest that it never alters."""
