from namesake.alignment.aligner import train_aligner
from namesake.pipeline.job import job
from namesake.text.files import read_parallel
from namesake.text.words import token_pairs

with job(snakemake.log[0]):
    train_aligner(token_pairs(read_parallel(*snakemake.input.texts)), snakemake.output[0])
