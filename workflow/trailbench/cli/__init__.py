"""The `trailbench` command."""
