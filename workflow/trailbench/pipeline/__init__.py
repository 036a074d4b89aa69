"""What the Snakefile and its scripts need: the plan of a run, and when a job must rerun."""
