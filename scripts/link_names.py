from functools import partial

from namesake.pipeline.job import job
from namesake.pipeline.shards import work_or_join
from namesake.prepare.entity_table import link_names

with job(snakemake.log[0]):
    files = snakemake.input
    work_or_join(snakemake, partial(link_names, files.texts, files.names, files.aligner))
