"""The reports of many files as text or JSON, each as soon as it is there, and then their totals."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tabulate import tabulate

from namesake.audit.repository import FileReport
from namesake.audit.summary import problem_records
from namesake.audit.terminal import excuses, problem_lines
from namesake.check.problems import SEVERITIES
from namesake.report.cells import counted, rate, visible


class Totals:
    """Counts what passes through `over`."""

    def __init__(self) -> None:
        self.languages: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.all = Counter[str]()
        self.unreadable: list[FileReport] = []
        self.intact: list[tuple[str, float]] = []  # Of each file that has the score.

    def over(self, reports: Iterable[FileReport]) -> Iterator[FileReport]:
        for report in reports:
            if report.error:
                self.unreadable.append(report)
            else:
                self._add(report)
            yield report

    def _add(self, report: FileReport) -> None:
        counts = Counter({key: getattr(report, key) for key in ("lines", "untranslated", "scored", "whole")})
        counts.update(report.excused, files=1)
        for (severity, _, _), count in report.problems.items():
            counts[severity] += count
        self.languages[report.languages[1].replace("_", "-")].update(counts)
        self.all.update(counts)
        if report.scored:
            self.intact.append((str(report.path), 100 * report.whole / report.scored))

    def remarks(self) -> Iterator[str]:
        counts = self.all
        found = " and ".join(counted(counts[severity], severity) for severity in SEVERITIES)
        lines, files = counted(counts["lines"], "line"), counted(counts["files"], "file")
        yield f"Audited {lines} in {files}. Found {found}."
        yield from excuses(counts)
        if self.unreadable:
            yield f"Could not read {counted(len(self.unreadable), 'file')}."


def as_text(reports: Iterable[FileReport], totals: Totals, *, problems: bool, context: bool) -> Iterator[str]:
    for report in reports:
        if problems:
            yield "".join(line + "\n" for line in problem_lines(report.path, report.notes, context))
    rows = [
        [
            visible(language),
            *(f"{counts[key]:,}" for key in ("files", "lines", "untranslated")),
            rate(counts["whole"], counts["scored"]),
            *(f"{counts[severity]:,}" for severity in SEVERITIES),
        ]
        for language, counts in sorted(totals.languages.items())
    ]
    if problems and any(totals.all[severity] for severity in SEVERITIES):
        yield "\n"
    if rows:
        headings = ["Language", "Files", "Lines", "Untranslated", "Intact", "Errors", "Warnings"]
        yield tabulate(rows, headings, disable_numparse=True, colalign=["left", *["right"] * 6]) + "\n\n"
    yield from (line + "\n" for line in totals.remarks())


def as_json(reports: Iterable[FileReport], totals: Totals) -> Iterator[str]:
    """In the shape of one file's JSON, with each file as a system."""
    yield '{"systems": ['
    for index, report in enumerate(report for report in reports if not report.error):
        system = {
            **dict.fromkeys(("name", "file"), str(report.path)),
            **{key: getattr(report, key) for key in ("languages", "lines", "untranslated")},
            "scores": {"intact": 100 * report.whole / report.scored} if report.scored else {},
            "n": {"intact": report.scored} if report.scored else {},
            "problems": list(problem_records(report.notes)),
        }
        yield ("," if index else "") + "\n" + json.dumps(system, ensure_ascii=False)
    rest = {key: totals.all[key] for key in ("lines", "untranslated", "ignored", "known")}
    unreadable = [{"file": str(report.path), "message": report.error} for report in totals.unreadable]
    yield "],\n" + json.dumps(rest | {"unreadable": unreadable}, ensure_ascii=False)[1:] + "\n"
