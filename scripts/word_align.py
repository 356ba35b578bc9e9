from namesake.alignment.aligner import train_aligner
from namesake.pipeline.job import job
from namesake.text.files import read_parallel
from namesake.text.words import token_reader

with job(snakemake.log[0]):
    one, other = token_reader(), token_reader()
    pairs = ((one(source), other(target)) for source, target in read_parallel(*snakemake.input.texts))
    train_aligner(pairs, snakemake.output[0])
