"""Xie's tables, from an experiment small enough to work out by hand."""

import re

import pytest
from lxml import html
from reporting import read_table, write_everything, write_scores

from namesake.evaluation.bootstrap import Estimate, mean_estimate, paired_p_value
from namesake.evaluation.entity_analysis import occurring
from namesake.report.results import mean_of
from namesake.text.files import write_json, write_lines, write_records

LABELS = {"Ann": "PERSON", "Bob": "PERSON", "Rob": "PERSON", "Rome": "LOCATION", "Oslo": "LOCATION"}
SOURCE = ["Ann traf Bob in Rom", "Oslo hat 12 <b>alte</b> Parks", "Es regnet"]
RIGHT = ["Ann met Bob in Rome", "Oslo has 12 <b>old</b> parks", "it rains all day long"]
# Three of four entities match, so F1 is 75.
MISSPELT = ["Ann met Rob in Rome", *RIGHT[1:]]
# One entity of four is there, so F1 is 40. The number is lost too.
VAGUE = ["Ann met him in town", "it has some <b>old</b> parks", RIGHT[2]]
FULL = {"alpha": 0.5, "beta": 0.5, "weighted": True, "source_tags": True, "target_tags": True}


def run(system, network, entities=None, tag_loss=False, sweep=None, **swept):
    settings = {"entities": entities and entities | swept, "decoding": {"tag_loss": tag_loss}, "sweep": sweep}
    described = {"system": system, "network": network, "sweep": sweep, "swept": swept}
    return described | {"choose_by": "bleu", "settings": settings}


RUNS = {
    "baseline": (run("baseline", "a"), MISSPELT),
    "baseline.seed2": (run("baseline", "b"), VAGUE),
    "unweighted": (run("unweighted", "c", FULL | {"weighted": False}), MISSPELT),
    "full": (run("full", "d", FULL), RIGHT),
    "full.seed2": (run("full", "e", FULL), MISSPELT),
    "joint": (run("joint", "d", FULL, tag_loss=True), RIGHT),
    "low": (run("low", "f", FULL, sweep="grid", alpha=0.3, beta=0.3), VAGUE),
    "high": (run("high", "g", FULL, sweep="grid", alpha=0.3, beta=1.0), RIGHT),
}


def write_tagged(path, lines):
    """The text, its entities, and those of a second tagger that knows only people."""
    spans = [[[*m.span(), LABELS[m[0]]] for m in re.finditer("|".join(LABELS), line)] for line in lines]
    write_lines(path, lines)
    write_records(f"{path}.names", spans)
    write_records(f"{path}.people", [[span for span in line if span[2] == "PERSON"] for line in spans])


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entities")
    write_lines(folder / "source", SOURCE)
    write_lines(folder / "train", ["Ann likes Rome.", "Bobby is in Oslofjord"])
    write_tagged(folder / "reference", RIGHT)
    scores, runs = {}, {name: description for name, (description, _) in RUNS.items()}
    for name, (_, lines) in RUNS.items():
        write_tagged(folder / name, lines)
        scores[name, "test"] = folder / f"{name}.json"
        write_scores(
            source=folder / "source",
            reference=folder / "reference",
            hypothesis=folder / name,
            reference_entities=folder / "reference.names",
            hypothesis_entities=folder / f"{name}.names",
            second_reference_entities=folder / "reference.people",
            second_hypothesis_entities=folder / f"{name}.people",
            training_target=folder / "train",
            tagger_name="toy",
            second_tagger_name="people",
            output=scores[name, "test"],
        )
    write_json(folder / "cleaning", {"read": {}, "dropped": {}, "kept": {}})
    write_json(folder / "history", {"parameters": 120, "updates": 1, "best_update": 1, "validations": []})
    for name, time in (("baseline", 4), ("full", 5)):
        timing = {"ms_per_sentence": time, "tagger_ms_per_sentence": 0, "ms_per_token": 1, "parameters": 100}
        write_json(folder / f"{name}.latency", timing)
    gold, predicted = (
        ["B-PERSON", "I-PERSON", "O", "B-LOCATION", "O"],
        ["B-PERSON", "O", "O", "B-LOCATION", "O"],
    )
    write_records(folder / "tags", [{"gold": gold, "predicted": predicted}])
    write_everything(
        folder,
        scores,
        runs,
        {"full": folder / "history"},
        {"experiment": "toy", "config": {}, "provenance": {"versions": {}, "data": {}, "hardware": ""}},
        cleaning=folder / "cleaning",
        latencies={name: folder / f"{name}.latency" for name in ("baseline", "full")},
        encoder_tags=dict.fromkeys(["full", "full.seed2"], folder / "tags"),
        entities={"test": {"en": folder / "reference.names"}},
    )
    return folder


def cells(folder, name, columns, **wanted):
    table = read_table(folder / "tables", name)
    for column, value in wanted.items():
        table = table[table[column] == value]
    return ["|".join(row) for row in table[columns.split()].to_numpy()]


BASELINE = {"system": "baseline"}


