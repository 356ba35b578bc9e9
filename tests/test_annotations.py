"""A test set's groups, references, mentions, terms and hints, and metrics from other programs."""

import json
import sys
from collections import Counter
from pathlib import Path

import pytest
import sacrebleu
from reporting import read_table
from test_config import plan
from workflow import scores, snakemake

from namesake import NamesakeError, Translator
from namesake.backends.hints import Hinter
from namesake.config.scorer import Scorer
from namesake.corpus.annotations import for_systems, of_drawn_set, of_given_set
from namesake.corpus.pairs import Pair, PairFiles
from namesake.evaluation.metrics.base import MetricSettings
from namesake.evaluation.scorers import score_lines
from namesake.evaluation.scoring import score_translation
from namesake.find.finder import Finder
from namesake.find.glossary import Entry
from namesake.find.patterns import Patterns
from namesake.pipeline.scoring_plan import ScoringPlan
from namesake.protect.interface import Given
from namesake.text.files import read_lines, write_lines, write_records

FIELDS = {"references": "targets.*.text", "mentions": "targets.*.name", "terms": "terms", "hints": "hints"}
ROWS = [
    {
        "de": "Die Bank in Wien ist alt",
        "targets": [
            {"text": "The bench in Vienna is old", "name": "Vienna"},
            {"text": "An old bench in Wien", "name": "Wien"},
        ],
        "terms": {"Bank": ["bench", "seat"]},
        "hints": [["Wien", "Vienna"]],
        "id": ["a"],
    },
    {"de": "Leer", "targets": [{"text": ""}], "id": ["a", "b"]},
    {
        "de": "Die Bank in Rom ist zu",
        "targets": [{"text": "The lender in Rome is shut", "name": "Rome"}],
        "terms": {"Bank": "lender"},
        "id": "b",
    },
    {"de": "Die Bank ist neu", "targets": [{"text": "The bank is new"}], "terms": None, "id": None},
]


def described(folder, rows=ROWS, **changes):
    write_records(folder / "set.jsonl", rows)
    columns = {"de": "de", "en": "targets.0.text"}
    return {
        "file": str(folder / "set.jsonl"),
        "columns": columns,
        "group": "id",
        "annotations": FIELDS,
    } | changes


def notes_of(test_set):
    planned = plan(test_sets={"test": test_set})
    own = planned.experiment.test_sets["test"]
    paths = [file.path for file in own.files().values()], [file.path for file in own.side_files()]
    return of_given_set(own, planned.extraction("test_sets", "test"), *paths)


def scored(folder, outputs, references, notes=None, **more):
    files = {"source": references, "reference": references, "hypothesis": outputs}
    files |= {key: map(json.dumps, rows) for key, rows in ({"annotations": notes} | more).items() if rows}
    for key, lines in files.items():
        write_lines(folder / key, lines)
    return score_translation(
        {key: folder / key for key in files}, MetricSettings("de", "en"), Finder(Patterns()), 1
    )


def test_annotations_follow_their_lines_through_rewriting_and_filters(tmp_path):
    write_lines(tmp_path / "second.en", ["", "Gone", "Rome's LENDER is shut", "", ""])
    changes = {"references": [str(tmp_path / "second.en")], "preprocessing": ["lowercase"], "cleaning": {}}
    first, second, third = notes = notes_of(described(tmp_path, **changes))
    assert first["group"] == second["group"] != third["group"] == []
    assert (first["mentions"], first["terms"]) == (["vienna", "wien"], [["bank", "bench", "seat"]])
    assert second["references"] == ["rome's lender is shut", "the lender in rome is shut"]
    assert next(for_systems(notes, True)) == {"terms": [["bank", "bench"]], "hints": [["wien", "vienna"]]}
    assert next(for_systems(notes, False)) == {"hints": [["wien", "vienna"]]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"t": {"a": "b"}}] * 3, "has 3 lines, and its test set has 4"),
        ([{"u": {"a": "b"}}] * 4, "no line has anything in `t`"),
        ([{}, {"t": ["a", "b"]}, {}, {}], 'line 2: `t` holds "a"'),
        ([{"t": {"a": ""}}] * 4, "line 1: `t` holds"),
        ([{"t": {"a": 3}}] * 4, "line 1: `t` holds 3, which is not text"),
    ],
)
def test_faulty_annotations_are_named(tmp_path, rows, message):
    write_records(tmp_path / "side.jsonl", rows)
    with pytest.raises(NamesakeError, match=message):
        notes_of(described(tmp_path, annotations={"file": str(tmp_path / "side.jsonl"), "terms": "t"}))


def test_a_drawn_set_has_the_groups_of_its_corpus(tmp_path):
    corpus, drawn = (PairFiles(*(tmp_path / f"{name}.{end}" for end in "stg")) for name in "cd")
    corpus.write([Pair("a", "A", ("x",)), Pair("b", "B", ("y",)), Pair("c", "C", ("x", "y")), Pair("d", "D")])
    drawn.write([Pair("b", "B"), Pair("d", "D"), Pair("a", "A")])
    assert [line["group"] for line in of_drawn_set(drawn, [corpus])] == [["x"], [], ["x"]]


