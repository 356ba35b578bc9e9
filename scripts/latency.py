from namesake.evaluation.latency import measure_latency
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job

with job(snakemake.log[0]), holding_gpus(snakemake.resources.gpu, snakemake.config):
    models = dict(zip(snakemake.params.systems, snakemake.input.models, strict=True))
    outputs = dict(zip(snakemake.params.systems, snakemake.output, strict=True))
    measure_latency(models, snakemake.input.source, snakemake.params.lines, outputs)
