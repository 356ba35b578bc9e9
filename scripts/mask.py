from namesake.alignment.aligner import Aligner
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.prepare.treatments import treat_corpus

with job(snakemake.log[0]):
    files, settings, treatment = snakemake.input, snakemake.params.settings, snakemake.params.treatment
    treat_corpus(
        files.texts,
        snakemake.output[0],
        Treatment(**treatment),
        load_finder(files, settings | treatment),
        Languages(**settings["languages"]),
        entities=files.get("entities", ()),
        name_links=files.get("name_links"),
        entity_table=files.get("entity_table"),
        aligner=Aligner(files.aligner) if files.get("aligner") else None,
        seed=settings["seed"],
    )
