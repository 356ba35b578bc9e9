"""A made-up corpus that a tiny model can learn, and model folders built from it."""

import random
from dataclasses import asdict

import torch
from safetensors.torch import save_file

from namesake.config.corpus import Languages
from namesake.config.experiment import Subwords
from namesake.config.parts import Treatment
from namesake.config.system import Decoding
from namesake.network.subwords.encoder import learn_subwords
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.network.transformer import Architecture, Transformer
from namesake.protect.masking import mask_line
from namesake.protect.masks import reserved_masks
from namesake.text.files import write_json, write_lines, write_records
from namesake.training.export import export

THINGS = [
    ("Datei", "file", "ファイル"),
    ("Ordner", "folder", "フォルダー"),
    ("Bericht", "report", "報告"),
    ("Nachricht", "message", "伝言"),
    ("Konto", "account", "口座"),
    ("Rechnung", "invoice", "請求書"),
    ("Seite", "page", "ページ"),
    ("Liste", "list", "一覧"),
]
DEEDS = [
    ("gelöscht", "deleted", "削除"),
    ("gespeichert", "saved", "保存"),
    ("gesendet", "sent", "送信"),
    ("geprüft", "checked", "確認"),
    ("geändert", "changed", "変更"),
]
NAMES = ["Maria Jensen", "Peter Novak", "Helen Okafor", "David Rossi"]
CITIES = ["Berlin", "Lisbon", "Oslo"]
SHAPES = [
    ("{thing} {n} wurde {deed}.", "The {thing} {n} was {deed}.", "{thing}{n}を{deed}しました。"),
    ("%s hat %d Mal {thing} {deed}.", "%s {deed} the {thing} %d times.", "%sが{thing}を%d回{deed}しました。"),
    (
        "{name} hat {thing} {n} {deed}.",
        "{name} {deed} the {thing} {n}.",
        "{name}が{thing}{n}を{deed}しました。",
    ),
    ("<b>{thing}</b> in {city} {deed}", "<b>{thing}</b> {deed} in {city}", "{city}で<b>{thing}</b>を{deed}"),
    ("{thing} {deed}, siehe {url}", "{thing} {deed}, see {url}", "{thing}を{deed}、{url}を参照"),
    ("{n} von {m}: {thing} {deed}", "{n} of {m}: {thing} {deed}", "{m}件中{n}件：{thing}を{deed}"),
]
COLUMNS = {"de": 0, "en": 1, "ja": 2}


def write_corpus(folder, languages=("de", "en"), size=600, seed=1):
    chance = random.Random(seed)
    sides = {language: [] for language in languages}
    for _ in range(size):
        shape, thing, deed = chance.choice(SHAPES), chance.choice(THINGS), chance.choice(DEEDS)
        values = {
            "n": chance.randrange(1, 999),
            "m": chance.randrange(1, 999),
            "name": chance.choice(NAMES),
            "city": chance.choice(CITIES),
            "url": f"https://example.org/{chance.randrange(99)}",
        }
        for language, lines in sides.items():
            column = COLUMNS[language]
            lines.append(shape[column].format(thing=thing[column], deed=deed[column], **values))
    paths = [folder / f"corpus.{language}" for language in languages]
    for path, lines in zip(paths, sides.values(), strict=True):
        write_lines(path, lines)
    return paths


def learn_toy_subwords(folder, splitter="sentencepiece", more=""):
    texts = list(zip(("de", "en"), write_corpus(folder), strict=True))
    # Pieces from which a model can spell spans of its own.
    for _, path in texts:
        with path.open("a", encoding="utf-8") as stream:
            stream.write(f"www.a.org me@b.com {{0}} &amp; 😆 v1.2.3 10:30 <i>{more}\n" * 30)
    learn_subwords(texts, folder / "subwords", Subwords(type=splitter, size=200), masks=reserved_masks(3))
    return folder / "subwords"


def masked(translator, line):
    """The line as the first attempt shows it to the model."""
    backend = translator.backend
    finder = backend.finder({}, [])
    return mask_line(line, finder, backend, backend.attempts(finder.patterns)[0].masking)


def source_ids(translator, line):
    return [
        token for one in masked(translator, line).sentences for token in translator.backend.encode(one).ids
    ]


def untrained_model(
    folder, subwords, *, masked=True, indices=0, guarantee=True, seed=0, favour=(), hints=None, width=16
):
    """Random weights, stirred so that the output depends on the input. `favour` lists pieces and masks.

    With a table of `hints`, it has a pointer too.
    """
    torch.manual_seed(seed)
    vocabulary = Vocabulary.load(subwords)
    architecture = Architecture(
        len(vocabulary), 1, 1, width=width, heads=2, feed_forward=32, pointer=bool(hints)
    )
    model = Transformer(architecture)
    with torch.no_grad():
        for layer in model.decoder:
            layer.source_attention.output.weight.mul_(8)
            layer.contract.weight.mul_(8)
        for token, spelling in enumerate(vocabulary.spellings):
            if spelling.strip() in favour:
                model.embedding.weight[token, 0] = 2.0
            elif token in vocabulary.mask_ids and vocabulary.mask_name(token) in favour:
                model.embedding.weight[token, 0] = 4.0
        model.decoder_norm.bias[0] = 4.0 if favour else 0.0
    folder.mkdir(exist_ok=True)
    save_file(model.state_dict(), folder / "weights")
    metadata = {
        "tags": [],
        "beta": 0.0,
        "mask_counts": dict.fromkeys(vocabulary.masks, 1),
        "length_ratio": 1.0,
    }
    write_json(folder / "metadata", metadata | {"architecture": asdict(architecture), "max_length": 128})
    write_records(folder / "table", (hints or {}).items())
    export(
        folder / "model",
        {"weights": folder / "weights", "metadata": folder / "metadata", "subwords": subwords}
        | ({"entity_table": folder / "table"} if hints else {}),
        languages=Languages(source="de", target="en"),
        treatment=Treatment(masked=masked, indices=indices, hints=bool(hints)),
        decoding=Decoding(beam=2, guarantee=guarantee),
    )
    return folder / "model"
