"""The whole DAG, for real, on a tiny corpus."""

import re
import shutil
import subprocess
import sys

import pytest
from chat_server import serving
from workflow import REPOSITORY, planned, scores, snakemake, tiny

from namesake import Translator
from namesake.config.loading import overlay
from namesake.text.files import read_lines


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    config = tiny(
        "config.yaml", folder, ("de", "en"), synthetic={"labels": ["URL"], "contexts": 5, "values": 2}
    )
    snakemake(folder, config)
    return folder, config, folder / "results" / "demo"


def test_every_system_learns_the_toy_language_and_guarded_keeps_every_span(demo):
    _, config, results = demo
    table = scores(results)
    for system in config["systems"]:
        assert table[system, "test", "bleu"] > 40
        assert table[system, "test", "entity_f1"] > 40
    assert table["guarded", "test", "intact"] == table["guarded", "synthetic-url", "intact"] == 100
    assert table["masked", "synthetic-url", "intact"] > table["baseline", "synthetic-url", "intact"]
    assert "guarded" in (results / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("metric", ["bleu", "chrf"])
def test_the_sacrebleu_command_gives_the_tables_figures(demo, metric):
    results = demo[2]
    files = [results / "data" / "test.en", "-i", results / "translations" / "baseline" / "test.txt"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "sacrebleu", *files, "-m", metric, "-b", "-w", "4"]
    )
    assert float(printed) == pytest.approx(scores(results)["baseline", "test", metric], abs=0.0051)


def test_a_moved_model_folder_translates_as_the_workflow_did(demo, tmp_path):
    _, config, results = demo
    for system in config["systems"]:
        moved = shutil.copytree(results / "models" / system, tmp_path / system)
        expected = list(read_lines(results / "translations" / system / "test.txt"))
        assert Translator.load(moved).translate(read_lines(results / "data" / "test.de")) == expected


def test_only_what_changed_is_done_again(demo):
    folder, config, _ = demo
    assert not planned(folder, config)
    wider = planned(folder, config, "--config", "decoding={beam: 7, localise_numbers: true}")
    assert (wider["train"], wider["decode"]) == (0, 8)
    added = planned(folder, overlay(config, {"systems": {"masked-indexed": None}}))
    assert (added["train"], added["decode"], added["ner"]) == (1, 2, 0)
    shared = planned(folder, overlay(config, {"systems": {"masked-aligner": None}}))
    assert (shared["train"], shared["decode"]) == (0, 2)
    assert planned(folder, overlay(config, {"training": {"updates": 301}}))["train"] == 4
    assert planned(folder, overlay(config, {"subwords": {"size": 151}}))["train"] == 4
    assert planned(folder, overlay(config, {"patterns": {"SKU": r"A\d{3}"}}))["train"] == 2


def test_deleted_tables_come_back_the_same_without_training(demo):
    folder, config, results = demo
    before = {path.name: path.read_bytes() for path in (results / "tables").iterdir()}
    shutil.rmtree(results / "tables")
    assert "rule train" not in snakemake(folder, config)
    assert {path.name: path.read_bytes() for path in (results / "tables").iterdir()} == before


def test_a_model_trained_further_stands_beside_outside_systems(demo, tmp_path):
    _, config, first = demo
    # It translates one word, and loses every digit that is not part of a mask.
    script = (
        r"import re, sys; print(re.sub(r'(?<!X)\d', '', sys.stdin.read()).replace('Datei', 'file'), end='')"
    )
    command = [sys.executable, "-c", script]
    systems = {
        "masked": {"training": {"start_from": str(first / "models" / "masked"), "updates": 2}},
        "vendor": {"translations": {"test": str(first / "translations" / "guarded" / "test.txt")}},
        "bare": {"command": command},
        "wrapped": {"command": command, "masks": {}},
    }
    # The folder overrides the size of the network and of the subword model.
    changes = {"systems": systems, "taggers": {}, "synthetic": None, "model": {}, "subwords": {"size": 90}}
    snakemake(tmp_path, config | changes)
    results = tmp_path / "results" / "demo"
    table, before = scores(results), scores(first)
    assert table["masked", "test", "bleu"] > before["masked", "test", "bleu"] - 10
    assert table["vendor", "test", "bleu"] == before["guarded", "test", "bleu"]
    assert table["bare", "test", "intact"] < 50
    assert table["wrapped", "test", "intact"] == 100
    assert [path.name for path in (results / "models").iterdir()] == ["masked"]
    (events,) = results.glob("logs/tensorboard/masked-*/events.*")
    assert b"valid/loss" in events.read_bytes()


