import json
import subprocess
import sys

import pytest

from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Statistics, paired_interval, paired_p_value, share
from namesake.evaluation.examples import differences
from namesake.evaluation.metrics.base import MetricSettings
from namesake.evaluation.scores import Scores, save
from namesake.evaluation.scoring import score_translation
from namesake.find.finder import Finder
from namesake.find.glossary import Entry, Glossary
from namesake.find.patterns import Patterns
from namesake.text.files import read_json, write_lines, write_records


@pytest.fixture
def score(tmp_path):
    """Score rows of (source, reference, output). Keyword lists become JSON-lines files."""

    def run(rows, *, finder=None, target_language="en", seed=1, **records):
        files = {name: tmp_path / name for name in ("source", "reference", "hypothesis", *records)}
        for column, name in enumerate(("source", "reference", "hypothesis")):
            write_lines(files[name], [row[column] for row in rows])
        for name, lines in records.items():
            write_records(files[name], lines)
        settings = MetricSettings("de", target_language, tagger_name="toy")
        scores = score_translation(files, settings, finder or Finder(Patterns()), seed)
        save(tmp_path / "scores.json", Scores, scores)
        return read_json(tmp_path / "scores.json")

    return run


def record(source="", emitted=(), fell_back=False):
    masks = Patterns().find(source)
    emitted = [{"label": "NUMBER", "source": index} for index in emitted]
    return {"fell_back": fell_back, "masks": masks, "emitted": emitted}


def inserted(context, label, value, source):
    start = source.index(value)
    return {"context": context, "label": label, "value": value, "start": start, "end": start + len(value)}


ENGLISH = [
    ("a", "The file %s could not be opened.", "The file %s cannot be opened. "),
    ("b", "Delete 12 rows\u2028from the table?", "Remove 12 rows\u2028from the table?"),
    ("c", "Nothing was changed.", ""),
    ("d", "", "Something\rwas said"),
]
CHINESE = [("a", "无法打开这个文件。", "不能打开这个文件。"), ("b", "删除12行吗？", "删除12个行吗？")]


@pytest.mark.parametrize(("language", "rows"), [("en", ENGLISH), ("zh", CHINESE)])
def test_the_sacrebleu_command_gives_the_same_figures(score, tmp_path, language, rows):
    metrics = score(rows, target_language=language)["metrics"]
    options = ["-l", f"de-{language}", "-m", "bleu", "chrf", "-w", "6"]
    command = [sys.executable, "-m", "sacrebleu", "reference", "-i", "hypothesis", *options]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    for name, theirs in zip(("bleu", "chrf"), json.loads(printed), strict=True):
        assert 0 < metrics[name]["value"] == pytest.approx(theirs["score"], abs=1e-6)
        assert metrics[name]["signature"] == theirs["signature"]
        assert metrics[name]["n"] == len(rows)


def test_intact_counts_lines_with_a_span_and_lines_that_fell_back(score):
    rows = [
        ("Datei %s", "File %s", "File %s"),
        ("Datei %s", "File %s", "File"),
        ("Datei", "File", "File %d"),
        ("Datei", "File", "File"),
        ("Datei %s", "File %s", "Datei %s"),
        ("Datei", "File", "Datei"),
    ]
    result = score(rows, record=[record()] * 4 + [record(fell_back=True)] * 2)
    assert (result["metrics"]["intact"]["value"], result["metrics"]["intact"]["n"]) == (20, 5)
    assert result["mask_events"]["fallbacks"] == 2
    assert result["recall"]["PLACEHOLDER"] == {"spans": 3, "kept": 1, "n": 3, "recalled": 1}


def test_entity_f1_is_micro_averaged_over_multisets_of_type_and_surface(score):
    rows = [("x", "Ann met Ann in Rome", "Ann met Bob in Rome"), ("x", "Paris", "Paris Paris")]
    result = score(
        rows,
        reference_entities=[[[0, 3, "PER"], [8, 11, "PER"], [15, 19, "LOC"]], [[0, 5, "LOC"]]],
        hypothesis_entities=[
            [[0, 3, "PER"], [8, 11, "PER"], [15, 19, "ORG"]],
            [[0, 5, "LOC"], [6, 11, "LOC"]],
        ],
    )
    f1 = result["metrics"]["entity_f1"]
    # Ann and Paris match once each: precision 2/5, recall 2/4.
    assert (f1["value"], f1["n"]) == (pytest.approx(400 / 9), 4)
    assert f1["signature"].startswith("tagger:toy|match:type+surface")
    assert result["entities"]["PER"] == {"matched": 1, "found": 2, "expected": 2}
    assert "entity_f1" not in score(rows)["metrics"]


