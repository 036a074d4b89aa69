"""One file a toolset."""
