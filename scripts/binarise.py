from namesake.backends.fairseq.training import binarise
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    files = snakemake.input
    binarise({"train": files.pairs, "valid": files.valid}, files.subwords, snakemake.output[0])
