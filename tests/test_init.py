import json
import random
import resource
import zipfile
from pathlib import Path

import pytest
import yaml
from jsonschema import validate
from memories import write_tmx
from toy import write_corpus
from typer.testing import CliRunner

from namesake.cli import app
from namesake.config.experiment import Subwords
from namesake.config.loading import load_experiment
from namesake.errors import NamesakeError
from namesake.network.subwords.encoder import learn_subwords
from namesake.pipeline.plan import Plan
from namesake.pipeline.project import sizing
from namesake.runtime.workflow_files import shipped_configs
from namesake.text.files import read_parallel, write_lines

LINES = ["--source", "corpus.de", "--target", "corpus.en"]


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_corpus(tmp_path, ("de", "en", "ja"))


def init(folder, *options):
    """The config, once it has passed the schema that it points editors to."""
    CliRunner().invoke(app, ["init", folder, *options], catch_exceptions=False)
    text = Path(folder, "config.yaml").read_text(encoding="utf-8")
    schema = text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    validate(yaml.safe_load(text), json.loads(Path(folder, schema).read_bytes()))
    return yaml.safe_load(text)


def plan_in(folder, config):
    return Plan(config | {"data_folder": folder})


@pytest.mark.parametrize("room", [0, 10_000], ids=["none", "for the config alone"])
def test_a_full_disk_leaves_nothing_behind(room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(
            NamesakeError, match=r"Cannot write new/demo/config\." + ("schema" if room else "yaml")
        ):
            init("new/demo")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not Path("new").exists()
    assert init("new/demo")


def test_with_no_more_arguments_it_writes_the_demo():
    assert init("new/demo") == yaml.safe_load(shipped_configs()["demo"].read_bytes())


def test_a_shipped_config_is_chosen_by_name():
    assert init("paper", "--config", "post-small")["experiment"] == "post-small"
    assert "--configfile" not in Path("paper/config.yaml").read_text()


def test_nothing_is_overwritten():
    init("mine")
    Path("mine/config.yaml").write_text("my work")
    with pytest.raises(NamesakeError, match="already there"):
        init("mine", "--languages", "de-en", *LINES)
    assert Path("mine/config.yaml").read_text() == "my work"


def test_an_english_side_gets_a_tagger_and_the_entity_loss():
    plan = plan_in("mine", init("mine", "--languages", "de-en-GB", *LINES))
    assert (list(plan.systems), plan.tagged) == (["baseline", "guarded"], ["en-GB"])
    assert plan.systems["guarded"].entities and plan.systems["guarded"].decoding.guarantee


@pytest.mark.parametrize(
    ("options", "languages"),
    [("de-en --no-tagger", ("de", "en")), ("no-pt-BR", ("no", "pt-BR")), ("de-qaa", ("de", "qaa"))],
)
def test_a_pair_without_a_tagger_keeps_the_guarantee(options, languages):
    plan = plan_in("mine", init("mine", *LINES, "--languages", *options.split()))
    assert (plan.languages, plan.tagged) == (languages, [])
    assert plan.systems["guarded"].decoding.guarantee


def test_awkward_names_stay_text_and_files_in_the_folder_move_with_it(tmp_path, corpus):
    folder, name = "Übung 1", "my: #1, {x}.tmx"
    Path(folder).mkdir()
    for place in (folder, "."):
        write_tmx(Path(place, name), *corpus[:2])
    Path(folder, "terms.csv").write_text("de,en\nKonto,account\n")
    files = ["--corpus", f"{folder}/{name}", "--corpus", name, "--glossary", f"{folder}/terms.csv"]
    config = init(folder, "--languages", "de-en", *files)
    assert config["corpora"] == {"my-1-x": {"file": name}, "my-1-x-2": {"file": str(tmp_path / name)}}
    Path(folder).rename("moved")
    assert plan_in("moved", config).span_sources(dictionary=False, glossary=True) == {
        "glossary": "moved/terms.csv"
    }
    assert config["experiment"] == "Ubung-1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (LINES, "--languages de-en"),
        (["--languages", "de-en"], "--corpus FILE"),
        (["--languages", "german", *LINES], "two language codes"),
        (["--languages", "de-en", *LINES[:2]], "one --target for each"),
        (["--languages", "de-en", "--corpus", "lost.tmx"], "no file lost.tmx"),
        (["--languages", "de-en", *LINES[:3], "short"], "unequal length"),
        (["--languages", "de-en", "--source", "short", "--target", "short"], "hold 1 distinct"),
        (["--languages", "de-en", *LINES, "--size", "smal"], "Did you mean `small`"),
        (["--languages", "de-en", *LINES, "--option", "colums=1"], "Did you mean `columns`"),
        (["--languages", "de-en", *LINES, "--option", "columns={de"], "Cannot read --option"),
        (["--config", "post-smal"], "Did you mean `post-small`"),
        (["--config", "demo", *LINES], "Give it alone"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(options, message):
    write_lines("short", ["Hallo"] * 30)
    with pytest.raises(NamesakeError, match=message):
        init("mine", *options)
    assert not Path("mine").exists()


def test_a_file_that_needs_options_says_how_to_give_them(corpus):
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("all.tsv", "".join(f"{en}\t{no}\n" for no, en in read_parallel(*corpus[:2])))
    given = ["--languages", "no-en", "--corpus", "export.zip"]
    for option in ("member=all.tsv", "columns={no: 2, en: 1}"):
        with pytest.raises(NamesakeError, match=f"`{option.partition('=')[0]}.* --option KEY=VALUE"):
            init(".", *given)
        given += ["--option", option]
    corpus = {"file": {"path": "export.zip", "member": "all.tsv"}, "columns": {"no": 2, "en": 1}}
    assert init(".", *given)["corpora"] == {"export": corpus}


def test_the_subwords_have_room_for_thousands_of_characters(tmp_path):
    chance = random.Random(1)
    lines = ("".join(chr(0x4E00 + chance.randrange(3400)) for _ in range(12)) for _ in range(600))
    write_lines("corpus.zh", lines)
    config = init("mine", "--languages", "zh-en", "--source", "corpus.zh", "--target", "corpus.en")
    texts = [(language, Path(f"corpus.{language}")) for language in ("zh", "en")]
    learn_subwords(texts, tmp_path, Subwords(type="sentencepiece", size=config["subwords"]["size"]), masks=[])
    assert config["subwords"]["size"] > 3000


def test_more_text_gets_a_larger_model_and_more_updates():
    least = {"experiment": "a", "languages": {"source": "de", "target": "en"}, "systems": {"baseline": None}}
    least["corpora"] = {"a": {"file": "a.tmx"}}
    amounts = [sizing.Amount(pairs, 15 * pairs, 100) for pairs in (20, 30_000, 1_000_000, 30_000_000)]
    sized = [load_experiment(least | sizing.settings(sizing.SIZES[sizing.size_for(a)], a)) for a in amounts]
    assert [experiment.model.width for experiment in sized] == [64, 128, 256, 512]
    assert [experiment.training.updates for experiment in sized] == [400, 5600, 93_800, 200_000]
    assert [experiment.held_out.test for experiment in sized] == [1, 1500, 1500, 1500]


@pytest.mark.parametrize("options", [[], ["--no-tagger"]])
def test_a_pretrained_model_is_recommended_and_then_fine_tuned_beside_itself(options, caplog):
    init("new", "--languages", "de-en", *LINES)
    assert "--pretrained MODEL, such as Helsinki-NLP/opus-mt-de-en" in caplog.text
    caplog.clear()
    Path("start").mkdir()
    Path("start/config.json").write_text('{"model_type": "marian"}')
    plan = plan_in("mine", init("mine", "--languages", "de-en", *LINES, "--pretrained", "start", *options))
    assert "--pretrained" not in caplog.text
    assert (list(plan.pretrained), list(plan.fine_tuned)) == (["baseline"], ["guarded"])
    guarded = plan.fine_tuned["guarded"]
    assert guarded.pretrained == str(Path("start").resolve())
    assert guarded.decoding.guarantee and guarded.training.learning_rate is None
