"""The scorers, one file each. A file here that sets `SCORER` can be named under `scorers` in the config."""
