"""An audit as plain text: the problems as a compiler lists them, and then the scores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from tabulate import tabulate

from namesake.audit.auditor import Audit, System
from namesake.audit.summary import p_values, results
from namesake.check.problems import SEVERITIES
from namesake.evaluation.metrics import metric_titles
from namesake.report.cells import counted, percent, visible
from namesake.report.conclusion import findings

_SPAN = "a number, URL, placeholder or the like"


def as_text(audit: Audit, *, problems: bool, context: bool) -> Iterator[str]:
    for line in chain(_problem_lines(audit, context) if problems else (), _score_lines(audit)):
        yield line + "\n"


def problem_lines(path: Path, notes: Iterable[Mapping[str, Any]], context: bool) -> Iterator[str]:
    """An error is the plain line, and a warning says that it is one."""
    for note in notes:
        place = f"{path}:{note['line']}" if note["line"] else path
        for problem in note["problems"]:
            severity = "" if problem["severity"] == "error" else f"{problem['severity']}: "
            yield visible(f"{place}: {severity}{worded(problem, note['unit'])}")
        if context and note["problems"]:
            yield from (f"    {side}: {visible(note[side]['text'])}" for side in ("source", "output"))


def worded(problem: Mapping[str, Any], unit: str | None) -> str:
    words = " ".join(filter(None, (problem[key] for key in ("kind", "label", "text"))))
    words += f" -> {problem['found']}" if "found" in problem else ""
    return f"{words} ({unit})" if unit and problem["kind"] != "missing" else words


def excuses(counts: Counter[str]) -> Iterator[str]:
    if counts["ignored"]:
        yield f"Ignored {counted(counts['ignored'], 'problem')}, as the settings say."
    if counts["known"]:
        yield f"The baseline knows {counted(counts['known'], 'more problem')}."


def _problem_lines(audit: Audit, context: bool) -> Iterator[str]:
    for system in audit.systems:
        yield from problem_lines(system.path, system.noted_lines(), context)
        if system.problems:
            yield ""


def _score_lines(audit: Audit) -> Iterator[str]:
    metrics = [metric for metric in metric_titles() if any(metric in own.metrics for own in audit.everyone)]
    rows = [
        [visible(own.name), *(_cell(audit, own, metric) for metric in metrics)]
        + [_problems(audit, own, severity) for severity in SEVERITIES]
        for own in audit.everyone
    ]
    headings = ["System", *(metric_titles()[metric] for metric in metrics), "Errors", "Warnings"]
    yield tabulate(rows, headings, disable_numparse=True)
    yield ""
    yield from map(visible, _remarks(audit))


def _remarks(audit: Audit) -> Iterator[str]:
    first = audit.systems[0]
    if len(audit.systems) > 1:
        yield from (f"{found.metric}: {found.claim}" for found in findings(results(audit), first.name))
        yield f"p is that of a paired bootstrap test against {first.name}."
    if len(audit.systems) == 1 and (intact := first.metrics.get("intact")):
        whole = round(intact.value * intact.n / 100)
        yield f"Intact: {whole:,} of {counted(intact.n, 'line')} with {_SPAN}, or with an error."
    intervals = " In brackets are 95% intervals." if any(own.metrics for own in audit.everyone) else ""
    yield f"Audited {counted(audit.lines, 'line')}.{intervals}"
    if any(own.problems for own in audit.systems):
        totals = (
            counted(sum(own.count(severity) for own in audit.systems), severity) for severity in SEVERITIES
        )
        yield f"Found {' and '.join(totals)}. A warning is something that a translator may have meant."
    yield from excuses(sum((own.excused for own in audit.systems), Counter()))
    if audit.untranslated:
        yield f"Not translated yet, and so not audited: {audit.untranslated:,}."
    if not any("intact" in own.metrics for own in audit.systems):
        yield f"No line has {_SPAN}, so there is no intact score."
    if extra := sum(own.extra_numbers for own in audit.systems):
        yield f"Extra numbers, such as 2 for 'two', are no problems: --json lists all {extra:,}."
    for metric, score in first.metrics.items():
        if metric != "intact":
            yield f"{metric_titles()[metric]} signature: {score.signature}"


def _cell(audit: Audit, system: System, metric: str) -> str:
    if not (score := system.metrics.get(metric)):
        return ""
    cell = f"{percent(score.value)} ({percent(score.low, 1)}-{percent(score.high, 1)})"
    p_value = p_values(audit, system).get(metric)
    return cell if p_value is None else f"{cell} p={p_value:.3f}"


def _problems(audit: Audit, system: System, severity: str) -> str:
    kinds = Counter[str]()
    for (own, kind, _), count in system.problems.items():
        if own == severity:
            kinds[kind] += count
    listed = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    return listed or ("" if system is audit.reference else "none")
