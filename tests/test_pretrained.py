import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

import pytest
import torch
from crowded import crowded_lines
from safetensors.torch import load_file
from tiny_pretrained import FAMILIES, WORDS, generate, tiny_model, with_tiny_weights
from toy import write_corpus
from workflow import planned, scores, snakemake

from namesake import NamesakeError, Translator
from namesake.backends.pretrained import conversion
from namesake.backends.pretrained.cache import converted
from namesake.backends.pretrained.description import Description
from namesake.backends.pretrained.framing import frame_of
from namesake.backends.pretrained.hub import find_checkpoint
from namesake.backends.pretrained.model_info import ModelInfo
from namesake.backends.pretrained.network import LENGTH_LIMIT, Hypothesis
from namesake.backends.pretrained.placing import place_masks
from namesake.backends.pretrained.showing import Shown
from namesake.config.corpus import Languages
from namesake.find.full import FullPatterns
from namesake.protect.interface import Sentence
from namesake.protect.masks import mark
from namesake.protect.restore import Mask
from namesake.text.files import read_json, write_json, write_records


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("NAMESAKE_CACHE", str(folder))
        patch.setenv("OMP_NUM_THREADS", "1")
        yield folder / "pretrained"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    return lambda family: root / family if (root / family).exists() else tiny_model(root / family, family)


def limit(tokens):
    return LENGTH_LIMIT[0] * tokens + LENGTH_LIMIT[1]


@pytest.mark.parametrize("family", FAMILIES)
def test_without_the_guarantee_each_family_writes_what_transformers_writes(models, family):
    chance = random.Random(2)
    lines = [" ".join(chance.choices([*WORDS, "5", "%s", "詳"], k=length)) for length in range(1, 7)]
    translator = Translator.load(
        models(family), languages="de-en", guarantee=False, beam=1, precision="float32"
    )
    expected = list(generate(models(family), family, lines, limit))
    assert [" ".join(text.split()) for text in translator.translate(lines)] == expected
    assert len(set(expected)) > 3


@pytest.mark.parametrize("family", FAMILIES)
def test_a_random_network_of_each_family_keeps_crowded_lines_intact(models, family):
    lines = crowded_lines(11, seed=FAMILIES.index(family), most_spans=10)
    translator = Translator.load(models(family), languages="de-en", beam=2)
    for line, translation in zip(lines, translator.translate(lines), strict=True):
        assert translator.checker.check(line, translation).intact
        # The same again, without trusting the checker.
        ordered, copied = r"%s|%d|%5\.2f|\{\}", r"</?[abip]\b|%1\$s|\{\w+\}|\w+@\w+\.\w+|://\w+"
        assert re.findall(ordered, translation) == re.findall(ordered, line)
        assert Counter(re.findall(copied, translation)) == Counter(re.findall(copied, line))


@pytest.mark.skipif(
    "NAMESAKE_MARIAN" not in os.environ, reason="NAMESAKE_MARIAN names no folder of Marian models"
)
def test_real_marian_tokenisers_agree_with_transformers_and_harm_no_span(tmp_path):
    """Each subfolder, named after its languages, has a real config and tokenizer. The weights are random."""
    lines = ["Écrivez à a@b.org #aide pour {n} fois 5 € à Straße, Peña et 3 m².", "你好，请打开 %s 文件。"]
    real = sorted(Path(os.environ["NAMESAKE_MARIAN"]).iterdir())
    assert real
    for source in real:
        folder = with_tiny_weights(shutil.copytree(source, tmp_path / source.name))
        bare = Translator.load(folder, languages=source.name, guarantee=False, beam=1, precision="float32")
        assert [" ".join(one.split()) for one in bare.translate(lines)] == list(
            generate(folder, "marian-real", lines, limit)
        )
        first, second = Translator.load(folder, languages=source.name, beam=1).translate(lines)
        assert all(text in first for text in ("a@b.org", "#aide", "{n}", "€", "m²")) and "%s" in second


def copy_of(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "model")


def edit_json(path, **changes):
    write_json(path, read_json(path) | changes)


@pytest.fixture
def watched(models, monkeypatch):
    """Translate with a model whose answers are given, and say what it was shown."""

    def translate(lines, answers, **options):
        translator = Translator.load(models("t5"), languages="de-en", **options)
        network, shown = translator.backend.network, []

        def search(texts, _):
            shown.extend(texts)
            beams = [answers.get(text, [text]) for text in texts]
            return [[Hypothesis(network.tokeniser.split_target(one), True) for one in beam] for beam in beams]

        monkeypatch.setattr(network, "search", search)
        return translator.translate(lines), shown

    return translate


