from collections import defaultdict
from pathlib import Path

from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.report.tables import write_tables
from namesake.text.files import chunked

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    entities = defaultdict(dict)
    for (name, language), path in zip(params.entity_sets, files.entities, strict=True):
        entities[name][language] = path
    write_tables(
        folder=Path(snakemake.output[0]).parent,
        scores=dict(zip(params.scored, files.scores, strict=True)),
        data=dict(zip(params.data_sets, chunked(files.data, 2), strict=True)),
        values=dict(zip(params.synthetic_sets, files.inserted, strict=True)),
        cleaning=files.cleaning,
        runs=params.runs,
        histories=dict(zip(params.systems, files.histories, strict=True)),
        latencies=dict(zip(params.timed, files.latencies, strict=True)),
        encoder_tags=dict(zip(params.tagging, files.encoder_tags, strict=True)),
        entities=entities,
        source_language=params.settings["languages"]["source"],
        target_language=params.settings["languages"]["target"],
        finder=load_finder(files, params.settings),
    )
