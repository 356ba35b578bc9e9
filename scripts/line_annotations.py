from namesake.config.corpus import TestSet
from namesake.corpus.annotations import for_systems, of_drawn_set, of_given_set
from namesake.corpus.pairs import PairFiles
from namesake.pipeline.job import job
from namesake.text.files import chunked, write_records

with job(snakemake.log[0]):
    files, recipe = snakemake.input, snakemake.params.recipe
    test_set = TestSet(**recipe["test_set"]) if recipe else TestSet()
    if recipe:
        notes = of_given_set(test_set, recipe["extraction"], files.own, files.sides)
    else:
        notes = of_drawn_set(PairFiles(*files.drawn), [PairFiles(*one) for one in chunked(files.corpora, 3)])
    show_terms = bool(test_set.annotations and test_set.annotations.show_terms)
    write_records(snakemake.output.whole, notes)
    write_records(snakemake.output.for_systems, for_systems(notes, show_terms))
