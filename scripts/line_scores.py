from namesake.config.scorer import Scorer
from namesake.evaluation.scorers import LineScores, score_lines
from namesake.evaluation.scores import save
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job

with job(snakemake.log[0]), holding_gpus(snakemake.resources.gpu, snakemake.config):
    scorer, files = Scorer(**snakemake.params.scorer), dict(snakemake.input.items())
    scores = score_lines(snakemake.wildcards.metric, scorer, files, snakemake.threads)
    save(snakemake.output[0], LineScores, scores)
