from namesake.pipeline.job import job
from namesake.prepare.entity_table import build_entity_table
from namesake.text.blocks import Division

with job(snakemake.log[0]):
    files, division = snakemake.input, Division(snakemake.threads)
    build_entity_table(files.texts, files.links, snakemake.output[0], snakemake.params.projected, division)
