from namesake.config.corpus import HeldOut
from namesake.corpus.clean import clean, training_corpus
from namesake.corpus.pairs import PairFiles
from namesake.pipeline.job import job
from namesake.text.files import chunked

with job(snakemake.log[0]):
    params = snakemake.params
    test_sets = zip(params.test_sets, chunked(snakemake.input.test_sets, 2), strict=True)
    clean(
        {name: training_corpus(recipe) for name, recipe in params.corpora.items()},
        {name: PairFiles(*files) for name, files in test_sets},
        {name: PairFiles(*files) for name, files in snakemake.output.items() if name != "report"},
        snakemake.output.report,
        HeldOut(**params.settings["held_out"]),
    )
