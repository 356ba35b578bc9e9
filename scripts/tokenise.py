from namesake.pipeline.job import job
from namesake.prepare.spelling import spell_corpus

with job(snakemake.log[0]):
    files = snakemake.input
    spell_corpus(files.treated, files.start, snakemake.params.spelling, snakemake.output[0])
