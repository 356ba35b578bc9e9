from functools import partial

from namesake.pipeline.job import job
from namesake.pipeline.shards import work_or_join
from namesake.prepare.spelling import spell_corpus

with job(snakemake.log[0]):
    files = snakemake.input
    work_or_join(snakemake, partial(spell_corpus, files.treated, files.start, snakemake.params.spelling))
