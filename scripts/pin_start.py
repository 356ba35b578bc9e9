from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job
from namesake.pipeline.pretrained import pin_start

with job(snakemake.log[0]), holding_gpus(0):
    pin_start(snakemake.output[0], snakemake.params.description)
