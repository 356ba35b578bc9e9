from namesake.config.corpus import Languages
from namesake.pipeline.decoding import translate_by_command
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    translate_by_command(
        snakemake.params.system,
        Languages(**settings["languages"]),
        load_finder(snakemake.input, settings),
        snakemake.input.source,
        snakemake.output.text,
        snakemake.output.record,
    )
