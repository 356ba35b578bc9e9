from namesake.pipeline.job import job
from namesake.prepare.projection import build_entity_table

with job(snakemake.log[0]):
    build_entity_table(
        snakemake.input.texts, snakemake.input.links, snakemake.output[0], snakemake.params.projected
    )
