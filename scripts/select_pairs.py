from namesake.corpus.pairs import PairFiles
from namesake.corpus.selection import select
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.text.blocks import Division

with job(snakemake.log[0]):
    select(
        PairFiles(*snakemake.input.texts),
        snakemake.params.labels,
        load_finder(snakemake.input, snakemake.params.settings).find,
        PairFiles(*snakemake.output.texts),
        snakemake.output.report,
        Division(snakemake.threads),
    )
