"""Paired tests between named systems, and the LaTeX that shows them."""

import random
import sys

import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest
from test_config import plan
from typesetting import needs_latex, typeset

from namesake import NamesakeError
from namesake.annotate.taggers.external import WORKERS
from namesake.evaluation.bootstrap import holm, paired_p_value, with_interval
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine
from namesake.evaluation.metrics.overlap import Bleu
from namesake.evaluation.scores import Scores
from namesake.report import significance
from namesake.report.catalog import FIGURES, JUDGMENT_TABLES, TABLES
from namesake.report.cells import Grid
from namesake.report.comparison_tables import systems
from namesake.report.results import Result, mean_result
from namesake.report.tables import write_table
from namesake.runtime.processes import run_to_end
from namesake.text.files import write_json


def system(name, *values, testset="test"):
    """Each value is a seed's. Its resamples have a standard deviation of 1, and depend on no other's."""
    chance = random.Random(name)
    scores = [with_interval(v, [chance.gauss(v, 1) for _ in range(1000)], 99, "") for v in values]
    return mean_result(name, [Result(name, testset, Scores(99, 1, {"bleu": one})) for one in scores])


RESULTS = [system("baseline", 20), system("a_b", 30, 31), system("near", 23.1), system("level", 20.5)]


def test_holm_gives_the_textbook_values():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1] and holm([]) == []


def test_named_pairs_join_those_with_the_baseline_and_each_counts_once():
    named = [["a_b", "near"], ["near", "a_b"], ["baseline", "level"], ["a_b", "elsewhere"]]
    tests = significance.compare([*RESULTS, system("elsewhere", 9, testset="news")], named)
    pairs = [("a_b", "near"), ("baseline", "level"), ("a_b", "baseline"), ("near", "baseline")]
    assert [(one.system, one.rival) for one in tests] == pairs
    first, _, _, near = significance.comparisons(tests).rows
    assert (first[4], *first[-3:]) == ("7.40", "0.001", "0.004", 4)
    assert float(near[-3]) < 0.05 < float(near[-2])
    assert significance.against_baseline(tests).keys() == {
        (n, "test", "bleu") for n in ("a_b", "near", "level")
    }


def test_pairs_name_known_systems_and_go_with_a_skipped_one():
    listed = {"masked": None, "grid": {"decoding": {"beam": [1, 2]}}}
    scoring = {"compare": [["masked", "baseline"], ["grid-beam1", "masked"]]}
    skipping = plan(systems=listed, scoring=scoring, skip_systems=["grid"])
    assert skipping.experiment.scoring.compare == [["masked", "baseline"]]
    with pytest.raises(NamesakeError, match=r"`scoring\.compare`.*Did you mean `masked`"):
        plan(systems=listed, scoring={"compare": [["baseline", "maskd"]]})


def test_our_p_is_about_twice_sacrebleus():
    chance = random.Random(3)
    references = [" ".join(chance.sample("abcdefghijklmnopqrst", 10)) for _ in range(300)]
    outputs = [
        [" ".join(word if chance.random() < kept else "x" for word in line.split()) for line in references]
        for kept in (0.8, 0.82)
    ]
    ours = [Bleu(MetricSettings("de", "en")) for _ in outputs]
    for metric, lines in zip(ours, outputs, strict=True):
        for unit, pair in enumerate(zip(lines, references, strict=True)):
            metric.add(unit, ScoredLine("", *pair))
    p = paired_p_value(*(metric.estimate(1) for metric in ours))
    test = PairedTest(list(zip("ab", outputs, strict=True)), {"BLEU": BLEU()}, [references], test_type="bs")
    theirs = test()[1]["BLEU"][1].p_value
    assert theirs > 0.01 and 1.6 < p / theirs < 2.6


def test_the_main_table_has_bold_spreads_marks_and_readable_headings(tmp_path):
    marks = significance.against_baseline(significance.compare(RESULTS, []))
    write_table(tmp_path, "main", significance.main(RESULTS), marks)
    latex = (tmp_path / "main.tex").read_text()
    assert r"\textbf{System} & \textbf{Seeds} & \multicolumn{1}{c}{\textbf{BLEU}} \\" in latex
    assert r"a\_b & 2 & \textbf{30.50}\makebox[2.4em][l]{${}^{\ddagger}_{\pm0.71}$} \\" in latex
    assert r"near & 1 & 23.10\makebox[2.4em][l]{${}$} \\" in latex
    assert latex.startswith(r"\begin{table}") and "Test set: test. The best is in bold." in latex
    assert (tmp_path / "main.tsv").read_text().splitlines()[2] == "test\ta_b\t2\t30.50"


def test_no_caption_cites_a_paper():
    assert not [one for one in (TABLES | FIGURES | JUDGMENT_TABLES).values() if "et al" in one.caption]


@needs_latex
def test_any_text_stays_text_and_any_table_fits_its_page(tmp_path):
    signs = r"[50% & $x^2 #{~\ <-- \input{x}"
    letters = ["".join(map(chr, range(start, start + 16))) for start in range(0xA0, 0x190, 16)]
    long = [f"see https://example.org/{'path/' * 30}{n}" for n in range(40)]
    write_table(tmp_path, "bleu", Grid(["a_b", "n"], [[text, -1.5] for text in (signs, "猫😀„…€", *letters)]))
    write_table(tmp_path, "scores", Grid(["line", "text"], list(enumerate(long))))
    write_table(tmp_path, "recall", Grid([f"set{n}" for n in range(30)], [["12.34"] * 30] * 120))
    text = typeset(tmp_path, list(tmp_path.glob("*.tex")))
    assert r"\input{x}" in text and "[U+732B][U+1F600]" in text and "(Continued.)" in text
    assert text.count("12.34") == 3600


def test_a_systems_parameters_include_its_taggers(tmp_path):
    timing = {"ms_per_sentence": 2, "tagger_ms_per_sentence": 1, "ms_per_token": 1, "parameters": 100}
    for name, tagger in (("baseline", 0), ("a_b", 900), ("near", None)):
        write_json(tmp_path / name, timing | {"tagger_parameters": tagger})
    grid = systems(RESULTS[:3], {}, {result.system: tmp_path / result.system for result in RESULTS[:3]})
    rows = [dict(zip(grid.columns, row, strict=True)) for row in grid.rows]
    assert [(row["parameters"], row["tagger_parameters"]) for row in rows] == [
        (100, 0),
        (1000, 900),
        (100, "no data"),
    ]


def test_a_worker_counts_the_weights_that_it_has_loaded():
    load = "lambda: [torch.nn.Linear(9, 9), {'kept': torch.nn.Linear(3, 2)}][1]"
    code = f"import sys, torch; sys.path.append({str(WORKERS)!r})\n"
    code += f"import answering; answering.serve({load}, None)"
    assert run_to_end("worker", [sys.executable, "-c", code], b'"parameters"\n') == b"8\n"
