from namesake.config.loading import load_experiment
from namesake.pipeline.decoding import translate_outside
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    # The parameters hold only what changes the translations, and not the time-out or the key's variable.
    experiment = load_experiment(snakemake.config)
    translate_outside(
        experiment.systems[snakemake.wildcards.outside],
        experiment.languages,
        load_finder(snakemake.input, snakemake.params.settings),
        snakemake.input.source,
        snakemake.output.text,
        snakemake.output.record,
        snakemake.input.get("given"),
    )