@pytest.mark.parametrize(
    ("table", "columns", "wanted", "expected"),
    [
        ("scores", "value n", BASELINE | {"metric": "entity_f1"}, ["57.50|4"]),
        ("scores", "system", {"metric": "bleu"}, ["baseline", "unweighted", "full", "joint", "low", "high"]),
        ("number_errors", "copied missing right n", BASELINE, ["0.50|0.50|50.00|1"]),
        (
            "significance",
            "seeds mean sd min max difference",
            {"system": "full", "metric": "entity_f1"},
            ["2|87.50|17.68|75.00|100.00|30.00"],
        ),
        ("significance", "sd difference", {"system": "low", "metric": "entity_f1"}, ["|-17.50"]),
        ("significance", "difference_low difference_high", BASELINE, ["|", "|"]),
        ("entity_counts", "set sentences entities_de entities_en", {}, ["test|3||4"]),
        (
            "systems",
            "entity_f1 ms_per_sentence relative_latency parameters training_parameters",
            {"system": "full"},
            ["87.50|5.000|1.25|100|120"],
        ),
        ("entity_examples", "text", BASELINE | {"line": "1"}, ["[+Ann+] met [-Rob-] in [+Rome+]"]),
        (
            "entity_examples",
            "text",
            {"system": "reference"},
            ["[Ann] met [Bob] in [Rome]", "[Oslo]" + RIGHT[1][4:]],
        ),
        (
            "ablation",
            "system weighted source_tags entity_f1_difference",
            {},
            ["full|yes|yes|", "unweighted|no|yes|-12.50", "baseline|no|no|-30.00"],
        ),
        ("sweeps", "system alpha beta entity_f1", {}, ["low|0.3|0.3|40.00", "high|0.3|1.0|100.00"]),
        ("grid_entity_f1", "sweep setting beta=0.3 beta=1.0", {}, ["grid|alpha=0.3|40.00|100.00"]),
        ("encoder_ner", "system seeds tacc etacc f1 entities", {}, ["full|2|80.00|66.67|50.00|2"]),
        (
            "entity_types",
            "rank type precision recall entity_f1",
            {"system": "low"},
            ["1|PERSON|100.00|50.00|66.67", "2|LOCATION||0.00|0.00"],
        ),
        (
            "decoding_loss",
            "system loss seeds entity_f1 entity_f1_p",
            {},
            ["full|NMT|1|100.00|", "joint|NMT+NE|1|100.00|1.000"],
        ),
        ("second_tagger", "first_tagger_f1 entity_f1 n", {"system": "unweighted"}, ["75.00|50.00|2"]),
        (
            "seen_names",
            "names recall entity_f1 n",
            {"system": "low"},
            ["seen|50.00|66.67|2", "unseen|0.00|0.00|2"],
        ),
        (
            "name_recall",
            "kind names recall n",
            {"system": "unweighted"},
            [
                *("verbatim|all|66.67|3", "verbatim|seen|100.00|1", "verbatim|unseen|50.00|2"),
                *("translated|all|100.00|1", "translated|seen|100.00|1"),
            ],
        ),
        (
            "entity_rich",
            "min_entities entity_f1 lines",
            {"system": "unweighted"},
            ["0|75.00|3", "1|75.00|2", "2|66.67|1", "3|66.67|1"],
        ),
        (
            "signatures",
            "signature",
            {"metric": "entity_f1 (second tagger)", "interval": "percentile|resamples:1000|seed:1"},
            ["tagger:people|match:type+surface|case:mixed|average:micro"],
        ),
    ],
)
def test_table_cells(experiment, table, columns, wanted, expected):
    assert cells(experiment, table, columns, **wanted) == expected


def test_the_curve_starts_at_the_bleu_of_the_whole_set(experiment):
    curve = cells(experiment, "entity_rich", "bleu", **BASELINE)
    assert curve[:1] == cells(experiment, "bleu", "test", **BASELINE)
    assert float(curve[2]) < float(curve[0])


def test_the_report_speaks_of_systems_and_marks_their_entities(experiment):
    page = html.parse(experiment / "report.html").getroot()
    assert "The 2 seeds of baseline run from 40.0 to 75.0." in page.text_content()
    assert "seed2" not in page.text_content()
    assert page.xpath("//section[@id='entities']//svg")
    examples = page.get_element_by_id("table-entity_examples")
    assert set(examples.xpath(".//mark[@class='fault']/text()")) == {"Rob"}
    assert not examples.xpath(".//b")


def steady(value):
    return Estimate(value, value, value, 5, "", [value] * 1000)


def test_seeds_that_disagree_widen_the_interval_and_weaken_the_test():
    agreeing, scattered = (mean_estimate([steady(a), steady(b)], seed=1) for a, b in ((51, 51), (41, 61)))
    assert [agreeing.value, agreeing.low, agreeing.high] == [51, 51, 51]
    assert [scattered.value, scattered.low, scattered.high] == [51, 41, 61]
    assert paired_p_value(agreeing, steady(50)) < 0.01
    assert paired_p_value(scattered, steady(50)) > 0.4


def test_counts_are_averaged_and_a_missing_one_is_zero():
    assert mean_of([{"URL": {"n": 4, "lost": 1}}, {"URL": {"n": 4}, "IP": {"n": 2}}]) == {
        "URL": {"n": 4, "lost": 0.5},
        "IP": {"n": 1},
    }


def test_a_name_is_seen_as_whole_words_even_inside_a_longer_name():
    names = ["New York", "York", "Ann", "rome", "O’Hara", "東京", " "]
    assert occurring(names, ["Anna left New York for Rome.", "O'Hara", "私は東京に行く"]) == {
        "New York",
        "York",
        "O’Hara",
        "東京",
    }
    assert occurring([], ["text"]) == set()