def test_an_endpoint_stands_in_the_tables_and_its_key_in_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKE_API_KEY", key := "sk-test-0123456789abcdef")

    def loses_digits(request):
        return re.sub(r"(?<!X)\d", "", request.text).replace("Datei", "file")

    with serving(loses_digits) as (url, requests):
        endpoint = {"url": url, "model": "small"}
        systems = {"bare": {"endpoint": endpoint}, "protected": {"endpoint": endpoint, "masks": {}}}
        config = tiny("config.yaml", tmp_path, ("de", "en"))
        config |= {"systems": systems, "taggers": {}, "synthetic": None}
        snakemake(tmp_path, config)
    table = scores(tmp_path / "results" / "demo")
    assert table["bare", "test", "intact"] < 50 and table["protected", "test", "intact"] == 100
    assert {request.headers["Authorization"] for request in requests} == {f"Bearer {key}"}
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and key.encode() in file.read_bytes()]
    changes = {"bare": {"endpoint": {"parallel": 9}}, "protected": {"endpoint": {"model": "large"}}}
    assert planned(tmp_path, overlay(config, {"systems": changes}))["run_command"] == 1


def test_the_slurm_profile_plans_jobs_with_no_slurm(tmp_path):
    config = tiny("config.yaml", tmp_path, ("de", "en"), training={"gpus": 4}, synthetic={"contexts": 10_000})
    for program in ("which", "bash", "sh"):
        (tmp_path / program).symlink_to(shutil.which(program))
    options = ["--profile", REPOSITORY / "profiles" / "slurm", "--dry-run"]
    output = snakemake(tmp_path, config, *options, prefix=["env", f"PATH={tmp_path}"], cores=None)
    jobs = re.findall(r"^(?:local)?rule (\w+):\n((?:    .*\n)+)", output, re.MULTILINE)
    gpus = {rule: found[1] for rule, body in jobs if (found := re.search(r"gpu=([1-9])", body))}
    assert gpus == {"train": "4", "decode": "1", "ner": "1", "ner_translation": "1"}
    local = {"all", "download", "export", "describe", "figures", "report"}
    assert {rule for rule, body in jobs if "runtime=" not in body} == local
    assert "synthetic-url.2-of-3.jsonl" in output
    assert all("nodes=1" in body and "=<TBD>" not in body for rule, body in jobs if rule not in local)
    assert all("threads: 4" in body for rule, body in jobs if rule == "train")
    assert re.search(rf"^in all +{len(jobs) - 1} ", output, re.MULTILINE)


def test_a_config_mistake_stops_before_any_job(tmp_path):
    output = snakemake(tmp_path, tiny("config.yaml", tmp_path, ("de", "en"), sytems={}), succeeds=False)
    _, message = output.strip().splitlines()  # Snakemake names the workflow's profile first.
    assert message == "Error in the config: `sytems` is not a known key. Did you mean `systems`?"
    assert not (tmp_path / "results").exists()


def test_files_of_unequal_length_stop_the_run(tmp_path):
    config = tiny("config.yaml", tmp_path, ("de", "en"))
    (tmp_path / "corpus.en").write_text("One line\n", encoding="utf-8")
    output = snakemake(tmp_path, config, succeeds=False)
    assert "corpus.de has 600 lines" in output
    assert "Traceback" not in output
    assert not list(tmp_path.glob("results/demo/work/extracted/*"))
