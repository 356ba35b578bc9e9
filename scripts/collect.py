from namesake.pipeline.decoding import copy_translations
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    copy_translations(snakemake.input.source, snakemake.input.given, snakemake.output[0])