def test_recall_is_of_what_source_and_reference_share(score):
    finder = Finder(
        Patterns(), Glossary([Entry("Ablage", "clipboard")]), Glossary([Entry("Ann", "Ann", "PERSON")])
    )
    rows = [
        ("Ann hat 12 Tage", "Ann has 12 days", "Anna has 2012 days"),
        ("Ann hat 3 und 3", "Ann has 3 and three", "Ann has 3"),
        ("Die Ablage", "The clipboard", "The clipboard"),
        ("Die Ablage", "The tray", "The shelf"),
    ]
    assert score(rows, finder=finder)["recall"] == {
        "NUMBER": {"spans": 3, "kept": 1, "n": 2, "recalled": 1},
        "PERSON": {"spans": 2, "kept": 1, "n": 2, "recalled": 1},
        "TERM": {"spans": 2, "kept": 1, "n": 1, "recalled": 1},
    }


def test_a_lost_name_leaves_a_line_intact(score):
    finder = Finder(Patterns(), dictionary=Glossary([Entry("Ann", "Ann", "PERSON")]))
    assert score([("Ann: %s", "Ann: %s", "Bob: %s")], finder=finder)["metrics"]["intact"]["value"] == 100


def test_number_errors_by_digit_count(score):
    rows = [
        ("3 Tage", "3 days", "3 days"),
        ("12 Tage", "12 days", "twelve days"),
        ("1000 Tage", "1000 days", "1,000 days"),
        ("365 Tage", "365 days", "356 days"),
        ("zwei von 365 Tagen", "2 of 365 days", "2 of the days"),
        ("12345 Tage", "12345 days", "days"),
    ]
    assert score(rows)["numbers"] == {
        "1": {"copied": 1},
        "2": {"written_out": 1},
        "3": {"wrong": 1, "missing": 1},
        "4": {"reformatted": 1},
        "other": {"missing": 1},
    }


def test_synthetic_recall_is_of_the_inserted_value_alone(score):
    cases = [
        ("URL", "http://a.org/x", "%s auf http://a.org/x", "at http://a.org/x"),
        ("URL", "http://a.org/x", "%s auf http://a.org/x", "%s at http://a.org/xy"),
        ("NUMBER", "1,5", "Nur 1,5 Tage", "Only 1.5 days"),
        ("CITY", "Ulm", "Nach Ulm", "To Ulm"),
        ("CITY", "Ulm", "Nach Ulm", "To Ulmen"),
    ]
    result = score(
        [(source, source, output) for _, _, source, output in cases],
        values=[inserted(0, label, value, source) for label, value, source, _ in cases],
    )
    recall = {label: (counts["recalled"], counts["n"]) for label, counts in result["recall"].items()}
    assert recall == {"URL": (1, 2), "NUMBER": (1, 1), "CITY": (1, 2)}


