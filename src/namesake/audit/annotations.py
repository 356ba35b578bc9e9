"""Problems as code hosts show them: GitHub's workflow commands, and SARIF 2.1.0."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from namesake.audit.baseline import fingerprint
from namesake.audit.repository import FileReport
from namesake.audit.terminal import worded
from namesake.audit.walk import absolute
from namesake.check.diagnosis import KINDS
from namesake.report.cells import visible

_UNREADABLE = "unreadable"
_RULES = KINDS | {_UNREADABLE: "the file could not be audited"}
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# SARIF reads `{0}` as an argument, and `[text](address)` as a link.
_SARIF_SYNTAX = str.maketrans({"{": "{{", "}": "}}"})
_SARIF_LINK_SYNTAX = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})


class _Annotation(NamedTuple):
    path: Path  # From the working folder, if it is inside it.
    line: int
    severity: str
    kind: str
    message: str
    identity: str


def as_workflow_commands(reports: Iterable[FileReport]) -> Iterator[str]:
    for one in _annotations(reports):
        file = re.sub(r"[%\r\n:,]", lambda sign: quote(sign[0]), one.path.as_posix())
        message = one.message.replace("%", "%25")
        yield f"::{one.severity} file={file},line={one.line},title=Namesake {one.kind}::{message}\n"


def as_sarif(reports: Iterable[FileReport]) -> Iterator[str]:
    rules = [{"id": kind, "shortDescription": {"text": meaning}} for kind, meaning in _RULES.items()]
    tool = {"driver": {"name": "Namesake", "version": version("namesake"), "rules": rules}}
    yield f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{"tool": {json.dumps(tool)}, "results": ['
    for index, one in enumerate(_annotations(reports)):
        yield ("," if index else "") + "\n" + json.dumps(_result(one))
    yield "]}]}\n"


def _result(one: _Annotation) -> dict[str, Any]:
    uri = (
        one.path.as_uri() if one.path.is_absolute() else quote(one.path.as_posix(), errors="surrogateescape")
    )
    text = one.message.translate(_SARIF_LINK_SYNTAX) if "](" in one.message else one.message
    return {
        "ruleId": one.kind,
        "level": one.severity,
        "message": {"text": text.translate(_SARIF_SYNTAX)},
        "locations": [
            {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": one.line}}}
        ],
        "partialFingerprints": {"namesake/v1": hashlib.sha256(one.identity.encode()).hexdigest()[:32]},
    }


def _annotations(reports: Iterable[FileReport]) -> Iterator[_Annotation]:
    """One that has no line is put at the first. Messages hold no line break or control character."""
    for report in reports:
        path, seen = absolute(report.path), Counter[str]()
        path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        if report.error:
            line = re.match(rf"{re.escape(str(report.path))}, line (\d+)", report.error)
            yield _Annotation(
                path, int(line[1]) if line else 1, "error", _UNREADABLE, visible(report.error), ""
            )
        for note in report.notes:
            for problem in note["problems"]:
                seen[own := fingerprint(problem, note["source"]["text"], report.languages[1])] += 1
                message, identity = visible(worded(problem, note["unit"])), f"{own} {seen[own]}"
                yield _Annotation(
                    path, note["line"] or 1, problem["severity"], problem["kind"], message, identity
                )
