from pathlib import Path

from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job
from namesake.pipeline.plan import Plan
from namesake.text.files import checksum
from namesake.training.recipe import Run
from namesake.training.run import Task, train_network, train_with_fairseq

with job(snakemake.log[0]) as record, holding_gpus(snakemake.resources.gpu, snakemake.config) as gpus:
    # Not parameters: a change of a system's name, or of how it is computed, would train it again.
    plan, key = Plan(snakemake.config), snakemake.wildcards.network
    name, training = plan.users_of(key), plan.training_of(key)
    files = dict(snakemake.input.items()) | dict(snakemake.output.items())
    binarised = files.pop("binarised", None)
    processes = gpus or (1 if binarised else min(training.gpus, snakemake.threads))
    task = Task(
        network=snakemake.params.network,
        run=Run(name, training.device_tokens, plan.checkpoint(key), training.checkpoint_seconds),
        threads=max(1, snakemake.threads // processes),
        curves=f"{plan.logs}/tensorboard/{name.partition('+')[0]}-{key}",
        **files,
    )
    checkpoint = Path(plan.checkpoint(key))
    record.starts(from_checkpoint=checkpoint.exists() or checkpoint.with_suffix("").exists())
    if task.start:
        record.models[training.start_from] = f"sha256:{checksum(task.start)}"
    if binarised:
        train_with_fairseq(task, binarised, training, gpus)
    else:
        train_network(task, processes)