def test_synthetic_sets_are_resampled_by_context(score):
    rows = [("Nur 7", "Only 7", "Only 7")] * 50 + [("Nur 7", "Only 7", "Only")] * 50
    values = [inserted(line // 50, "NUMBER", "7", "Nur 7") for line in range(100)]
    by_line, by_context = score(rows)["metrics"]["intact"], score(rows, values=values)["metrics"]["intact"]
    # The binomial interval of 50 in 100 is 40 to 60.
    assert (by_line["low"], by_line["high"]) == pytest.approx((40, 60), abs=1.5)
    assert (by_context["low"], by_context["value"], by_context["high"]) == (0, 50, 100)


def test_lost_and_surplus_masks_and_mask_recall(score):
    one, three = "Nur 7", "1 und 2 und 3"
    result = score(
        [(one, "Only 7", "Only 7 7"), (three, "1 and 2 and 3", "1 and 3"), (one, "Only seven", "Only")],
        record=[record(one, [0, 0, None]), record(three, [0, 2]), record(one)],
    )
    assert result["mask_events"] == {"masks": 5, "lost": 2, "surplus": 2, "misassigned": 0, "fallbacks": 0}
    assert result["mask_recall"]["NUMBER"] == {
        "1": {"n": 1, "recalled": 1},
        "2+": {"n": 3, "recalled": 2},
        "3+": {"n": 3, "recalled": 2},
    }


@pytest.mark.parametrize(
    ("reference", "emitted", "order", "agreed", "misassigned"),
    [
        ("1 a 2 a 3", [0, 1, 2], "both_monotonic", 1, 0),
        ("2 a 1 a 3", [0, 1, 2], "reference_permuted", 0, 2),
        ("1 a 2 a 3", [1, 2, 0], "output_permuted", 0, 3),
        ("2 a 1 a 3", [1, 0, 2], "both_permuted", 1, 0),
        ("2 a 1 a 3", [0, 2, 1], "both_permuted", 0, 3),
    ],
)
def test_mask_order_against_the_reference(score, reference, emitted, order, agreed, misassigned):
    source = "1 u 2 u 3"
    output = " a ".join(str(index + 1) for index in emitted)
    result = score([(source, reference, output)], record=[record(source, emitted)])
    assert result["mask_order"] == {order: 1, "n": 1, "agreed": agreed}
    assert result["mask_events"]["misassigned"] == misassigned


def test_equal_values_have_no_order(score):
    assert score([("5 u 5", "5 a 5", "5 a 5")], record=[record("5 u 5", [1, 0])])["mask_order"] == {}


def test_a_mangled_url_is_paired_with_its_original(score):
    url, other = "http://fao.org/index.jsp", "http://fao.org/index.html"
    rows = [
        (f"Siehe {url}.", "", "See http://fao.org/index.jp."),
        (f"Siehe {url}", "", "See htp:/fao.org/index.jsp"),
        (f"{url} und {other}", "", other),
    ]
    assert score(rows)["mangled_urls"] == [
        {"line": 1, "expected": url, "output": "http://fao.org/index.jp"},
        {"line": 2, "expected": url, "output": "htp:/fao.org/index.jsp"},
    ]
    assert list(differences("a.jsp", "a.jxp/")) == [
        ("same", "a.j"),
        ("removed", "s"),
        ("added", "x"),
        ("same", "p"),
        ("added", "/"),
    ]


def test_the_sample_is_bounded_and_the_file_follows_the_seed(score):
    rows = [(f"Nur {n}", f"Only {n}", f"Only {n}" if n % 2 else "Only") for n in range(200)]
    result = score(rows)
    assert [example["intact"] for example in result["examples"]] == [False] * 12 + [True] * 3
    assert result == score(rows)
    assert result["metrics"]["intact"]["resampled"] != score(rows, seed=2)["metrics"]["intact"]["resampled"]


def test_an_empty_set_has_no_metrics(score):
    result = score([], values=[])
    assert (result["lines"], result["metrics"], result["synthetic"]) == (0, {}, True)


def test_files_of_unequal_length_leave_no_output(score, tmp_path):
    with pytest.raises(NamesakeError, match="unequal length"):
        score([("a", "a", "a")] * 2, record=[record()])
    assert not (tmp_path / "scores.json").exists()


def test_the_paired_test_sees_a_steady_gain_that_the_intervals_hide():
    def estimate(hits):
        statistics = Statistics(share)
        for line in range(100):
            statistics.add(line, [line < hits, 1])
        return statistics.estimate(n=100, signature="", seed=1)

    worse, better = estimate(50), estimate(60)
    assert worse.high > better.low
    assert paired_p_value(better, worse) < 0.01
    assert paired_p_value(worse, estimate(51)) > 0.05
    assert paired_p_value(worse, worse) == 1
    low, high = paired_interval(better, worse)
    assert 0 < low < better.value - worse.value < high
    assert paired_interval(worse, worse) == (0, 0)


def test_scoring_imports_no_torch_and_the_catalog_no_pandas():
    code = (
        "import sys, namesake.report.catalog; assert 'pandas' not in sys.modules;"
        "import namesake.evaluation.scoring; assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_resample_with_no_case_is_no_score_of_zero():
    statistics = Statistics(share)
    for line in range(100):
        statistics.add(line, [line < 3, line < 3])
    assert statistics.estimate(n=3, signature="", seed=1).low == 100
