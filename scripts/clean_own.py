from namesake.corpus.clean import clean_own, named_pairs, training_corpus
from namesake.corpus.frozen import FrozenSets
from namesake.corpus.pairs import PairFiles
from namesake.pipeline.job import job
from namesake.text.files import chunked

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    clean_own(
        {name: training_corpus(recipe) for name, recipe in params.corpora.items()},
        named_pairs(params.test_sets, files.test_sets),
        named_pairs(params.drawn, files.drawn),
        [PairFiles(*corpus) for corpus in chunked(files.shared, 3)],
        FrozenSets(**params.draw),
        PairFiles(*snakemake.output),
        params.seed,
    )
