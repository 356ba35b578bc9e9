"""An audit as one HTML file."""

import platform
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from namesake.audit.auditor import Audit, System
from namesake.audit.summary import results
from namesake.check.diagnosis import KINDS
from namesake.check.problems import SEVERITIES
from namesake.report.catalog import TABLES
from namesake.report.cells import counted, sorted_labels
from namesake.report.conclusion import Finding, findings
from namesake.report.page import write_page
from namesake.report.system_tables import signatures
from namesake.report.views import comparison, example, label_grid, system_colours
from namesake.text.files import checksum

# A page must stay quick on a phone. The systems share this many lines for each kind of problem and label.
_EXAMPLES = 500
_FEWEST_EXAMPLES = 20
_PACKAGES = ("namesake", "babel", "unicode-rbnf", "regex", "sacrebleu", "simplemma")


def write_audit_page(output: Path, audit: Audit, options: Mapping[str, Any]) -> None:
    scored, inputs = results(audit), audit.inputs
    quota = max(_EXAMPLES // len(audit.systems), _FEWEST_EXAMPLES)
    examples = [shown for system in audit.systems for shown in _examples(system, quota)]
    total = sum(system.problems.total() for system in audit.systems)
    signed = signatures(scored)
    write_page(
        output,
        "audit.html",
        title=f"Audit of {inputs.source.name}",
        audit=audit,
        findings=[*findings(scored, audit.systems[0].name), _commonest(audit)],
        comparison=comparison(scored, audit.systems[0].name),
        colours=system_colours([system.name for system in audit.systems]),
        problems=_problem_counts(audit),
        kept=label_grid(
            (system.name, label, counts["kept"], counts["spans"])
            for system in audit.everyone
            for label, counts in system.kept.items()
        ),
        examples=sorted(examples, key=lambda shown: shown["line"]),
        left_out=total - sum(len(shown["problems"]) for shown in examples),
        config=options,
        provenance={
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
            "data": _checksums([inputs.source, *(system.path for system in audit.everyone)]),
        },
        tables={"signatures": {**TABLES["signatures"]._asdict(), **signed._asdict(), "right": [False] * 3}},
    )


def _examples(system: System, quota: int) -> Iterator[dict[str, Any]]:
    """The first lines of each kind of problem and label, so that a common one hides no rare one."""
    shown = Counter[tuple[str, str, str]]()
    for note in system.noted_lines():
        sorts = {(problem["severity"], problem["kind"], problem["label"]) for problem in note["problems"]}
        if any(shown[sort] < quota for sort in sorts):
            shown.update(sorts)
            reference = None if note["reference"] is None else {"text": note["reference"], "spans": []}
            yield example(note | {"reference": reference}, system.name)


def _commonest(audit: Audit) -> Finding:
    counts = sum((system.problems for system in audit.systems), Counter())
    if not counts:
        return Finding("Problems", "None was found.", "")
    totals = (counted(sum(own.count(severity) for own in audit.systems), severity) for severity in SEVERITIES)
    errors_first = sorted(counts.most_common(), key=lambda item: item[0][0] != "error")
    commonest = ", ".join(f"{kind} {label} ({count:,})" for (_, kind, label), count in errors_first[:3])
    return Finding("Problems", f"{' and '.join(totals)}.", f"The commonest, errors first: {commonest}.")


def _problem_counts(audit: Audit) -> dict[str, Any]:
    """For each severity, system and kind, the count of each label."""
    present = {sort for system in audit.systems for sort in system.problems}
    found = sorted({kind for _, kind, _ in present})
    labels = sorted_labels(label for _, _, label in present)
    tables = {}
    for severity in SEVERITIES:
        kinds = [
            kind
            for kind in dict.fromkeys([*KINDS, *found])
            if any(s[:2] == (severity, kind) for s in present)
        ]
        rows = {
            system.name: {
                kind: {label: count for label in labels if (count := system.problems[severity, kind, label])}
                for kind in kinds
            }
            for system in audit.systems
        }
        if kinds:
            tables[severity] = {"kinds": kinds, "rows": rows}
    return {"meanings": {kind: meaning for kind, meaning in KINDS.items() if kind in found}, "tables": tables}


def _checksums(paths: list[Path]) -> dict[str, str]:
    piped = "none, since a pipe can be read only once"
    return {str(path): checksum(path) if path.is_file() else piped for path in paths}
