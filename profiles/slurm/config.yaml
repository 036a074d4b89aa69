# snakemake --profile profiles/slurm. The settings in profiles/default hold too. See docs/cluster.md.
executor: slurm
# At most so many jobs at once, each of at most so many cores.
jobs: 50
cores: 8
local-cores: 2
group-components:
  documents: 16
# For a rule that declares none. Slurm might give it the whole node.
default-resources:
  mem_mb: 4000
  runtime: 30
# Each attempt asks for more memory and time, and carries on from the cache.
retries: 2
# NFS may take a minute to show a file that another node wrote.
latency-wait: 90
# Otherwise the command goes through one more shell, and a group's may be too long.
slurm-pass-command-as-script: true
# With sacct, the default, a cluster that has no accounting database would be waited on for ever.
slurm-status-command: squeue
