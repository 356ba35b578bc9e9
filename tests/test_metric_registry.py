"""A new metric is one class and one registration."""

import json

import pytest
from lxml import etree, html
from reporting import read_table, write_everything, write_scores
from typer.testing import CliRunner

from namesake.cli import app
from namesake.evaluation.metrics import METRICS
from namesake.evaluation.metrics.base import Metric
from namesake.text.files import write_json, write_lines

TEXTS = {
    "source": ["eins zwei drei vier"] * 20,
    "reference": ["one two three four"] * 20,
    "baseline": ["one"] * 20,
    "longer": ["one two three"] * 20,
}


class Length(Metric):
    """Its counts are fractions, as those of a learnt metric would be."""

    title = "Length kept"

    def counts(self, line):
        return [len(line.output.split()) / len(line.reference.split()), 1]

    def score(self, totals):
        return 100 * totals[0] / totals[1]

    def signature(self):
        return "unit:words"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setitem(METRICS, "length", Length)
    monkeypatch.chdir(tmp_path)
    for name, lines in TEXTS.items():
        write_lines(name, lines)
    return tmp_path


def test_it_shows_in_scores_tables_significance_figures_and_the_report(folder):
    scores = {(system, "test"): folder / f"{system}.json" for system in ("baseline", "longer", "reference")}
    for (system, _), path in scores.items():
        write_scores(path, source="source", reference="reference", hypothesis=system)
    write_json("cleaning", {"read": {}, "dropped": {}, "kept": {}})
    page = {"experiment": "toy", "config": {}, "provenance": {"versions": {}, "data": {}}}
    write_everything(folder, scores, {}, {}, page, cleaning=folder / "cleaning")

    def cells(table, *columns):
        return read_table(folder / "tables", table).query("metric == 'length'")[list(columns)].values.tolist()

    assert cells("scores", "system", "value", "n") == [["baseline", "25.00", "20"], ["longer", "75.00", "20"]]
    assert cells("signatures", "signature") == [["unit:words"]]
    assert cells("significance", "difference", "p") == [["", ""], ["50.00", "0.001"]]
    assert "Length kept" in etree.parse(folder / "figures/scores.svg").getroot().itertext()
    report = html.parse(folder / "report.html").getroot()
    assert "Length kept" in report.xpath("//table[contains(@class, 'comparison')]//th/text()")
    [claim] = report.xpath("//div[h3='Length kept']//b/text()")
    assert claim == "longer leads."


def test_the_audit_scores_it_and_can_fail_on_it(folder):
    command = ["audit", "--source", "source", "--hypothesis", "longer", "--languages", "de-en"]
    compared = [*command, "--reference", "reference"]
    assert "Length kept" in CliRunner().invoke(app, compared).stdout
    [system] = json.loads(CliRunner().invoke(app, [*compared, "--json"]).stdout)["systems"]
    assert system["scores"]["length"] == 75
    assert CliRunner().invoke(app, [*compared, "--fail-under", "length=80"]).exit_code == 3
    refused = CliRunner().invoke(app, [*command, "--fail-under", "length=80"])
    assert "needs --reference." in str(refused.exception)
