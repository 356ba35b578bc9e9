"""Fine-tuning tiny Hugging Face networks. The launcher runs this file as the program of its processes."""

import signal
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import save_file
from tiny_pretrained import FAMILIES, LANGUAGES, PREFIXES, tiny_model

from namesake import NamesakeError, Translator
from namesake.backends.hints import without_hints
from namesake.backends.pretrained.description import Description
from namesake.backends.spelling import read_masks
from namesake.config.corpus import Languages
from namesake.config.parts import Start, Treatment
from namesake.config.system import Decoding
from namesake.find.finder import Finder
from namesake.network.loss import Objective
from namesake.pipeline.pretrained import pin_start
from namesake.prepare.arrays import align_tags
from namesake.prepare.spelling import HINT, StartingModel, spell_corpus, spelt_pair
from namesake.prepare.treatments import Sources, Treater
from namesake.text.files import write_lines, write_records
from namesake.text.spans import MARK, Marked, Span
from namesake.training.batches import Dataset
from namesake.training.export import export_fine_tuned
from namesake.training.launcher import launch, work_in_world
from namesake.training.learner import Learner, validate
from namesake.training.pretrained import PretrainedArchitecture
from namesake.training.recipe import Recipe, Run
from namesake.training.trainer import train
from namesake.training.world import World

DE_EN = Languages(source="de", target="en")
PAIRS = [
    ("Datei wurde gelöscht", "file was deleted"),
    ("Seite hat Größe 5", "size 5"),
    ("Datei in Seite und Größe", "file in Seite"),
    ("Größe", "size"),
]
RECIPE = Recipe(8, 90, optimiser="adam", warmup=2, validate_every=3, average=2, precision="float32")
WITH_TAGS = Objective(0.1, alpha=0.5, beta=0.5, gamma=1.0)
ALONE = World(torch.device("cpu"))
IN_PROCESSES = ("t5", "marian", "m2m100")


@pytest.fixture(scope="module")
def starts(tmp_path_factory):
    """For each family, a starting model's folder, with the pairs beside it."""
    root = tmp_path_factory.mktemp("starts")

    @cache
    def start(family):
        model, folder = tiny_model(root / f"{family}-model", family), root / family
        if family in ("marian", "mbart"):  # Real ones have a bias.
            network = transformers.AutoModelForSeq2SeqLM.from_pretrained(model)
            network.final_logits_bias.normal_()
            network.save_pretrained(model)
        folder.mkdir()
        pin_start(folder, {"model": str(model), "languages": DE_EN.model_dump()})
        encode(folder, [record(*pair) for pair in PAIRS], folder)
        return folder

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NAMESAKE_CACHE", str(root / "cache"))
        patch.setenv("OMP_NUM_THREADS", "1")
        yield start


def record(source, target):
    """With `Seite` for a name."""
    sides = {"source": source, "target": target}
    names = {
        f"{side}_entities": [Span(at, at + 5, "PERSON")] if (at := line.find("Seite")) >= 0 else []
        for side, line in sides.items()
    }
    return {side: Marked(line) for side, line in sides.items()} | names | {"factors": []}


def encode(start, records, folder):
    write_records(folder / "treated", records)
    spell_corpus(folder / "treated", start, None, folder / "ids")
    align_tags(folder / "ids", [], folder / "pairs")
    return Dataset.load(folder / "pairs")


def fine_tuned(start, dropout=0.0, recipe=RECIPE, run=None, world=ALONE):
    pairs = Dataset.load(start / "pairs")
    architecture = PretrainedArchitecture.of(StartingModel(start), dropout, len(pairs.tags), len(pairs.tags))
    model, history = train(architecture, WITH_TAGS, recipe, pairs, pairs, run, world=world)
    return {key: weight.detach() for key, weight in model.named_parameters()}, history


def loss_by_transformers(folder, family):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if family in LANGUAGES:
        tokenizer.src_lang, tokenizer.tgt_lang = LANGUAGES[family]
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    losses = []
    for source, target in PAIRS:
        batch = tokenizer(PREFIXES.get(family, "") + source, text_target=target, return_tensors="pt")
        labels = batch["labels"][0]
        own = torch.nn.functional.cross_entropy(network(**batch).logits[0], labels, reduction="none")
        losses += own.tolist()[: -1 if family == "mbart" else None]  # Its language token follows the end.
    return sum(losses) / len(losses)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_loss_is_that_of_transformers_before_and_after_training(starts, family, tmp_path):
    start = StartingModel(starts(family))
    before = validate(
        PretrainedArchitecture.of(start, 0.1).build(), Dataset.load(starts(family) / "pairs"), 99
    )
    assert before == pytest.approx(loss_by_transformers(start.model, family), rel=1e-4)
    weights, history = fine_tuned(starts(family))
    save_file(weights, tmp_path / "weights")
    files = {"weights": tmp_path / "weights", "subwords": starts(family)}
    export_fine_tuned(tmp_path / "model", files, Description(languages=DE_EN))
    assert (
        before
        > history.valid_loss
        == pytest.approx(loss_by_transformers(tmp_path / "model", family), rel=1e-4)
    )


