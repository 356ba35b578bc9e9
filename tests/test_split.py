import hashlib
import os
from itertools import combinations
from pathlib import Path

import pytest
import yaml

from namesake import NamesakeError
from namesake.config.corpus import Corpus, HeldOut, Languages
from namesake.corpus.clean import clean
from namesake.corpus.extract import read_pairs
from namesake.corpus.filters import TrainingCorpus
from namesake.corpus.pairs import Pair, PairFiles
from namesake.formats.archives import InputFile
from namesake.text.files import read_json, read_lines

SETS = ("train", "valid", "test")


def corpus(name, size, groups=lambda n: ()):
    return [Pair(f"{name} Satz {n}", f"{name} sentence {n}", groups(n)) for n in range(size)]


def files_of(folder, name):
    return PairFiles(*(folder / f"{name}.{part}" for part in ("de", "en", "groups")))


def split_files(folder, corpora, held_out, fill_to):
    outputs = {name: files_of(folder, name) for name in SETS}
    report = folder / "report.json"
    inputs = {name: TrainingCorpus(files, fill_to=fill_to.get(name)) for name, files in corpora.items()}
    clean(inputs, {}, outputs, report, held_out)
    counts = read_json(report)
    assert sum(counts["read"].values()) == sum(counts["dropped"].values()) + sum(counts["kept"].values())
    return {name: list(files.read()) for name, files in outputs.items()}, counts


def split(folder, corpora, fill_to=None, /, **settings):
    for name, pairs in corpora.items():
        files_of(folder, name).write(pairs)
    held_out = HeldOut(**{"valid": 10, "test": 20} | settings)
    return split_files(folder, {name: files_of(folder, name) for name in corpora}, held_out, fill_to or {})


def shared_groups(sets, corpora):
    """Groups are looked up in the input, where a repeated pair may have had more."""
    texts = [{pair[:2] for pair in pairs} for pairs in sets.values()]
    groups = [{g for pairs in corpora for p in pairs if p[:2] in text for g in p.groups} for text in texts]
    return {group for one, other in combinations(groups, 2) for group in one & other}


@pytest.mark.parametrize("seed", range(5))
def test_no_group_is_in_two_sets(tmp_path, seed):
    lists = corpus("a", 100, lambda n: (f"Q{n // 2}", f"R{(n + 1) // 2}" if n % 8 < 6 else f"S{n}"))
    singles = corpus("b", 200, lambda n: (f"Q{n // 2 + 30}",))
    repeats = [pair._replace(groups=(f"Q{n + 90}",)) for n, pair in enumerate(singles[60:90])]
    corpora = {"bare": corpus("b", 150), "a": lists, "b": singles + repeats}
    sets, _ = split(tmp_path, corpora, seed=seed)
    assert (len(sets["valid"]), len(sets["test"])) == (10, 20)
    assert not shared_groups(sets, corpora.values())


def test_named_corpora_give_their_shares_and_popular_groups_stay_in_training(tmp_path):
    popular = corpus("a", 100, lambda n: (f"A{n}", "USA") if n < 70 else (f"A{n}",))
    corpora = {"a": popular, "b": corpus("b", 150), "c": corpus("c", 900)}
    sets, report = split(tmp_path, corpora, corpora=["a", "b"])
    assert report["drawn"] == {"test.a": 8, "test.b": 12, "valid.a": 4, "valid.b": 6}
    assert {*popular[:70], *corpora["c"]} <= set(sets["train"])


def test_the_rest_of_a_group_that_overfills_a_set_is_dropped_and_counted(tmp_path):
    _, report = split(tmp_path, {"a": corpus("a", 90, lambda n: (f"Q{n // 3}",))})
    assert report["dropped"]["in_held_out_group"] == 2 + 1
    assert report["kept"] == {"train": 57, "valid": 10, "test": 20}


def test_groups_too_large_to_hold_out_name_the_limit(tmp_path):
    with pytest.raises(NamesakeError, match=r"raise `held_out\.max_group_pairs`"):
        split(tmp_path, {"a": corpus("a", 200, lambda n: (f"Q{n // 20}",))})


def test_a_sample_fills_training_and_leaves_the_held_out_sets_alone(tmp_path):
    corpora = {"big": corpus("big", 500), "a": corpus("a", 80)}
    small, report = split(tmp_path, corpora, {"big": 100}, corpora=["a"])
    large, _ = split(tmp_path, corpora, {"big": 200}, corpora=["a"])
    other, _ = split(tmp_path, corpora, {"big": 100}, corpora=["a"], seed=2)
    assert (len(small["train"]), len(large["train"]), report["dropped"]["not_sampled"]) == (100, 200, 450)
    assert set(corpora["a"]) <= {pair for pairs in small.values() for pair in pairs}
    assert set(small["train"]) < set(large["train"])
    assert (small["valid"], small["test"]) == (large["valid"], large["test"])
    assert set(small["train"][50:]) != set(other["train"][50:])


@pytest.mark.parametrize("total", [49, 551])
def test_a_total_out_of_reach_names_the_range(tmp_path, total):
    with pytest.raises(NamesakeError, match=r"big\.fill_to.* 50 pairs without .* 550 with"):
        split(tmp_path, {"big": corpus("big", 500), "a": corpus("a", 80)}, {"big": total}, corpora=["a"])


def test_a_checksum_freezes_the_held_out_sets(tmp_path):
    corpora = {"a": corpus("a", 80)}
    sets, _ = split(tmp_path, corpora)
    names = ("valid.de", "valid.en", "test.de", "test.en")
    checksum = hashlib.sha256(
        "".join(f"{line}\n" for name in names for line in read_lines(tmp_path / name)).encode()
    ).hexdigest()
    assert split(tmp_path, corpora, sha256=checksum)[0] == sets
    with pytest.raises(NamesakeError, match=f"have changed.*{checksum}"):
        split(tmp_path, corpora, sha256=checksum, seed=2)


@pytest.mark.skipif("NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set")
def test_xie_small_has_its_frozen_split(tmp_path):
    config = yaml.safe_load((Path(__file__).parents[1] / "configs" / "xie-small.yaml").read_bytes())
    corpora = {name: Corpus(**settings) for name, settings in config["corpora"].items()}
    files = {name: files_of(tmp_path, name) for name in corpora}
    for name, settings in corpora.items():
        path = Path(os.environ["NAMESAKE_TEST_DATA"], "downloads", settings.file.url.rpartition("/")[2])
        file = InputFile(path, settings.file.member)
        files[name].write(read_pairs(settings, [file], Languages(**config["languages"])))
    fill_to = {"tatoeba": corpora["tatoeba"].fill_to}
    sets, report = split_files(tmp_path, files, HeldOut(**config["held_out"]), fill_to)
    assert report["held_out_sha256"] == config["held_out"]["sha256"]
    assert report["kept"] == {"train": 80_000, "valid": 250, "test": 750}
    assert not shared_groups(sets, [list(files["mintaka"].read())])
