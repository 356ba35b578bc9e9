"""M-ETA and term success on released outputs, beside what their benchmarks published.

Usage: python benchmarks/gold_metrics.py ML_KG_MT WMT25_TERMINOLOGY
These are checkouts of apple/ml-kg-mt and wmt-conference/wmt25-terminology, from GitHub.
"""

import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from namesake.config.corpus import Annotations, TestSet
from namesake.corpus.annotations import Notes, of_given_set
from namesake.evaluation.correlation import correlate
from namesake.evaluation.metrics import METRICS
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine
from namesake.text.files import read_json, read_records


def annotations(file: Path, source: str, target: str, fields: Annotations) -> list[Notes]:
    origin = {"format": "jsonl", "file": str(file), "columns": {"en": source, "de": target}}
    recipe = {"sources": [origin], "languages": {"source": "en", "target": "de"}}
    return of_given_set(
        TestSet(annotations=fields), recipe | {"preprocessing": [], "cleaning": None}, [str(file)], []
    )


def score(name: str, outputs: Iterable[str], notes: list[Notes]) -> float:
    metric = METRICS[name](MetricSettings())
    for unit, (output, line) in enumerate(zip(outputs, notes, strict=True)):
        metric.add(
            unit, ScoredLine("", output, "", mentions=line.get("mentions", ()), terms=line.get("terms", ()))
        )
    return metric.score(metric.statistics.totals())


def entity_accuracy(folder: Path) -> None:
    file = folder / "references/test/de_DE.jsonl"
    notes = annotations(file, "source", "targets.0.translation", Annotations(mentions="targets.*.mention"))
    rows = list(read_records(file))
    print(f"M-ETA of copying: {score('m_eta', (row['source'] for row in rows), notes):.2f}")
    for system in ("m2m", "nllb"):
        released = read_records(folder / f"predictions/to_de_DE/de_DE.{system}.json")
        outputs = {row["id"]: row["prediction"] for row in released}
        print(f"M-ETA of {system}: {score('m_eta', (outputs.get(row['id'], '') for row in rows), notes):.2f}")


def term_success(folder: Path) -> None:
    notes = annotations(
        folder / "references/track1/full_data.ende.jsonl", "en", "de", Annotations(terms="proper")
    )
    ours, theirs = [], []
    for team, published in read_json(folder / "metric_track1/track1_score_dict.json")["de"]["proper"].items():
        if published:
            rows = read_records(folder / f"submissions/track1/{team}/{team}.ende.proper.jsonl")
            ours.append(score("term_success", (row["de"] for row in rows), notes))
            theirs.append(100 * published["proper_term_success_rate"])
            print(f"Term success of {team}: {ours[-1]:.1f}, published {theirs[-1]:.1f}")
    gaps = [mine - other for mine, other in zip(ours, theirs, strict=True)]
    print(f"{len(gaps)} systems: a gap of {fmean(gaps):.1f}, from {min(gaps):.1f} to {max(gaps):.1f}")
    print(correlate(ours, theirs))


if __name__ == "__main__":
    entity_accuracy(Path(sys.argv[1], "data/xct"))
    term_success(Path(sys.argv[2], "ranking"))
