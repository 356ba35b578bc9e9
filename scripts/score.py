from namesake.evaluation.scoring import score_translation
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    source, target = settings["languages"].values()
    score_translation(
        **{key: path for key, path in snakemake.input.items() if key not in ("dictionary", "glossary")},
        output=snakemake.output[0],
        source_language=source,
        target_language=target,
        finder=load_finder(snakemake.input, settings),
        **snakemake.params.taggers,
        bleu=snakemake.params.bleu,
        seed=settings["seed"],
    )
