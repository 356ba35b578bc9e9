"""What an experiment keeps, so that later changes neither move its sets nor train it again."""

import shutil
from pathlib import Path

import pytest
import yaml

from namesake.config.corpus import HeldOut
from namesake.config.loading import overlay
from namesake.corpus.clean import clean, clean_own
from namesake.corpus.filters import TrainingCorpus
from namesake.corpus.frozen import FrozenSets
from namesake.corpus.pairs import Pair, PairFiles
from namesake.pipeline.plan import Plan
from namesake.text.files import checksum, read_json, write_json, write_lines

SETS = ("train", "valid", "test")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def numbered(name, size, groups=lambda n: ()):
    return [Pair(f"{name} Satz {n}", f"{name} sentence {n}", groups(n)) for n in range(size)]


def written(name, pairs=()):
    files = PairFiles(f"{name}.de", f"{name}.en", f"{name}.groups")
    files.write(pairs)
    return files


def split(corpora, given=None, steps=None, **held_out):
    held_out = {"valid": 5, "test": 10} | held_out
    outputs = {name: written(name) for name in SETS}
    clean(
        {name: TrainingCorpus(written(name, pairs)) for name, pairs in corpora.items()},
        {name: written(f"given-{name}", pairs) for name, pairs in (given or {}).items()},
        outputs,
        "report",
        HeldOut(**held_out),
        FrozenSets("frozen", held_out, steps or {}),
    )
    return {name: list(files.read()) for name, files in outputs.items()}


@pytest.mark.parametrize("held_out", [{}, {"valid_every": 7}])
def test_the_same_data_gives_the_same_files_from_frozen_sets(held_out):
    corpora = {"a": numbered("a", 90, lambda n: () if held_out else (f"Q{n // 3}",))}
    first, report = split(corpora, **held_out), read_json("report")
    assert (split(corpora, **held_out), read_json("report")) == (first, report)


def test_a_frozen_group_bars_later_pairs_even_when_its_corpus_is_gone():
    first = split({"a": numbered("a", 50, lambda n: (f"Q{n}",))})
    others = numbered("b", 50, lambda n: (f"Q{n}",))
    later = split({"b": others})
    assert (later["valid"], later["test"]) == (first["valid"], first["test"])
    assert {pair.groups for pair in later["train"]} == {pair.groups for pair in first["train"]}
    own, drawn = written("own"), {name: PairFiles(f"{name}.de", f"{name}.en") for name in SETS[1:]}
    frozen = FrozenSets("frozen", {"valid": 5, "test": 10}, {})
    clean_own({"b": TrainingCorpus(written("b", others))}, {}, drawn, [], frozen, own, seed=1)
    assert list(own.read()) == later["train"]


def test_other_settings_have_their_own_draw_and_the_first_comes_back():
    small, large = {"a": numbered("a", 50)}, {"b": numbered("b", 500), "a": numbered("a", 50)}
    first = split(small, steps={"a": None})["test"]
    assert split(large, seed=2)["test"] != first
    assert split(large, steps={"a": ["lowercase"]})["test"] != first
    assert split(large, steps={"a": None, "b": ["lowercase"]})["test"] == first


def test_a_later_validation_set_keeps_clear_of_the_frozen_test_set():
    corpora, given = {"a": numbered("a", 50)}, numbered("given", 3)
    test = split(corpora, {"valid": given})["test"]
    assert set(split(corpora, {"test": given})["valid"]).isdisjoint(test)
    test = split(corpora, valid_every=2)["test"]
    shifted = split({"b": numbered("b", 1), **corpora}, valid_every=2)
    assert shifted["test"] == test and set(shifted["valid"] + shifted["train"]).isdisjoint(test)


def plan(test_sets="", **changes):
    files = {"source": "c.de", "target": "c.en"}
    if not Path("c.de").exists():
        written("c", numbered("c", 5))
    config = {
        "experiment": "x",
        "languages": {"source": "de", "target": "en"},
        "corpora": {"c": files},
        "test_sets": dict.fromkeys(test_sets.split(), files),
        "held_out": {"valid": 2, "test": 2},
        "systems": {"baseline": None},
    }
    return Plan(overlay(config, {"test_sets": changes.pop("sets", {}), **changes}))


def with_data(made):
    for name in ("valid", "test", *made.given_sets):
        PairFiles(*made.data(name)).write(numbered(name, 2))
    return made


def test_sets_that_come_and_go_are_barred_only_when_training_is_made_anew_anyway():
    first = with_data(plan("b a"))
    write_json(*first.frozen.cleaning_record(first.barred_sets))
    unshared = {"more": {"source": "c.de", "target": "c.en", "shared": False}}
    for same in (plan("a b new"), plan("a"), plan("a b new", corpora=unshared)):
        assert same.barred_sets == ["b", "a"]
    for anew in (
        plan("a new", cleaning={"max_words": 9}),
        plan("a new", sets={"new": {"hold_out": True}}),
        plan("a new test"),
    ):
        assert anew.barred_sets == anew.given_sets
    written("c", numbered("c", 6))
    assert plan("a new").barred_sets == ["a", "new"]


@pytest.mark.parametrize("ended", [True, False])
def test_results_from_before_there_were_frozen_sets_keep_theirs(ended):
    old = with_data(plan("b a"))
    write_json(f"{old.work}/cleaning.json", {})
    write_lines(old.translation("vendor", "test"), ["one", "two"])
    if ended:
        write_lines(f"{old.root}/config.yaml", [yaml.safe_dump(old.description(), sort_keys=False)])
        files = Path(old.root, "data").iterdir()
        write_json(f"{old.root}/provenance.json", {"data": {file.name: checksum(file) for file in files}})
    new = plan("b new a")
    assert new.barred_sets == ["b", "a"]
    new.frozen.adopt([("vendor", "test")])
    shutil.rmtree(f"{old.root}/data")
    assert FrozenSets(**new.frozen.draw()).sets == {name: numbered(name, 2) for name in ("valid", "test")}
    assert len(read_json(new.frozen.tie("vendor", "test"))) == 2
    assert plan("b new a").barred_sets == ["b", "a"]


def test_a_system_learns_from_its_own_corpora_and_changes_no_other():
    back = {"back": {"source": "c.de", "target": "c.en", "shared": False}}
    systems = {
        "guarded": None,
        "same": {"corpora": ["c"]},
        "more": {"preset": "guarded", "corpora": ["back", "c"]},
    }
    both = plan(corpora=back, systems=systems, taggers={"en": {}})
    alone = plan(systems={"guarded": None}, taggers={"en": {}})
    assert both.cleaning_recipes() == alone.cleaning_recipes()
    assert both.network_of["guarded"] == alone.network_of["guarded"] != both.network_of["more"]
    assert both.network_of["same"] == both.network_of["baseline"]
    files = both.mask_inputs(both.network_of["more"].treatment.key(), "train")
    assert len(files) == 5 and all("train+c+back" in str(file) for file in files.values())
    assert "train+c+back" in both.export_inputs("more")["entity_table"]
