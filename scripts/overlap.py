from namesake.corpus.overlap import lines_in_training
from namesake.corpus.pairs import PairFiles
from namesake.pipeline.job import job
from namesake.text.files import write_json

with job(snakemake.log[0]):
    files = snakemake.input
    write_json(snakemake.output[0], lines_in_training(PairFiles(*files.texts), PairFiles(*files.training)))
