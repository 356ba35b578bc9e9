from namesake.config.tagger import Tagger
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job
from namesake.pipeline.prefetch import prefetch

with job(snakemake.log[0]), holding_gpus(0):
    params = snakemake.params
    prefetch(map(Tagger.model_validate, params.taggers), params.comet, params.environments, params.for_gpus)
