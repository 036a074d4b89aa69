# An input that is touched but unchanged must rerun nothing, whatever its size.
max-checksum-file-size: 1000000000000
# The default scheduler solves an integer program for every batch of jobs.
scheduler: greedy
# After a kill, the next plain `snakemake` carries on. trailbench takes a lock of its own, which dies with its process.
rerun-incomplete: true
nolock: true
