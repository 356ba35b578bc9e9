# Snakemake reads this by itself, and it overrides any --profile, so it holds nothing else.
# Without `code`: an upgrade makes every script newer than the results, and would train every network again.
rerun-triggers: [mtime, input, params, software-env]
