from functools import partial

from namesake.pipeline.job import job
from namesake.pipeline.shards import work_or_join
from namesake.prepare.projection import project_file

with job(snakemake.log[0]):
    files, side = snakemake.input, snakemake.params.tagged_side
    work_or_join(snakemake, partial(project_file, files.texts, files.names, files.aligner, side))