@pytest.mark.parametrize("family", ["marian", "mbart"])
def test_the_moved_folder_writes_what_the_model_learnt(starts, family, tmp_path):
    recipe = replace(RECIPE, updates=70, batch_tokens=400, learning_rate=0.008, validate_every=70, average=1)
    save_file(fine_tuned(starts(family), recipe=recipe)[0], tmp_path / "weights")
    files = {"weights": tmp_path / "weights", "subwords": starts(family)}
    export_fine_tuned(tmp_path / "model", files, Description(languages=DE_EN, decoding=Decoding(beam=1)))
    translator = Translator.load((tmp_path / "model").rename(tmp_path / "moved"), precision="float32")
    assert translator.backend.checkpoint.folder == tmp_path / "moved"
    assert translator.translate([source for source, _ in PAIRS]) == [target for _, target in PAIRS]


@pytest.mark.parametrize("family", ["t5", "m2m100"])
def test_a_stopped_run_goes_on_to_the_same_weights(starts, family, tmp_path, monkeypatch, capsys):
    run, update = Run(device_tokens=40, checkpoint=str(tmp_path / "last.pt")), Learner.update

    def stopping(self, number, *rest):
        if number == 4:
            signal.raise_signal(signal.SIGTERM)
        return update(self, number, *rest)

    with monkeypatch.context() as patch, pytest.raises(NamesakeError, match="at update 4, and saved"):
        patch.setattr(Learner, "update", stopping)
        fine_tuned(starts(family), 0.2, run=run)
    weights, history = fine_tuned(starts(family), 0.2, run=run)
    assert "going on from the checkpoint at update 4" in capsys.readouterr().err
    expected, unbroken = fine_tuned(starts(family), 0.2, run=Run(device_tokens=40))
    torch.testing.assert_close(weights, expected, rtol=0, atol=0)
    assert history == unbroken != fine_tuned(starts(family), 0.0, run=Run(device_tokens=40))[1]


def losses_of(start, world):
    return [[one["train_loss"], one["valid_loss"]] for one in fine_tuned(start, world=world)[1].validations]


def test_two_processes_learn_what_one_does(starts, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    folders = list(map(starts, IN_PROCESSES))
    launch([__file__, str(tmp_path / "losses"), *map(str, folders)], 2)
    expected = [losses_of(folder, ALONE) for folder in folders]
    torch.testing.assert_close(torch.load(tmp_path / "losses"), expected, rtol=1e-3, atol=0)


def test_masks_are_spelt_so_that_the_back_end_reads_them_back(starts, tmp_path):
    texts = [tmp_path / "de", tmp_path / "en"]
    write_lines(texts[0], ["X1 hat {a}Datei in %s und 詳細 {b}"])
    write_lines(texts[1], ["{b} 詳細 in %s was {a}file X1"])
    treatment = Treatment(masked=True, mask_labels=["PLACEHOLDER"], start=Start(model="t5"))
    (treated,) = Treater(Sources(texts), treatment, Finder.of({}, []), DE_EN).records()
    source, target = spelt_pair(treated, StartingModel(starts("t5")).tokeniser, "X#")
    assert (source, target) == ("X1 hat X2 Datei in X3 und X4 X5", "X5 X4 in X3 was X2 file X1")
    shown = Marked("X1 " + MARK * 4, [Span(at, at + 1, "") for at in range(3, 7)])
    assert read_masks(target, shown, "X#").matches == [3, 2, 1, 0]


def test_a_readable_hint_follows_its_name_and_moves_the_masks_behind_it(starts):
    marked = {
        "source": Marked(f"in Wien{MARK}", [Span(7, 8, "a")]),
        "target": Marked(f"{MARK} in file", [Span(0, 1, "a")]),
    }
    source, _ = spelt_pair(
        marked | {"hints": [(2, "詳細"), (7, "file")]}, StartingModel(starts("t5")).tokeniser, "X#"
    )
    assert source == f"in Wien{HINT.replace('#', 'file')}X1"


def test_a_copied_hint_is_taken_out_of_the_translation():
    answer = "From Vienna (= Vienna) to Rome(=Rom) (by train)"
    assert without_hints(answer, HINT, "Von Wien nach Rom (per Zug)") == "From Vienna to Rome (by train)"
    assert without_hints("2 h (= 120 min)", HINT, "2 h (= 120 Min.)") == "2 h (= 120 min)"


@pytest.mark.parametrize("family", ["t5", "mbart", "nllb"])
def test_the_tags_lie_on_the_subwords_of_the_name(starts, family, tmp_path):
    hinted = record("Datei  in Seite und", "file in Seite") | {"hints": [(5, "file")]}
    pairs, start = encode(starts(family), [hinted], tmp_path), StartingModel(starts(family))
    for side, tokens in (
        ("source", start.source(f"Datei{HINT.replace('#', 'file')}  in Seite und")[1]),
        ("target", start.target("file in Seite")[1]),
    ):
        tagged = zip(tokens, pairs.arrays[f"{side}_tags"][:-1], strict=True)
        assert "".join(token for token, tag in tagged if tag).strip("▁") == "Seite"


def test_a_pair_that_cannot_be_learnt_is_left_out_and_counted(starts, tmp_path, capsys):
    hopeless = [record("Datei {a}", "file {a}"), record("Datei " * 600, "file")]
    assert len(encode(starts("t5"), [*hopeless, record("Datei {a}", "file")], tmp_path).longer_side) == 1
    assert "1 whose target it cannot spell and 1 that are too long" in capsys.readouterr().err
    with pytest.raises(NamesakeError, match="can learn from no pair"):
        encode(starts("t5"), hopeless, tmp_path)


def work(world):
    losses = [losses_of(Path(folder), world) for folder in sys.argv[2:]]
    if world.leads:
        torch.save(losses, sys.argv[1])


if __name__ == "__main__":
    work_in_world(work)
