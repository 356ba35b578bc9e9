"""Downloads from a loopback server that misbehaves as real ones do."""

import gzip
import hashlib
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from email.utils import formatdate

import pytest
from stand_ins import QuietHandler, serving

from namesake import NamesakeError
from namesake.config.corpus import File
from namesake.corpus import transfer
from namesake.corpus.download import obtain

BODY, OTHER = (random.Random(seed).randbytes(1000) for seed in (1, 2))


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    monkeypatch.setattr(transfer, "sleep", (seconds := []).append)
    return seconds


def reply(body=BODY, *, cut=None, status=200, ranges=True, if_range=True, **headers):
    """`cut` bytes are sent before the connection closes."""

    def send(handler):
        start, code, sent = 0, status, {key.replace("_", "-"): value for key, value in headers.items()}
        is_same = not if_range or handler.headers["If-Range"] in (None, *sent.values())
        if ranges and code == 200 and handler.headers["Range"] and is_same:
            start = int(handler.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            code = 206 if start < len(body) else 416
            sent["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        handler.send_response_only(code)
        for key, value in (sent | {"Content-Length": len(body[start:])}).items():
            handler.send_header(key, str(value))
        handler.end_headers()
        handler.wfile.write(body[start:][:cut])

    return send


@contextmanager
def site(*replies, **settings):
    """Gives the file, and the Range of each request for it."""
    waiting, ranges = list(replies), []

    class Scripted(QuietHandler):
        def do_GET(self):
            ranges.append(self.headers["Range"])
            waiting.pop(0)(self)

    with serving(".", Scripted) as address:
        yield File(url=f"{address}/corpus.gz", **settings), ranges


@pytest.mark.parametrize("headers", [{}, {"ETag": '"1"'}, {"ETag": 'W/"1"', "Last_Modified": formatdate(0)}])
def test_a_download_goes_on_from_its_last_byte_however_often_it_is_cut(tmp_path, headers):
    with site(*[reply(cut=150, **headers)] * 7) as (file, ranges):
        found = obtain(file, tmp_path)
    assert found.read_bytes() == BODY
    assert ranges == [None, *(f"bytes={start}-" for start in range(150, 1000, 150))]
    assert list(tmp_path.iterdir()) == [found]


@pytest.mark.parametrize(
    ("headers", "settings", "later", "expected"),
    [
        ({"ETag": '"1"'}, {}, BODY, ["bytes=400-"]),
        ({}, {"md5": hashlib.md5(BODY).hexdigest()}, BODY, ["bytes=400-"]),
        ({}, {"md5": hashlib.md5(OTHER).hexdigest()}, OTHER, ["bytes=400-", None]),
        ({}, {}, OTHER, [None]),
    ],
    ids=["validator", "checksum", "a part of another file", "no way to tell"],
)
def test_a_later_run_goes_on_only_from_a_part_of_the_same_file(tmp_path, headers, settings, later, expected):
    failing = [reply(cut=400, **headers), *[reply(status=503)] * 3]
    with site(*failing, *[reply(later, **headers)] * 2, **settings) as (file, ranges):
        with pytest.raises(NamesakeError, match="503"):
            obtain(file, tmp_path)
        assert obtain(file, tmp_path).read_bytes() == later
    assert ranges[4:] == expected


@pytest.mark.parametrize("server", [{}, {"ranges": False}, {"if_range": False}])
@pytest.mark.parametrize("body", [OTHER, OTHER[:100]], ids=["as long", "shorter"])
def test_parts_of_two_versions_are_never_joined(tmp_path, server, body):
    with site(reply(cut=400, ETag='"1"'), *[reply(body, ETag='"2"', **server)] * 2) as (file, _):
        assert obtain(file, tmp_path).read_bytes() == body


def test_a_server_that_always_cuts_at_the_same_place_is_given_up(tmp_path):
    with site(*[reply(cut=400, ranges=False)] * 4) as (file, _), pytest.raises(NamesakeError, match="Cannot"):
        obtain(file, tmp_path)


@pytest.mark.parametrize(
    "when", [{"Retry_After": 90}, {"Retry_After": formatdate(90), "Date": formatdate(0)}]
)
def test_the_pause_that_a_server_asks_for_is_kept(tmp_path, pauses, when):
    with site(reply(status=429, **when), reply()) as (file, _):
        assert obtain(file, tmp_path).read_bytes() == BODY
    assert pauses == [90]


def test_a_pause_of_hours_is_reported_and_not_slept(tmp_path):
    with (
        site(reply(status=503, Retry_After=7200)) as (file, _),
        pytest.raises(NamesakeError, match="120 min"),
    ):
        obtain(file, tmp_path)


def test_a_compressed_file_is_not_unpacked_on_its_way(tmp_path):
    packed = gzip.compress(BODY)
    with site(*[reply(packed, cut=600, Content_Encoding="gzip")] * 2) as (file, _):
        assert obtain(file, tmp_path).read_bytes() == packed


@pytest.mark.parametrize("status", [200, 202, 204])
def test_an_empty_reply_is_neither_cached_nor_taken_from_the_cache(tmp_path, status):
    with site(*[reply(b"", status=status)] * 4, reply()) as (file, _):
        with pytest.raises(NamesakeError, match="empty file"):
            obtain(file, tmp_path)
        assert not list(tmp_path.iterdir())
        (tmp_path / "corpus.gz").touch()
        assert obtain(file, tmp_path).read_bytes() == BODY


def test_runs_that_want_one_file_fetch_it_once(tmp_path):
    with site(*[reply(cut=100)] * 10) as (file, _), ThreadPoolExecutor(3) as runs:
        assert [path.read_bytes() for path in runs.map(obtain, [file] * 3, [tmp_path] * 3)] == [BODY] * 3
    assert len(list(tmp_path.iterdir())) == 1


COMMIT = "c" * 40


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A Hub with one tiny tagger, and a cache of our own. Gives the model's folder in that cache."""
    from huggingface_hub import constants
    from transformers import BertConfig, BertForTokenClassification

    model = tmp_path / "model"
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertForTokenClassification(BertConfig(vocab_size=7, **sizes)).save_pretrained(model)
    (model / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nOslo\nQuito\n")
    tags = {path.name: hashlib.sha1(path.read_bytes()).hexdigest() for path in model.iterdir()}
    tree = [{"type": "file", "path": n, "oid": tags[n], "size": (model / n).stat().st_size} for n in tags]

    class Hub(QuietHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            name, cut = path.rpartition("/")[2], 0 if self.command == "HEAD" else None
            if "/resolve/" in path and name in tags:
                send = reply((model / name).read_bytes(), cut=cut, ETag=tags[name], X_Repo_Commit=COMMIT)
            elif path.startswith("/api/") and name in ("tagger", "main", COMMIT):
                about = {"id": "our/tagger", "sha": COMMIT, "siblings": [{"rfilename": n} for n in tags]}
                send = reply(json.dumps(tree if "/tree/" in path else about).encode())
            else:
                send = reply(b"", status=404, X_Error_Code="EntryNotFound", X_Repo_Commit=COMMIT)
            send(self)

        do_HEAD = do_GET

    with serving(".", Hub) as address:
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        yield tmp_path / "cache/models--our--tagger/snapshots" / COMMIT


@pytest.mark.parametrize("fetched", [["config.json"], ["config.json", "model.safetensors"]])
@pytest.mark.parametrize("kind", ["transformers", "deeppavlov"])
def test_an_interrupted_download_of_a_tagger_is_completed(hub, fetched, kind):
    import torch
    from huggingface_hub import hf_hub_download

    from namesake.annotate.taggers import deeppavlov, transformers

    for name in fetched:
        hf_hub_download("our/tagger", name)
    if kind == "transformers":
        assert "Quito" in transformers._load("our/tagger", torch.float32)[0].get_vocab()
    else:
        assert deeppavlov._model_folder("our/tagger") == str(hub)
    assert {path.name for path in hub.iterdir()} == {"config.json", "model.safetensors", "vocab.txt"}
