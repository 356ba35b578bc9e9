from collections import Counter
from random import Random

import pytest

from namesake.check.literal import LiteralChecker
from namesake.corpus.generated import GENERATORS
from namesake.corpus.sampling import DistinctSample, Reservoir
from namesake.corpus.synthetic import synthesize
from namesake.find.glossary import Entry, Glossary
from namesake.find.patterns import Patterns
from namesake.text.files import read_lines, read_records, write_lines
from namesake.text.spans import PATTERN_LABELS, Span

find = Patterns().find

PAIRS = [
    ("Um 14:30 kamen 12 von 300 Gästen 🎉", "Of 300 guests, 12 came at 14:30 🎉"),
    (
        "Siehe https://example.org/a, oder frag a@example.org.",
        "Ask a@example.org, or see https://example.org/a.",
    ),
    ("Version 1.2.3 läuft auf 10.0.0.1 als AB-123", "10.0.0.1 runs version 1.2.3 as AB-123"),
    ("{name} hat %s und %d", "%s and %d belong to {name}"),
    ("%sDatei", "%s file"),
    ("<b>Ja <i>oder</i></b><br/> nein &amp; <u>so</u>", "<u>So</u> &amp; <b>yes <i>or</i></b><br/> no"),
]


@pytest.fixture
def make(tmp_path):
    def run(pairs, label, find=find, **options):
        paths = [tmp_path / name for name in ("source", "target", "new.source", "new.target", "values")]
        write_lines(paths[0], (source for source, _ in pairs))
        write_lines(paths[1], (target for _, target in pairs))
        synthesize(*paths[:2], label, find, *paths[2:], **{"contexts": 6, "values": 20, "seed": 1} | options)
        return list(zip(read_lines(paths[2]), read_lines(paths[3]), read_records(paths[4]), strict=True))

    return run


@pytest.mark.parametrize("label", PATTERN_LABELS)
def test_generated_values_are_varied_and_found_whole(label):
    random = Random(0)
    values = [GENERATORS[label](random) for _ in range(1000)]
    assert len(set(values)) > 300
    assert [value for value in values if find(value) != [Span(0, len(value), label)]] == []


@pytest.mark.parametrize("origin", ["training", "generated"])
@pytest.mark.parametrize("label", PATTERN_LABELS)
def test_each_value_is_recorded_and_each_reference_is_intact(make, label, origin):
    rows = make(PAIRS, label, origin=origin)
    assert Counter(record["context"] for _, _, record in rows) == dict.fromkeys(range(6), 20)
    checker = LiteralChecker("de", "en")
    for source, target, record in rows:
        span = Span(record["start"], record["end"], record["label"])
        assert span in find(source) and span.label == label
        assert span.text(source) == record["value"] and record["value"] in target
        assert checker.check(source, target).intact


def test_contexts_and_values_come_from_spans_on_both_sides(make):
    rows = make([("1 Hund", "1 dog"), ("2 Katzen", "two cats"), ("3 Mäuse", "3 mice")], "NUMBER")
    assert {source for source, _, _ in rows} == {"1 Hund", "3 Hund", "1 Mäuse", "3 Mäuse"}


def test_numbers_are_localised_in_the_target(make):
    rows = make([("1,5 m", "1,5 m")], "NUMBER", localise=lambda text: text.replace(",", "."))
    assert {row[:2] for row in rows} == {("1,5 m", "1.5 m")}


def test_a_new_opening_tag_brings_its_closing_tag(make):
    rows = make([("<b>Ja</b>", "<b>Yes</b>"), ('<a href="x">Nein</a>', '<a href="x">No</a>')], "MARKUP")
    assert ('<a href="x">Ja</a>', '<a href="x">Yes</a>') in {row[:2] for row in rows}


def test_names_come_from_training_even_when_values_are_generated(make):
    names = Glossary(Entry(name, name, "CITY") for name in ("Ulm", "Oslo"))
    rows = make([("in Ulm", "at Ulm"), ("nach Oslo", "to Oslo")], "CITY", names.find, origin="generated")
    assert {target for _, target, _ in rows} == {"at Ulm", "at Oslo", "to Ulm", "to Oslo"}


def test_a_label_with_no_context_gives_empty_files(make):
    assert make([("https://example.org", "a link")], "URL", origin="generated") == []


def test_a_context_that_takes_no_value_is_given_up(make):
    only = Glossary([Entry("here", "here", "URL")])
    assert make([("here", "here")], "URL", only.find, origin="generated") == []


def test_the_seed_decides_the_set(make):
    first, again, other = (make(PAIRS, "URL", origin="generated", seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_samples_are_bounded_and_even():
    reservoir, distinct = Reservoir(200, Random(0)), DistinctSample(200, Random(0))
    for number in range(2000):
        reservoir.offer(number)
        for _ in range(5 if number < 1000 else 1):
            distinct.offer(str(number))
    for sample in (reservoir.items, distinct.texts()):
        assert len(set(sample)) == 200
        assert 70 < sum(int(number) < 1000 for number in sample) < 130