def test_the_model_sees_plain_numbers_and_nothing_that_its_tokeniser_would_harm(watched):
    line = "Datei {name} hat 5 Seiten in Łódź und <b>3 m²</b>"
    translations, shown = watched([line], {})
    assert shown == ["Datei X1 hat 5 Seiten in X2 und X3 X4 X5"] and translations == [line]


@pytest.mark.parametrize(("localise", "wanted"), [(True, "6.7"), (False, "6,7")])
@pytest.mark.parametrize("written", ["6,7", "6.7"])
def test_a_visible_number_gets_the_separators_that_the_user_chose(watched, localise, wanted, written):
    answers = {"Datei hat 6,7 Seiten": [f"file has {written}"]}
    assert watched(["Datei hat 6,7 Seiten"], answers, localise_numbers=localise)[0] == [f"file has {wanted}"]


def test_an_answer_in_a_third_language_is_passed_over_or_else_reported(watched):
    french = "vous pouvez ouvrir une page"
    assert watched(["Seite hat Dateien"], {"Seite hat Dateien": [french, "page has files"]})[0] == [
        "page has files"
    ]
    with pytest.warns(UserWarning, match="is not translated"):
        assert watched(["Seite hat Dateien"], {"Seite hat Dateien": [french]})[0] == ["Seite hat Dateien"]


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("%d Seiten", "X1-Datei", "%d Datei"),
        ("{count} Seiten", "X1-Datei", "{count} Datei"),
        ("%d Seiten", "X1-Datei-Seite", "%d-Datei-Seite"),
        ("{account} Seiten", "X1-Datei", "{account}-Datei"),
    ],
)
def test_a_count_is_not_joined_to_its_noun(watched, source, answer, expected):
    assert watched([source], {"X1 Seiten": [answer]})[0] == [expected]


def test_a_number_that_the_model_changes_is_masked_and_only_its_sentence_is_translated_again(watched):
    answers = {"Datei hat 5 Seiten.": ["file has 6."], "Datei hat X1 Seiten.": ["file has X1."]}
    translations, shown = watched(["Datei hat 5 Seiten. Seite hat 8 Dateien."], answers)
    assert translations == ["file has 5. Seite hat 8 Dateien."]
    assert shown == ["Datei hat 5 Seiten.", "Seite hat 8 Dateien.", "Datei hat X1 Seiten."]


def test_other_numbers_stay_visible_and_a_mask_that_the_source_lacks_is_dropped(watched):
    answers = {"Datei 5 hat 8": ["file has 8"], "Datei X1 hat 8": ["file X1 has 8"], "Datei": ["file X2"]}
    assert watched(["Datei 5 hat 8", "Datei"], answers)[0] == ["file 5 has 8", "file"]


def test_a_sentence_that_ends_in_a_span_is_translated_by_itself(watched):
    assert watched(["Datei in %s. Seite hat 3000. Datei wurde."], {})[1][:2] == [
        "Datei in X1.",
        "Seite hat 3000.",
    ]


def test_the_best_of_the_beam_that_keeps_the_masks_is_taken(watched):
    answers = {"X1 und X2": ["X1 and", "X2 and X1", "X1 and X2 X3", "X1 and X2", "X1 X2"]}
    assert watched(["%s und %d"], answers) == (["%s and %d"], ["X1 und X2"])


def test_a_term_may_be_inflected_and_else_is_put_in_as_written(watched, tmp_path):
    (tmp_path / "terms.tsv").write_text("Datei\tfile\n", encoding="utf-8")
    answers = {
        "Datei hat": ["files has"],
        "Datei und": ["size and"],
        "file und": ["files and"],
        "Datei wurde": ["size was"],
        "file wurde": ["size was"],
        "X1 wurde": ["X1 was"],
    }
    translations, _ = watched(
        ["Datei hat", "Datei und", "Datei wurde"], answers, glossary=tmp_path / "terms.tsv"
    )
    assert translations == ["files has", "files and", "File was"]


def test_tags_that_the_model_leaves_empty_are_placed_in_its_translation_of_the_bare_text(watched):
    answers = {
        "Datei X1 wurde X2 gelöscht": ["file was X1 X2 deleted"],
        "Datei wurde gelöscht": ["size has deleted"],
    }
    (translation,), _ = watched(["Datei <b>wurde</b> gelöscht"], answers)
    assert re.search(r"<b>\w.*</b>", translation) and re.sub("</?b>", "", translation) == "size has deleted"


