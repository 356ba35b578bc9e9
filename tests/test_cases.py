"""The model-written cases of cases/audit.jsonl and cases/more.jsonl, each through `namesake audit`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from namesake.cli import app

FILES = [Path(__file__).parent / "cases" / name for name in ("audit.jsonl", "more.jsonl")]
CASES = [json.loads(line) for path in FILES for line in path.read_bytes().splitlines()]
# The gravest severity that each expectation allows.
ALLOWED = {
    "clean": {None},
    "no-error": {None, "warning"},
    "flagged": {"warning", "error"},
    "error": {"error"},
}


def inputs(case, folder):
    """A catalog where the case has a format flag, and otherwise two line files."""
    if "flag" in case:
        source, target = (json.dumps(case[side], ensure_ascii=False) for side in ("source", "target"))
        header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
        entry = f"#, {case['flag']}\nmsgid {source}\nmsgstr {target}\n"
        (folder / "case.po").write_text(f"{header}\n{entry}", encoding="utf-8")
        return [folder / "case.po"]
    for side in ("source", "target"):
        (folder / side).write_text(case[side] + "\n", encoding="utf-8")
    return ["--source", folder / "source", "--hypothesis", folder / "target"]


@pytest.mark.parametrize("case", CASES, ids=[f"{line}-{case['kind']}" for line, case in enumerate(CASES, 1)])
def test_a_case_has_its_outcome(case, tmp_path):
    options = [*inputs(case, tmp_path), "--languages", case["languages"], "--json"]
    if "glossary" in case:
        rows = [case["languages"].split("-"), *case["glossary"].items()]
        (tmp_path / "terms.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows), encoding="utf-8")
        options += ["--glossary", tmp_path / "terms.tsv"]
    done = CliRunner().invoke(app, ["audit", *map(str, options)], catch_exceptions=False)
    found = json.loads(done.stdout)
    assert found["lines"] == 1
    problems = found["systems"][0]["problems"]
    severities = {problem["severity"] for problem in problems}
    gravest = next((severity for severity in ("error", "warning") if severity in severities), None)
    assert gravest in ALLOWED[case["expect"]], problems
