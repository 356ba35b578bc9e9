"""Nothing of a held-out set reaches a table, a dictionary, a hint or a swap."""

import sys

import pytest
from workflow import snakemake, tiny

from namesake.pipeline.plan import Plan
from namesake.text.files import read_lines, read_records, write_lines

# It tags any name, so that a leak would show.
TAGGER = r"""
import json, re, sys
for line in sys.stdin:
    names = re.finditer(r"(?<=\bin )[A-Z]\w+|^\w+ [JNORZ]\w+", line)
    print(json.dumps([[*name.span(), "PERSON"] for name in names]), flush=True)
"""
SETS = {
    "train": ("Mailand", "Milan", "Ola Zweig"),
    "valid": ("Xyrgen", "Xyrgia", "Qwy Zyx"),
    "test": ("Xyvgen", "Xyvgia", "Qwv Zyv"),
}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaks")
    tagger = {"type": "command", "command": [sys.executable, "-c", TAGGER]}
    config = tiny("config.yaml", folder, ("de", "en")) | {
        "taggers": {"de": tagger, "en": tagger},
        "synthetic": None,
    }
    sets = {}
    for name, (city, translated, person) in SETS.items():
        sets[name] = {"source": str(folder / f"{name}.de"), "target": str(folder / f"{name}.en")}
        for side, shape, place in (
            ("source", "{} hat Datei {} in {}", city),
            ("target", "{} has file {} in {}", translated),
        ):
            write_lines(
                sets[name][side], (shape.format(person, f"{name}{'x' * size}", place) for size in range(8))
            )
    config["corpora"]["more"] = sets.pop("train")
    config |= {"test_sets": sets, "systems": {"guarded": None}, "dictionary": {"frequent_words": 0}}
    plan = Plan(config)
    treated = plan.treated(plan.network_of["guarded"].treatment)
    # The held-out names are tagged first, so that they are there to leak.
    snakemake(folder, config, *(plan.names(language, name) for language in plan.languages for name in sets))
    files = [f"{treated}/train.jsonl", f"{plan.work}/entity_table.jsonl", f"{plan.work}/dictionary.jsonl"]
    snakemake(folder, config, *files)
    return folder, plan, files


def test_only_the_names_of_training_pairs_are_learnt(work):
    folder, plan, (pairs, table, dictionary) = work
    assert all(len(names) == 2 for names in read_records(folder / plan.names("en", "test")))
    assert ["Mailand", "Milan"] in list(read_records(folder / table))
    records = list(read_records(folder / pairs))
    assert any(hint == "Milan" for record in records for _, hint in record["hints"])
    assert sum(
        "Zweig" in record["source"][0] and " hat Datei train" not in record["source"][0] for record in records
    )
    for path in (pairs, table, dictionary):
        text = "".join(read_lines(folder / path))
        assert "Zweig" in text
        assert not any(trace in text for trace in ("Xy", "Qw", "Zy"))
