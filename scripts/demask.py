from namesake.pipeline.decoding import demask_file
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    demask_file(snakemake.input.model, snakemake.input.drafts, snakemake.output.text, snakemake.output.record)
