"""A study that changes over time, through the real workflow. All tests start from one tiny run."""

import csv
import re
import shutil
import sys
from importlib.util import find_spec

import pytest
from lxml import html
from workflow import REPOSITORY, scores, snakemake, tiny

from namesake.config.loading import overlay
from namesake.text.files import read_json, read_lines, write_lines

RESULTS = "results/demo"
# The toy's English stands for Chinese, whose code here has three letters.
SOURCE, TARGET = "de", "zho"
# It translates one word, but only in a line where it sees no number.
ENGINE = r"import re, sys; print(re.sub(r'(?m)^((?:X\d|\D)*?)Datei', r'\1file', sys.stdin.read()), end='')"


def lines(folder, name, language):
    return list(read_lines(folder / RESULTS / "data" / f"{name}.{language}"))


def pairs(folder, name):
    return list(zip(lines(folder, name, SOURCE), lines(folder, name, TARGET), strict=True))


def table(folder, name):
    with (folder / RESULTS / "tables" / f"{name}.tsv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def text_of(folder, part):
    found = html.parse(folder / RESULTS / "report.html").xpath(f"//*[@id='{part}']")
    return " ".join(found[0].text_content().split()) if found else ""


def corpus(folder, name, rows):
    write_lines(folder / f"{name}.tsv", map("\t".join, [("source", "target"), *rows]))
    return {"file": f"{name}.tsv"}


def copy_of(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "study", symlinks=True)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The source is made first, as for a vendor, who then returns the reference."""
    folder = tmp_path_factory.mktemp("study")
    config = tiny("config.yaml", folder, ("de", "en"), training={"updates": 2, "warmup": 1})
    config |= {"languages": {"source": SOURCE, "target": TARGET}, "taggers": {}, "synthetic": None}
    config |= {"decoding": {"beam": 1}, "held_out": {"valid": 20, "test": 20}}
    config["systems"] = {
        "guarded": None,
        "vendor": {"translations": {"test": "vendor.txt"}},
        "rival": {"translations": {"test": "rival.txt"}},
        "engine": {"command": [sys.executable, "-c", ENGINE], "masks": {"show_numbers": [True, False]}},
    }
    snakemake(folder, config, f"{RESULTS}/data/test.{SOURCE}")
    first, *others = lines(folder, "test", TARGET)
    write_lines(folder / "vendor.txt", [first, *others])
    write_lines(folder / "rival.txt", [f"{first} too", *others])
    return folder, config, snakemake(folder, config)


@pytest.fixture(scope="module")
def later(study, tmp_path_factory):
    """One more run, with a new test set, and with code whose loss and whose report have been edited."""
    scratch = tmp_path_factory.mktemp("later")
    folder = copy_of(study[0], scratch)
    package = shutil.copytree(REPOSITORY / "src" / "namesake", scratch / "src" / "namesake")
    for name, more in [
        ("network/loss", "SCALE = 0"),
        ("report/html", "WIDE = 1"),
        ("prepare/pairs", "# Why"),
    ]:
        with (package / f"{name}.py").open("a", encoding="utf-8") as stream:
            stream.write(f"\n{more}\n")
    news = corpus(folder, "news", [*pairs(folder, "train")[:3], ("Ganz neu", "Quite new")])
    config = study[1] | {"test_sets": {"news": news}, "skip_systems": ["engine"]}
    prefix = ["env", f"PYTHONPATH={package.parent}"]
    return folder, config, prefix, snakemake(folder, config, prefix=prefix)


def test_a_missing_file_of_a_vendor_says_how_to_get_its_source(study, tmp_path):
    output = snakemake(tmp_path, study[1], "--dry-run", succeeds=False)
    assert f"To get the source first, run again with the target {RESULTS}/data/test.de" in output
    assert "Traceback" not in output


def test_later_data_neither_changes_the_drawn_sets_nor_leaks_into_them(study, tmp_path):
    folder = copy_of(study[0], tmp_path)
    held_out = pairs(folder, "test") + pairs(folder, "valid")
    fresh = [(f"Satz {n}", f"Sentence {n}") for n in range(600)]
    more = corpus(
        folder, "more", [*fresh, *((source.upper(), f"{target} again") for source, target in held_out)]
    )
    own = corpus(folder, "own", [("Nur hier", "Only here"), *held_out])
    changes = {"corpora": {"more": more, "own": own | {"shared": False}}}
    config = overlay(study[1], changes | {"systems": {"mine": {"corpora": ["more", "own"]}}})
    snakemake(folder, config, f"{RESULTS}/translations/vendor/test.txt", f"{RESULTS}/data/train+more+own.de")
    assert pairs(folder, "test") + pairs(folder, "valid") == held_out
    assert pairs(folder, "train") == pairs(study[0], "train") + fresh
    assert pairs(folder, "train+more+own") == [*fresh, ("Nur hier", "Only here")]


def test_a_translation_of_an_earlier_source_is_refused(study, tmp_path):
    config = overlay(study[1], {"held_out": {"seed": 2}})
    target = f"{RESULTS}/translations/vendor/test.txt"
    output = snakemake(copy_of(study[0], tmp_path), config, target, succeeds=False)
    assert f"vendor.txt translates an earlier {RESULTS}/data/test.de" in output


def test_a_new_test_set_costs_no_training_and_its_overlap_is_shown(later):
    folder, _, _, output = later
    assert not {"clean", "train"} & set(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))
    counts = {(row["system"], row["testset"]): row["in_training"] for row in table(folder, "overlap")}
    assert counts == {("guarded", "test"): "0", ("guarded", "news"): "3"}
    for part in ("conclusion", "systems"):
        assert "Of the 4 lines of news, those in the training data number 3" in text_of(folder, part)


def test_results_of_other_code_are_named_and_marked(study, later):
    assert "Other code" not in study[2] + text_of(study[0], "other-code")
    folder, _, _, output = later
    assert re.search(r"Other code made the results of these rules: .*\btrain\b", output)
    assert "The scores of these systems rest on them: guarded." in text_of(folder, "other-code")
    steps = read_json(folder / RESULTS / "provenance.json")["steps"]
    marked = {step["rule"] for step in steps if step["other_code"]}
    assert "train" in marked and marked.isdisjoint(["clean", "mask", "bpe", "score", "tables"])
    assert all(step["code"] for step in steps)


def test_a_run_with_nothing_to_do_says_how_to_make_them_again(later):
    folder, config, prefix, _ = later
    output = snakemake(folder, config, prefix=prefix)
    assert "Nothing to be done" in output
    assert output.endswith("To make all again, which trains guarded anew, add:\n    --forcerun train\n")


def test_a_sweep_is_chosen_on_validation(study):
    folder = study[0]
    valid = table(folder, "sweeps_valid")
    best, other = sorted(valid, key=lambda row: -float(row["bleu"]))
    assert float(best["bleu"]) == scores(folder / RESULTS)[best["system"], "valid", "bleu"]
    assert best["bleu"] != other["bleu"]
    for rows in (valid, table(folder, "sweeps")):
        assert [row["system"] for row in rows if row["chosen"] == "yes"] == [best["system"]]
    assert f"Chosen on the validation set: {best['system']}." in text_of(folder, "conclusion")
    assert other["system"] not in text_of(folder, "conclusion")


def test_the_conclusion_follows_the_paired_test(study):
    [finding] = html.parse(study[0] / RESULTS / "report.html").xpath("//div[h3='BLEU']")
    text = finding.text_content()
    assert re.search("vendor is ahead of .*guarded.*, but cannot be told from rival", text)
    assert re.search(r"rival scores .* within chance \(p = 0\.[1-9]", text)


def test_a_three_letter_code_gets_its_tokeniser(study):
    assert any("tok:zh" in row["signature"] for row in table(study[0], "signatures"))


@pytest.mark.skipif(bool(find_spec("mecab_ko")), reason="the Korean tokeniser is installed")
def test_a_missing_tokeniser_stops_the_run_before_any_job(study, tmp_path):
    output = snakemake(tmp_path, overlay(study[1], {"languages": {"target": "kor"}}), succeeds=False)
    assert "pip install 'sacrebleu[ko]'" in output
    assert not (tmp_path / "results").exists()
