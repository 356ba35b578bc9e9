from namesake.pipeline.job import job
from namesake.prepare.encoding import align_tags

with job(snakemake.log[0]):
    align_tags(snakemake.input[0], snakemake.params.factor_labels, snakemake.output[0])