def test_groups_widen_the_interval_and_leave_the_score(tmp_path):
    outputs = ["Rome" if line < 100 else "Oslo" for line in range(200)]
    by_line, by_group = (
        scored(
            tmp_path,
            outputs,
            outputs,
            [{"mentions": ["rome"], "group": [str(n // size)]} for n in range(200)],
        )
        for size in (1, 25)
    )
    narrow, wide = by_line.metrics["m_eta"], by_group.metrics["m_eta"]
    assert (by_line.groups, by_group.groups, narrow.value, wide.value) == (0, 8, 50, 50)
    assert wide.high - wide.low > 4 * (narrow.high - narrow.low)


def test_several_references_give_sacrebleus_scores_and_signature(tmp_path):
    outputs = ["the cat sat on a mat today", "it rains all day long here"]
    first, second = ["a cat was sitting on the mat", "it rains all day"], ["the cat sat on a rug", None]
    found = scored(tmp_path, outputs, first, [{"references": second[:1]}, {}]).metrics
    for name, theirs in (("bleu", sacrebleu.BLEU()), ("chrf", sacrebleu.CHRF())):
        assert found[name].value == pytest.approx(theirs.corpus_score(outputs, [first, second]).score)
        assert found[name].signature == str(theirs.get_signature())


def test_entity_rich_lines_are_counted_on_the_english_side(tmp_path):
    name, lines = [0, 3, "PERSON"], ["Ann sings", "Bob sings"]
    names = {"reference_entities": [[name], [name]], "hypothesis_entities": [[name], []]}
    curve = scored(
        tmp_path, lines, lines, [{"group": ["a"]}] * 2, source_entities=[[name, name], []], **names
    )
    assert [(at["lines"], round(at["entity_f1"])) for at in curve.entity_rich.values()] == [
        (2, 67),
        (1, 100),
        (1, 100),
    ]
    for source, target in (("en", "de"), ("de", "en")):
        planned = plan(languages={"source": source, "target": target}, taggers={"de": {}, "en": {}})
        assert ("source_entities" in ScoringPlan(planned).score_inputs("baseline", "test")) == (
            source == "en"
        )


def test_a_lines_own_hints_win_and_reach_the_network():
    hinter = Hinter({"Wien": Counter(["Vienne"]), "Rom": Counter(["Rome"])})
    assert hinter.find("Rom und Wien", given=[Entry("Wien", "Vienna")]) == [(3, "Rome"), (12, "Vienna")]
    assert Hinter({}).written_in("in Wien", " (#)", given=[Entry("Wien", "Vienna")]) == "in Wien (Vienna)"
    translator = Translator.load(Path(__file__).parent / "stored" / "format-2" / "model")
    encode, read = translator.backend.encode, []
    translator.backend.encode = lambda sentence: read.append(encode(sentence)) or read[-1]
    list(
        translator.stream(["Die Datei ist leer"] * 2, given=[Given(), Given(hints=(Entry("Datei", "file"),))])
    )
    assert [translator.backend.vocabulary.hint_start in source.ids for source in read] == [False, True]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print(1)", "gave 1 scores for the 2 lines"),
        ("print(1); print('nan')", "printed 'nan' as its line 2"),
        ("print('Loading'); print(1)", "printed 'Loading' as its line 1"),
        ("raise SystemExit('no model')", r"status 1\.\s+no model"),
    ],
)
def test_a_faulty_scorer_is_named(tmp_path, code, message):
    write_lines(tmp_path / "lines", "ab")
    files = dict.fromkeys(["source", "hypothesis", "reference"], tmp_path / "lines")
    with pytest.raises(NamesakeError, match=message):
        score_lines("mine", Scorer(command=[sys.executable, "-c", code, "{hypothesis}"]), files)


def test_a_system_named_copy_with_settings_is_the_users_own():
    assert "copy" in plan(systems={"copy": {"pointer": {}}}).systems
    copying = plan(systems={"copy": None, "floor": {"preset": "copy"}})
    assert list(copying.outside) == list(plan(**copying.description()).outside) == ["copy", "floor"]


def test_a_study_runs_through_the_workflow(tmp_path):
    rows = [ROWS[0], *ROWS[2:]]
    write_records(
        tmp_path / "corpus.jsonl", [{"de": f"Satz {n}", "en": f"Line {n}", "id": n // 2} for n in range(12)]
    )
    ter = [sys.executable, "-m", "sacrebleu", "{reference}", "-i", "{hypothesis}", "-m", "ter", "-sl", "-b"]
    config = {
        "experiment": "study",
        "languages": {"source": "de", "target": "en"},
        "corpora": {"toy": {"file": "corpus.jsonl", "group": "id"}},
        "held_out": {"valid": 2, "test": 4},
        "test_sets": {"gold": described(tmp_path, rows)},
        "systems": {"copy": None, "wrapped": {"command": ["cat"], "masks": {}}},
        "scoring": {"compare": [["wrapped", "copy"]], "metrics": {"TER": {"command": ter, "scale": -1}}},
    }
    snakemake(tmp_path, config)
    results = tmp_path / "results" / "study"
    translations = list(read_lines(results / "translations/wrapped/gold.txt"))
    assert translations == ["Die bench in Wien ist alt", "Die lender in Rom ist zu", "Die Bank ist neu"]
    table = scores(results)
    assert [table[system, "gold", "term_success"] for system in config["systems"]] == [0, 100]
    assert (table["copy", "gold", "m_eta"], table["copy", "test", "TER"]) == (50, -50)
    tests = read_table(results / "tables", "comparisons").query("testset == 'gold'").set_index("metric")
    assert float(tests["difference"]["TER"]) > 0 and tests["difference"]["term_success"] == "100.00"
    assert any("groups:2" in line for line in read_table(results / "tables", "signatures")["interval"])
    assert "<h3>TER</h3>" in (results / "report.html").read_text(encoding="utf-8")