def placed(line, answer, wanted):
    """With scores that grow with the likeness to the `wanted` answer."""
    spans = FullPatterns(None, "en").find(line)
    source = mark(line, spans, ["TERM"] * len(spans))
    sentence = Sentence(0, len(line), source, [Mask(span, "TERM", "") for span in spans], [], line)
    shown = Shown.of(sentence, "X#", {})

    def likeness(outputs):
        return [SequenceMatcher(None, shown.spelt(one).split(), wanted.split()).ratio() for one in outputs]

    return shown.spelt(place_masks(sentence, shown.without_remains(shown.read(answer)), likeness))


@pytest.mark.parametrize(
    ("line", "answer", "wanted", "result"),
    [
        ("Delete {a} now", "Jetzt bitte löschen", "Jetzt X1 bitte löschen", None),
        ("Delete {a} now", "Jetzt X löschen", "Jetzt X1 löschen", None),
        ("Click <b>here</b> now", "Jetzt hier klicken", "Jetzt X1 hier X2 klicken", None),
        ("Click <b>here</b> now", "Jetzt hier X1 X2 klicken", "Jetzt X1 hier X2 klicken", None),
        ("{a} of {b}", "X2 von allen X2", "X2 von X1 allen", None),
        # The model may not have its way: specifiers keep their order.
        ("%s of %d items", "von X2 Dingen", "von X2 X1 Dingen", "X1 von X2 Dingen"),
    ],
)
def test_a_lost_mask_goes_where_the_scores_say(line, answer, wanted, result):
    assert placed(line, answer, wanted) == (result or wanted)


@pytest.mark.parametrize(
    ("family", "tokens", "language", "wanted"),
    [
        ("nllb", "eng_Latn zho_Hant zho_Hans", "zh", "zho_Hans"),
        ("nllb", "eng_Latn zho_Hans zho_Hant", "zh-TW", "zho_Hant"),
        ("nllb", "eng_Latn ary_Arab arb_Arab", "ar", "arb_Arab"),
        ("nllb", "eng_Latn nno_Latn nob_Latn", "no", "nob_Latn"),
        ("m2m100", "__en__ __pt__", "pt-BR", "__pt__"),
        ("mbart50", "en_XX ja_XX", "ja", "ja_XX"),
        ("marian", ">>cmn<< >>cmn_Hans<< >>cmn_Hant<<", "zh-TW", ">>cmn_Hant<<"),
        ("marian", ">>pt<< >>pt_BR<<", "pt-BR", ">>pt_BR<<"),
        ("t5", "<2en> <2sr> <2sr_Latn>", "sr", "<2sr>"),
    ],
)
def test_language_tokens_follow_from_the_languages(family, tokens, language, wanted):
    info = ModelInfo.model_construct(
        family=family, language_tokens=tokens.split(), languages=[None, None], end=""
    )
    frame = frame_of(info, Languages(source="en", target=language))
    assert wanted in (*frame.target, *frame.before, frame.prefix)


@pytest.mark.parametrize(
    ("family", "languages", "message"),
    [
        ("marian-separate", "en-de", "translates de-en, not en-de"),
        ("marian", "de-ja", "does not know the language ja. It has eng, fra"),
        ("mbart", "de-sv", "does not know the language sv"),
        ("t5", None, "--languages en-de"),
    ],
)
def test_a_pair_that_the_model_does_not_translate_is_refused(models, family, languages, message):
    with pytest.raises(NamesakeError, match=message):
        Translator.load(models(family), languages=languages)


def test_t5_is_held_to_its_tasks_unless_a_prefix_is_given(models, tmp_path):
    folder = copy_of(models("t5"), tmp_path)
    edit_json(
        folder / "config.json", task_specific_params={"translation_en_to_de": {"prefix": "to German: "}}
    )
    with pytest.raises(NamesakeError, match="translates en-de, not de-en"):
        Translator.load(folder, languages="de-en")
    given = Translator.load(folder, languages="de-en", prefix="translate German to English:")
    assert given.translate(["Datei"]) == Translator.load(models("t5"), languages="de-en").translate(["Datei"])


def test_a_model_is_converted_once_and_again_when_it_changes(models, tmp_path, monkeypatch):
    folder, calls, convert = copy_of(models("t5"), tmp_path), [], conversion.convert

    def counted(source, output, weights):
        calls.append(source)
        convert(source, output, weights)
        if len(calls) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(conversion, "convert", counted)
    ask = partial(converted, find_checkpoint(folder), "float32")
    with pytest.raises(KeyboardInterrupt):
        ask()
    with ThreadPoolExecutor(3) as pool:
        (first,) = set(pool.map(lambda _: ask(), range(3)))
    assert len(calls) == 2
    # As a killed job leaves it.
    shutil.copytree(first, first.parent / "unfinished")
    edit_json(folder / "config.json", dropout_rate=0.25)
    assert [ask()] == list(first.parent.iterdir()) != [first]


