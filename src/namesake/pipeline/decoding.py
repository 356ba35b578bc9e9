"""Decoding and demasking as steps of the workflow, with drafts in a file between them."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from pydantic import TypeAdapter

from namesake.backends.folder import read_manifest
from namesake.find.taggers.cache import Shard
from namesake.progress import log, track
from namesake.protect.demasking import Demasker
from namesake.protect.interface import Draft
from namesake.text.files import json_line, open_output, read_lines, write_lines

DRAFT = TypeAdapter(Draft)


def decode_file(model: str, shard: Shard, output: str, threads: int) -> None:
    # Imported here, so that demasking starts without torch.
    import torch

    from namesake.translator import Translator

    torch.set_num_threads(threads)
    translator = Translator.load(model, trust_command=True)
    drafts = track(translator.drafts(shard, str(shard.path), shard.start + 1), f"decode {shard.path}")
    write_lines(output, (DRAFT.dump_json(draft).decode() for draft in drafts))


def demask_file(model: str, drafts: Iterable[str], text: str, record: str) -> None:
    demasker = Demasker.load(Path(model), read_manifest(Path(model)))
    with open_output(text) as texts, open_output(record) as records:
        for number, line in enumerate(track(chain.from_iterable(map(read_lines, drafts)), "demask"), 1):
            translation = demasker.finish(DRAFT.validate_json(line))
            if translation.fell_back:
                log.info(f"{text}, line {number}: could not be kept intact, and is not translated.")
            texts.write(translation.text + "\n")
            records.write(json_line(translation.record()))
