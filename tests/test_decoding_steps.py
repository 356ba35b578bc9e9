import pytest
import torch

from namesake import NamesakeError, Translator
from namesake.backends import native
from namesake.pipeline.decoding import decode_shard, join_shards
from namesake.text.files import Shard, read_lines, write_lines

LINES = [f"Datei {number} wurde gelöscht." for number in range(5)]


@pytest.mark.parametrize("count", [2, 7])
def test_shards_give_the_translations_of_the_whole(tmp_path, guarded_model, count):
    write_lines(tmp_path / "source", LINES)
    shards = [tmp_path / f"shards{index}" for index in range(count)]
    for index, path in enumerate(shards):
        decode_shard(guarded_model, Shard(tmp_path / "source", index, count), path, threads=1)
    join_shards(shards, tmp_path / "text", tmp_path / "record")
    assert list(read_lines(tmp_path / "text")) == Translator.load(guarded_model).translate(LINES)


def test_a_batch_that_does_not_fit_is_halved(guarded_model, monkeypatch):
    translator, search = Translator.load(guarded_model), native.search
    expected = translator.translate(LINES)

    def cramped(steps, requests, *rest, **options):
        return torch.empty(1 << 50) if len(requests) > room else search(steps, requests, *rest, **options)

    monkeypatch.setattr(native, "search", cramped)
    room = 2
    assert translator.translate(LINES) == expected
    room = 0
    with pytest.raises(NamesakeError, match=r"decoding\.beam"):
        translator.translate(LINES)
