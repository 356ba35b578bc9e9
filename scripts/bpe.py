from namesake.pipeline.job import job
from namesake.prepare.encoding import encode_corpus

with job(snakemake.log[0]):
    languages = snakemake.params.settings["languages"]
    encode_corpus(snakemake.input.treated, snakemake.input.subwords, languages, snakemake.output[0])
