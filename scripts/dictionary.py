from namesake.pipeline.job import job
from namesake.prepare.dictionary import build_dictionary
from namesake.text.blocks import Division

with job(snakemake.log[0]):
    settings, language = snakemake.params.settings, snakemake.params.language
    source, target = snakemake.input.texts
    texts = (source, target) if language == settings["languages"]["source"] else (target, source)
    build_dictionary(
        texts,
        snakemake.input.names,
        snakemake.output[0],
        language=language,
        division=Division(snakemake.threads),
        **settings["dictionary"],
    )
