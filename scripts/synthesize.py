from namesake.check.literal import LiteralChecker
from namesake.corpus.synthetic import synthesize
from namesake.find.numbers import localise
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.text.blocks import Division

with job(snakemake.log[0]):
    languages = snakemake.params.settings["languages"]
    finder = load_finder(snakemake.input, snakemake.params.settings)
    checker = LiteralChecker(languages["source"], languages["target"], finder.patterns)
    synthesize(
        *snakemake.input.texts,
        find=finder.find,
        is_sound=lambda source, target: checker.check(source, target).intact,
        out_source=snakemake.output.texts[0],
        out_target=snakemake.output.texts[1],
        out_values=snakemake.output.inserted,
        localise=lambda number: localise(number, languages["source"], languages["target"]),
        division=Division(snakemake.threads),
        **snakemake.params.recipe,
    )
