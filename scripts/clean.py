from namesake.config.corpus import HeldOut
from namesake.corpus.clean import clean, named_pairs, training_corpus
from namesake.corpus.frozen import FrozenSets
from namesake.corpus.pairs import PairFiles
from namesake.pipeline.job import job
from namesake.text.files import write_json

with job(snakemake.log[0]):
    params = snakemake.params
    clean(
        {name: training_corpus(recipe) for name, recipe in params.corpora.items()},
        named_pairs(params.test_sets, snakemake.input.test_sets),
        {name: PairFiles(*files) for name, files in snakemake.output.items() if name != "report"},
        snakemake.output.report,
        HeldOut(**params.settings["held_out"]),
        FrozenSets(**params.draw),
    )
    write_json(*params.record)
