from functools import partial

from namesake.pipeline.job import job
from namesake.pipeline.shards import work_or_join
from namesake.prepare.arrays import align_tags, join_arrays

with job(snakemake.log[0]):
    work = partial(align_tags, snakemake.input.ids, snakemake.params.factor_labels)
    work_or_join(snakemake, work, join_arrays)
