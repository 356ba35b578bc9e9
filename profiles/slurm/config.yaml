# Submit jobs to SLURM. Give your account and partition with it; docs/cluster.md has the rest.
#   snakemake --profile profiles/slurm --default-resources slurm_account=NAME slurm_partition=NAME

executor: slurm
jobs: 100
local-cores: 2
scheduler: greedy

# A retry gets more of what it ran out of. Pre-emption uses up none, nor does a time limit after a checkpoint.
retries: 5
rerun-incomplete: true
keep-going: true
slurm-requeue: true
latency-wait: 60

# Unlike sacct, squeue works on a cluster with no accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
seconds-between-status-checks: 10
