"""Write every table of the catalog."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from namesake.find.finder import Finder
from namesake.report import comparison_tables, corpus_tables, entity_tables, system_tables
from namesake.report.catalog import TABLES
from namesake.report.cells import Grid
from namesake.report.formats import write_table
from namesake.report.results import Result, Runs


def write_tables(
    *,
    folder: str | Path,
    results: Sequence[Result],
    data: Mapping[str, tuple[Path, Path]],
    values: Mapping[str, Path],
    cleaning: Path,
    runs: Runs,
    histories: Mapping[str, Path],
    latencies: Mapping[str, Path],
    encoder_tags: Mapping[str, Path],
    entities: Mapping[str, Mapping[str, Path]],
    source_language: str,
    target_language: str,
    finder: Finder,
) -> dict[str, Grid]:
    """Write each table in every format, and give them all by name. Rows are in the order of `results`.

    `data`, `values` and `entities` are by set; `histories`, `latencies` and `encoder_tags` are by run.
    """
    grids = {
        "scores": system_tables.scores(results),
        "signatures": system_tables.signatures(results),
        "cleaning": corpus_tables.cleaning_table(cleaning),
        "recall": system_tables.recall(results),
        "mask_events": system_tables.mask_events(results),
        "data_sizes": corpus_tables.data_sizes(data, source_language, target_language),
        "label_counts": corpus_tables.label_counts(data, finder),
        "bleu": system_tables.bleu(results),
        "baseline_recall": system_tables.baseline_recall(results, runs),
        "number_errors": system_tables.number_errors(results),
        "synthetic_examples": corpus_tables.synthetic_examples(data, values),
        "mangled_urls": system_tables.mangled_urls(results),
        "mask_recall": system_tables.mask_recall(results),
        "mask_order": system_tables.mask_order(results),
        "significance": comparison_tables.significance(results),
        "entity_counts": corpus_tables.entity_counts(entities, [source_language, target_language]),
        "systems": comparison_tables.systems(results, histories, latencies),
        "entity_examples": entity_tables.entity_examples(results),
        "ablation": comparison_tables.ablation(results, runs),
        "grid_bleu": comparison_tables.grid(results, runs, "bleu"),
        "grid_entity_f1": comparison_tables.grid(results, runs, "entity_f1"),
        "sweeps": comparison_tables.sweeps(results, runs),
        "encoder_ner": entity_tables.encoder_ner(encoder_tags, runs),
        "entity_types": entity_tables.entity_types(results),
        "decoding_loss": comparison_tables.decoding_loss(results, runs),
        "second_tagger": entity_tables.second_tagger(results),
        "seen_names": entity_tables.seen_names(results),
        "name_recall": entity_tables.name_recall(results),
        "name_parts": comparison_tables.name_parts(results, runs),
        "entity_rich": entity_tables.entity_rich(results),
    }
    for name in TABLES:
        write_table(Path(folder), name, grids[name])
    return grids
