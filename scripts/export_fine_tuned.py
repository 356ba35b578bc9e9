from namesake.backends.pretrained.description import Description
from namesake.pipeline.job import job
from namesake.training.export import export_fine_tuned

with job(snakemake.log[0]):
    description = Description.model_validate(snakemake.params.description)
    export_fine_tuned(snakemake.output[0], dict(snakemake.input.items()), description)
