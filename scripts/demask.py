from namesake.pipeline.decoding import join_shards
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    join_shards(snakemake.input, snakemake.output.text, snakemake.output.record)
