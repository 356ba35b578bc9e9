from namesake.pipeline.job import job
from namesake.prepare.projection import project_file

with job(snakemake.log[0]):
    files = snakemake.input
    project_file(files.texts, files.names, files.aligner, snakemake.output[0], snakemake.params.tagged_side)
