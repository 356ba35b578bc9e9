"""Errors and warnings in each of the audit's outputs, and the gates."""

import json

import pytest
from typer.testing import CliRunner

from namesake.check.checker import Checker
from namesake.check.problems import RULES_VERSION, Problem
from namesake.check.verdict import Verdict
from namesake.cli import app
from namesake.text.files import write_lines
from namesake.text.spans import Span

SOURCE = ["Open %s", "&Print", "Save the file"]
GOOD = ["%s öffnen", "&Drucken", "Datei speichern"]
WARNED = ["%s öffnen", "Drucken", "Datei speichern"]
BROKEN = ["%s öffnen", "Drucken", ""]
GATES = ["--fail-on error", "--fail-on warning", "--fail-under 0", "--fail-under 100"]


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(output, options="", source=SOURCE, languages="en-de"):
        write_lines(tmp_path / "source", source)
        write_lines(tmp_path / "output", output)
        command = f"audit --source source --hypothesis output --languages {languages} {options}"
        return CliRunner().invoke(app, command.split(), catch_exceptions=False)

    return run


def test_every_output_tells_an_error_from_a_warning(audit, tmp_path):
    text = audit(BROKEN, "--html audit.html").stdout
    assert text.splitlines()[:2] == [
        "output:2: warning: lost ACCELERATOR &P",
        "output:3: empty LINE Save the file",
    ]
    assert "Found 1 error and 1 warning." in text
    page = (tmp_path / "audit.html").read_text("utf-8")
    assert "warning: lost ACCELERATOR" in page and "error: empty LINE" in page
    [system] = json.loads(audit(BROKEN, "--json").stdout)["systems"]
    assert [(problem["line"], problem["severity"]) for problem in system["problems"]] == [
        (2, "warning"),
        (3, "error"),
    ]


def test_intact_counts_an_error_without_a_span_and_no_warning(audit):
    [system] = json.loads(audit(BROKEN, "--json").stdout)["systems"]
    assert (system["scores"], system["n"]) == ({"intact": 50}, {"intact": 2})
    assert system["signatures"]["intact"].endswith(f"|rules:{RULES_VERSION}")


def test_a_new_kind_and_label_need_no_registration(audit, tmp_path, monkeypatch):
    problem = Problem("garbled", "RUNE", "ᚠ", Span(0, 1, "RUNE"), "warning")
    monkeypatch.setattr(Checker, "check", lambda *_, **__: Verdict([problem], [], [], [], []))
    assert "output:1: warning: garbled RUNE ᚠ" in audit(GOOD, "--html audit.html").stdout
    assert '<th class="right">garbled</th>' in (tmp_path / "audit.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("output", "statuses"), [(GOOD, [0, 0, 0, 0]), (WARNED, [0, 3, 0, 0]), (BROKEN, [3, 3, 0, 3])]
)
def test_a_gate_fails_on_its_severity_or_a_graver_one(audit, output, statuses):
    assert [audit(output, gate).exit_code for gate in GATES] == statuses
    assert audit(output).exit_code == 0


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("output", [SOURCE, ["", "", ""], ["Open %s", "", "Save the file "]])
def test_no_gate_passes_lines_of_which_none_is_translated(audit, gate, output):
    assert audit(output, gate).exit_code == 3


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("target", ["", "Save file"])
def test_no_gate_passes_a_catalog_with_no_translation(tmp_path, gate, target):
    header = 'msgid ""\nmsgstr "Language: de\\n"\n\n'
    (tmp_path / "de.po").write_text(f'{header}msgid "Save file"\nmsgstr "{target}"\n', encoding="utf-8")
    assert CliRunner().invoke(app, ["audit", str(tmp_path / "de.po"), *gate.split()]).exit_code == 3


def test_a_copy_passes_where_nothing_needs_translating(audit):
    assert audit(["Status", "%s: 12"], "--fail-on warning", ["Status", "%s: 12"]).exit_code == 0
    assert audit(SOURCE, "--fail-on warning", languages="en-en_GB").exit_code == 0
