"""Given sets, filters for each corpus, and the choice of pairs by their spans, as a config asks."""

import pytest

from namesake import NamesakeError
from namesake.corpus.clean import clean, training_corpus
from namesake.corpus.extract import extract
from namesake.corpus.filters import select
from namesake.corpus.pairs import Pair, PairFiles
from namesake.find.patterns import Patterns
from namesake.pipeline.plan import Plan
from namesake.text.files import read_json


def numbered(count, start=0):
    return [(f"Satz {n}", f"Sentence {n}") for n in range(start, start + count)]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(corpora, test_sets=None, **settings):
        """Each set is its pairs, and then its settings."""
        config = {
            "experiment": "x",
            "languages": {"source": "de", "target": "en"},
            "systems": {"baseline": None},
        }
        for group, sets in (("corpora", corpora), ("test_sets", test_sets or {})):
            config[group] = {name: {"file": f"{name}.{{language}}", **own} for name, (_, own) in sets.items()}
            for name, (pairs, _) in sets.items():
                PairFiles(f"{name}.de", f"{name}.en").write(Pair(*pair) for pair in pairs)
        plan = Plan(config | settings)
        for group, name in plan.sources:
            output = plan.corpus_files("extracted", name) if group == "corpora" else plan.data(name)
            extract(plan.extraction(group, name), plan.pair(name), PairFiles(*output))
        for name, corpus in plan.experiment.corpora.items():
            if corpus.only_with:
                given, chosen = (
                    PairFiles(*plan.corpus_files(stage, name)) for stage in ("extracted", "selected")
                )
                select(given, corpus.only_with, Patterns().find, chosen, f"{plan.work}/selected/{name}.json")
        files = {name: PairFiles(*plan.data(name)) for name in ("train", "valid", *plan.test_sets)}
        recipes = {name: training_corpus(recipe) for name, recipe in plan.cleaning_recipes().items()}
        clean(
            recipes,
            {name: files[name] for name in plan.given_sets},
            files,
            "report",
            plan.experiment.held_out,
        )
        report = read_json("report")
        assert sum(report["read"].values()) == sum(report["dropped"].values()) + sum(report["kept"].values())
        sets = {name: [pair[:2] for pair in own.read()] for name, own in files.items()}
        return sets, {reason: count for reason, count in report["dropped"].items() if count}

    return run


ODD = [("", "Empty"), ("Satz  0", "x" * 700), ("Ja", "Yes"), ("Ja", "Yes")]
GIVEN = {"valid": (numbered(1, 900), {}), "test": (numbered(1, 901), {})}


def test_given_sets_stay_whole_and_bar_their_lines_from_training(run):
    sets, dropped = run({"a": (numbered(5), {})}, {"valid": (numbered(1, 4), {}), "test": (ODD, {})})
    assert sets == {"train": numbered(3, 1), "valid": numbered(1, 4), "test": ODD}
    assert dropped == {"in_held_out_set": 2}


def test_the_set_that_is_not_given_is_drawn(run):
    sets, _ = run({"a": (numbered(9), {})}, {"test": (numbered(5), {})}, held_out={"valid": 3})
    assert len(sets["valid"]) == 3
    assert sorted(sets["valid"] + sets["train"]) == numbered(4, 5)


def test_a_test_set_is_filtered_when_it_asks(run):
    sets, _ = run({"a": (numbered(5), {})}, GIVEN | {"test": (ODD, {"cleaning": {}})})
    assert sets["test"] == [("Ja", "Yes")]
    with pytest.raises(NamesakeError, match="drops all its pairs"):
        run({"a": (numbered(5), {})}, GIVEN | {"test": (ODD, {"cleaning": {"max_characters": 1}})})


def test_a_corpus_changes_the_shared_filters_for_itself(run):
    pairs = [("a b c", "a b"), ("a b c d", "a b"), ("a b c d e", "a b c d e")]
    corpora = {
        "strict": (pairs, {"cleaning": {"max_word_ratio": 1.5}}),
        "usual": ([(source.upper(), target) for source, target in pairs], {}),
    }
    sets, dropped = run(corpora, GIVEN, cleaning={"max_words": 4})
    assert [source for source, _ in sets["train"]] == ["a b c", "A B C", "A B C D"]
    assert dropped == {"too_long": 2, "length_ratio": 1}


def test_every_nth_cleaned_pair_is_valid_and_repeats_can_stay(run):
    pairs = [*numbered(2), ("", "x"), *numbered(5, 2), *numbered(1, 2)]
    cleaning = {"drop_duplicates": False, "drop_held_out": False}
    sets, _ = run({"a": (pairs, {})}, {"test": GIVEN["test"]}, cleaning=cleaning, held_out={"valid_every": 3})
    assert sets["valid"] == [*numbered(1, 2), *numbered(1, 5)]
    assert sets["train"] == [*numbered(2), *numbered(2, 3), *numbered(1, 6), *numbered(1, 2)]


def test_kept_repeats_of_a_drawn_pair_still_leave_training(run):
    settings = {"cleaning": {"drop_duplicates": False}, "held_out": {"valid": 1, "test": 1}}
    sets, dropped = run({"a": (numbered(3) * 2, {})}, **settings)
    assert sorted(sets["train"] + 2 * sets["valid"] + 2 * sets["test"]) == sorted(numbered(3) * 2)
    assert dropped == {"in_held_out_set": 2}


def test_only_pairs_with_a_wanted_span_on_both_sides_are_used(run):
    pairs = [("Auf www.a.org", "At www.a.org"), ("Auf www.a.org", "At www.b.org"), ("Seite 5", "Page 5")]
    sets, dropped = run({"a": (pairs, {"only_with": ["URL", "EMAIL"]})}, GIVEN)
    assert (sets["train"], dropped) == (pairs[:1], {"no_wanted_span": 2})


def test_a_set_can_have_its_own_preprocessing(run):
    pairs = [("Gibt’s Öl?", "It’s Oil")]
    test_sets = GIVEN | {"test": (pairs, {"preprocessing": ["apostrophes"]})}
    sets, _ = run({"a": (pairs, {})}, test_sets, preprocessing=["lowercase"])
    assert (sets["train"], sets["test"]) == ([("gibt’s öl?", "it’s oil")], [("Gibt's Öl?", "It's Oil")])
