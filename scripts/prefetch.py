from namesake.config.tagger import Tagger
from namesake.evaluation.scorers import Comet
from namesake.find.taggers import load_tagger
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job
from namesake.progress import log

with job(snakemake.log[0]), holding_gpus(0):
    for tagger in map(Tagger.model_validate, snakemake.params.taggers):
        load_tagger(tagger, threads=1)
        log.info(f"The tagger {tagger.signature} is ready.")
    for model in snakemake.params.comet:
        log.info(f"The metric {Comet(model, threads=1).signature} is ready.")
