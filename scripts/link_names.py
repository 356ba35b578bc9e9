from namesake.pipeline.job import job
from namesake.prepare.projection import link_names

with job(snakemake.log[0]):
    link_names(snakemake.input.texts, snakemake.input.names, snakemake.input.aligner, snakemake.output[0])
