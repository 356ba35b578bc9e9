from namesake.evaluation.judgment import score_submission
from namesake.pipeline.job import job
from namesake.text.files import write_records

with job(snakemake.log[0]):
    estimate = score_submission(**dict(snakemake.input.items()), **dict(snakemake.params.items()))
    write_records(snakemake.output[0], [estimate])
