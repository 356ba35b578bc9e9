from namesake.config.tagger import Tagger
from namesake.find.taggers import load_tagger
from namesake.pipeline.job import holding_gpus, job
from namesake.progress import log

with job(snakemake.log[0]), holding_gpus(0):
    for tagger in map(Tagger.model_validate, snakemake.params.taggers):
        load_tagger(tagger, threads=1)
        log.info(f"The tagger {tagger.signature} is ready.")
