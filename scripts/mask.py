from namesake.pipeline.job import job
from namesake.pipeline.shards import work_or_join
from namesake.pipeline.treating import treater_of

with job(snakemake.log[0]):
    work_or_join(snakemake, lambda output, division: treater_of(snakemake, division).write(output))
