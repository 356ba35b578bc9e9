"""Turn a fairseq Transformer, with its dictionaries and subword model, into a model folder."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save
from sentencepiece import SentencePieceProcessor

from namesake.backends import folder as layout
from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.imported_subwords import FIRST_SYMBOL, SYMBOLS_FILE, Symbols
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.config.system import Decoding
from namesake.errors import NamesakeError
from namesake.network.subwords.bpe import CODES_FILE
from namesake.network.subwords.unigram import MODEL_FILE
from namesake.progress import log
from namesake.runtime.processes import parse_answer, run_to_end
from namesake.text.files import read_lines, write_json, write_lines

LONGEST_SEGMENT = 256
# A checkpoint does not tell how long translations are. The search allows twice this.
LENGTH_RATIO = 1.5
# Of a dictionary's longer symbols. With its own subword model nearly all are.
LEAST_SHARE_KNOWN = 0.8
CODES_HEADER = "#version: 0.2"
DICTIONARY_ENTRY = re.compile(r"(.+?) -?\d+(?: #fairseq:overwrite)?")
MOSES_SYMBOLS = {"&apos;", "&quot;", "@-@"}


class Trained(NamedTuple):
    """What a user has of a fairseq model."""

    checkpoint: Path
    dictionaries: tuple[Path, Path]
    subword_model: Path
    sentencepiece: bool  # Or else the model is a file of BPE codes.
    moses: bool = False
    lowercase: bool = False


def import_model(trained: Trained, languages: Languages, folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise NamesakeError(f"{folder} exists already. Remove it, or give a new folder.")
    if not trained.checkpoint.is_file():
        raise NamesakeError(f"There is no file {trained.checkpoint}. Give one such as checkpoint_best.pt.")
    source, target = map(_read_dictionary, trained.dictionaries)
    if not trained.moses and (signs := MOSES_SYMBOLS.intersection(target)):
        log.warning(f"{trained.dictionaries[1]} holds {min(signs)}, as after Moses' tokeniser. See --moses.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as scratch:
        staged = Path(scratch, "model")
        _copy_subword_model(trained, source, staged / layout.SUBWORDS)
        symbols = Symbols(source, target, trained.moses, trained.lowercase)
        write_json(staged / layout.SUBWORDS / SYMBOLS_FILE, symbols._asdict())
        shape = _convert(trained.checkpoint, Path(scratch, "weights.npz"), staged / layout.WEIGHTS)
        sizes = shape["source_vocabulary"], shape["vocabulary"]
        for path, words, size in zip(trained.dictionaries, (source, target), sizes, strict=True):
            if FIRST_SYMBOL + len(words) != size:
                raise NamesakeError(
                    f"{path} has {len(words):,} entries, and {trained.checkpoint} was trained with "
                    f"{size - FIRST_SYMBOL:,}. Give its own dictionaries, and its languages in their order."
                )
        longest = min(LONGEST_SEGMENT, shape["positions"] - 1)
        manifest = layout.Manifest(
            format_version=layout.FORMAT_VERSION,
            backend="imported",
            languages=languages,
            treatment=Treatment(),
            decoding=Decoding(split_above=longest),
            tagger=None,
            parts=[],
            architecture=shape,
            beta=0.0,
            mask_counts={},
            length_ratio=LENGTH_RATIO,
            max_length=longest,
        )
        write_json(staged / layout.MANIFEST, manifest.model_dump())
        staged.replace(folder)


def _convert(checkpoint: Path, arrays: Path, weights: Path) -> dict[str, Any]:
    command, who = worker_command("convert.py", checkpoint, arrays), "conversion"
    log.info(f"Converting {checkpoint}")
    shape = parse_answer(who, run_to_end(who, command).splitlines()[-1])
    if "error" in shape:
        raise NamesakeError(f"Cannot import {checkpoint}: {shape['error']}. docs/models.md says what can be.")
    with np.load(arrays) as loaded:
        weights.write_bytes(save(dict(loaded)))
    return shape


def _read_dictionary(path: Path) -> list[str]:
    if not path.is_file():
        raise NamesakeError(
            f"There is no file {path}. Give fairseq-preprocess's folder as --data, or --dictionary."
        )
    symbols = []
    for number, line in enumerate(read_lines(path), 1):
        if entry := DICTIONARY_ENTRY.fullmatch(line.rstrip()):
            symbols.append(entry[1])
        elif line.strip():
            raise NamesakeError(
                f"{path}, line {number}: not a symbol and its count. Give the file that fairseq wrote."
            )
    return symbols


def _copy_subword_model(trained: Trained, symbols: list[str], folder: Path) -> None:
    path = trained.subword_model
    folder.mkdir(parents=True)
    if trained.sentencepiece:
        try:
            model = SentencePieceProcessor(model_proto=path.read_bytes())
        except RuntimeError:
            raise NamesakeError(
                f"{path} is not a sentencepiece model. Give the file that ends in .model."
            ) from None
        pieces = {model.id_to_piece(index) for index in range(len(model))}
        shutil.copyfile(path, folder / MODEL_FILE)
    else:
        header, merges = _read_codes(path)
        joined = ("".join(merge) for merge in merges)
        pieces = {piece for one in joined for piece in (one.removesuffix("</w>"), one + "@@")}
        write_lines(folder / CODES_FILE, [*header, *map(" ".join, merges)])
    longer = [one for one in symbols if len(one.removesuffix("@@")) > 1 and "madeupword" not in one]
    if sum(symbol in pieces for symbol in longer) < LEAST_SHARE_KNOWN * len(longer):
        raise NamesakeError(
            f"{path} cannot make the subwords of {trained.dictionaries[0]}. Give the model that the source "
            "side was split with."
        )


def _read_codes(path: Path) -> tuple[list[str], list[list[str]]]:
    """Of subword-nmt or of fastBPE, which has a count for each merge and no header."""
    header, merges = [], []
    for number, line in enumerate(read_lines(path), 1):
        fields = line.strip(" \t").split(" ")
        if number == 1 and line.startswith("#version"):
            header = [line.strip()]
        elif len(fields) == 2 or (len(fields) == 3 and fields[2].isdecimal()):
            header = header or [CODES_HEADER] * (len(fields) - 2)
            merges.append(fields[:2])
        elif line.strip():
            raise NamesakeError(
                f"{path}, line {number}: not a merge of two symbols. Give the file of BPE codes."
            )
    if not merges:
        raise NamesakeError(f"{path} has no merges. Give the file of BPE codes.")
    return header, merges
