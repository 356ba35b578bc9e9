from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.scores import save
from namesake.evaluation.scoring import score_submission
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    estimate = score_submission(dict(snakemake.input.items()), **dict(snakemake.params.items()))
    save(snakemake.output[0], Estimate, estimate)
