from pathlib import Path

from namesake.pipeline.job import holding_gpus, job
from namesake.pipeline.latency import measure_latency

with job(snakemake.log[0]), holding_gpus(snakemake.resources.gpu, snakemake.config):
    models = {Path(folder).name: folder for folder in snakemake.input.models}
    measure_latency(models, snakemake.input.source, snakemake.params.lines, snakemake.output)
