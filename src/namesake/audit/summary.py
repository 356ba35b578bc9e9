"""An audit's scores in the form that reports take, and as JSON."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from namesake.audit.auditor import SEED, Audit, System
from namesake.evaluation.bootstrap import paired_p_value
from namesake.evaluation.scores import Scores
from namesake.report.results import MAIN_SET, Result


def results(audit: Audit) -> list[Result]:
    return [
        Result(
            own.name, MAIN_SET, Scores(audit.lines, SEED, own.metrics, is_reference=own is audit.reference)
        )
        for own in audit.everyone
    ]


def p_values(audit: Audit, system: System) -> dict[str, float]:
    """Of each score's difference from that of the first system."""
    first = audit.systems[0]
    if system is first or system is audit.reference:
        return {}
    shared = (metric for metric in system.metrics if metric in first.metrics)
    return {metric: paired_p_value(system.metrics[metric], first.metrics[metric]) for metric in shared}


def as_json(audit: Audit) -> Iterator[str]:
    """One JSON document in pieces, with a line for each problem."""
    about = {
        "languages": audit.inputs.languages,
        "lines": audit.lines,
        "untranslated": audit.untranslated,
        "reference": _scores(audit.reference) if audit.reference else None,
    }
    yield _json(about)[:-1] + ', "systems": ['
    for system in audit.systems:
        yield "\n" if system is audit.systems[0] else ",\n"
        head = {"name": system.name, "file": str(system.path), **_scores(system)}
        yield _json(head | {"p_values": p_values(audit, system)})[:-1] + ', "problems": '
        yield from _array(problem_records(system.noted_lines()))
        yield ', "extra_numbers": '
        yield from _array(
            _place(n) | {"text": text} for n in system.noted_lines() for text in n["extra_numbers"]
        )
        yield "}"
    yield "]}\n"


def problem_records(notes: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return (_place(note) | problem for note in notes for problem in note["problems"])


def _scores(system: System) -> dict[str, Any]:
    return {
        "scores": {metric: score.value for metric, score in system.metrics.items()},
        "intervals": {metric: [score.low, score.high] for metric, score in system.metrics.items()},
        "n": {metric: score.n for metric, score in system.metrics.items()},
        "signatures": {metric: score.signature for metric, score in system.metrics.items()},
    }


def _place(note: dict[str, Any]) -> dict[str, Any]:
    return {key: note[key] for key in ("line", "unit") if note[key]}


def _array(items: Iterable[Any]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield ("," if index else "") + "\n  " + _json(item)
    yield "]"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