def test_a_converted_model_runs_without_torch_or_transformers(models):
    Translator.load(models("t5"), languages="de-en")
    code = (
        "import sys, namesake.cli; from namesake import Translator;"
        "Translator.load(sys.argv[1], languages='de-en').translate(['Datei %s. Seite 5.']);"
        "sys.exit(bool({'torch', 'transformers'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code, models("t5")], check=True)


def test_old_weights_load_but_no_code_from_the_folder_runs(models, tmp_path):
    folder, trace = copy_of(models("t5"), tmp_path), tmp_path / "ran"
    weights = load_file(folder / "model.safetensors")
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w')")
    edit_json(
        folder / "config.json", auto_map={"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    )
    translations = [
        Translator.load(one, languages="de-en").translate(["Datei"]) for one in (folder, models("t5"))
    ]
    assert translations[0] == translations[1]

    class Touches:
        def __reduce__(self):
            return trace.touch, ()

    torch.save(weights | {"more": Touches()}, folder / "pytorch_model.bin")
    with pytest.raises(NamesakeError, match="Cannot load the model"):
        Translator.load(folder, languages="de-en")
    assert not trace.exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "has no config.json"),
        (lambda folder: edit_json(folder / "config.json", model_type="llama"), "of the type 'llama'"),
        (lambda folder: edit_json(folder / "config.json", num_layers=3), "has no weights for"),
        (lambda folder: (folder / "model.safetensors").write_text("version https://git-lfs"), "Cannot load"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "Cannot load"),
    ],
)
def test_a_broken_folder_gives_one_message(models, tmp_path, damage, message):
    damage(folder := copy_of(models("t5"), tmp_path))
    with pytest.raises(NamesakeError, match=message):
        Translator.load(folder, languages="de-en")


def test_languages_alone_take_the_opus_model_and_say_which(models, tmp_path, monkeypatch, capsys):
    """The Hub's cache is filled as its client fills it, and the client is told that it is offline."""
    commit, home = "5" * 40, tmp_path / "models--Helsinki-NLP--opus-mt-de-en"
    shutil.copytree(models("marian-separate"), home / "snapshots" / commit)
    (home / "snapshots" / commit / "README.md").write_text("---\nlicense: cc-by-4.0\n---\n")
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    name = f"Helsinki-NLP/opus-mt-de-en@{commit}"
    assert Translator.load(languages="de_AT-en").backend.checkpoint == find_checkpoint(name)
    assert f"{name} (licence: cc-by-4.0)" in capsys.readouterr().err
    with pytest.raises(NamesakeError, match="Cannot get Helsinki-NLP/opus-mt-de-fr or "):
        Translator.load(languages="de-fr")


def test_a_folder_with_a_description_is_a_model_folder(models, tmp_path):
    folder = copy_of(models("t5"), tmp_path)
    languages = Languages(source="de", target="en")
    Description(languages=languages, spellings=["[#]"], always_masked=["NUMBER"], hint=" (#)").save(folder)
    write_records(folder / "entity_table.jsonl", [("Seite", "size")])
    translator, shown = Translator.load(folder), []
    search = translator.backend.network.search
    translator.backend.network.search = lambda texts, how: shown.extend(texts) or search(texts, how)
    assert "5" in translator.translate(["Seite 5 hat"])[0] and shown[0] == "Seite (size) [1] hat"
    with pytest.raises(NamesakeError, match="translates de-en, not en-de"):
        Translator.load(folder, languages="en-de")


def test_in_an_experiment_it_is_fetched_early_and_decodes_as_an_ordinary_job(models, tmp_path):
    source, target = write_corpus(tmp_path, ("de", "en"))
    model = str(models("marian-separate"))
    config = {
        "experiment": "tiny",
        "languages": {"source": "de", "target": "en"},
        "corpora": {"toy": {"source": str(source), "target": str(target)}},
        "held_out": {"valid": 5, "test": 12},
        "decoding": {"beam": 1},
        "systems": {"bare": {"pretrained": model}, "protected": {"pretrained": model, "masks": {}}},
    }
    assert planned(tmp_path, config, "prefetch")["pin"] == 2
    snakemake(tmp_path, config, own_cache=False)
    results = tmp_path / "results" / "tiny"
    found = scores(results)
    assert found["bare", "test", "intact"] < found["protected", "test", "intact"] == 100
    assert read_json(results / "provenance.json")["pretrained"] == dict.fromkeys(
        config["systems"], "marian-separate"
    )
    assert Translator.load(results / "models" / "protected").decoding.guarantee
