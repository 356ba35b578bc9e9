"""The `command` tagger, the cache and the environments: all that needs no conda."""

import os
import sys
from itertools import islice, repeat

import pytest
from pydantic import ValidationError

from namesake.annotate.taggers import load_tagger, settings_named, tagger_named
from namesake.annotate.taggers.cache import Shard, tag_shard
from namesake.annotate.taggers.fingerprint import fingerprint
from namesake.config.tagger import Tagger
from namesake.errors import NamesakeError
from namesake.text.files import read_lines, read_spans, write_lines
from namesake.text.spans import Span

# A user's tagger: a name is a run of capitalised words. It notes each of its starts.
CAPITALS = """
import json, re, sys
print("start", file=open(sys.argv[1], "a"), flush=True)
for line in sys.stdin:
    if line == "die\\n":
        sys.exit("out of memory")
    names = re.finditer(r"[A-Z][a-z]+( [A-Z][a-z]+)*", line)
    print(json.dumps([[*name.span(), "PER"] for name in names]), flush=True)
"""
ADA = [Span(4, 16, "PERSON")]
both_modes = pytest.mark.parametrize("keep_alive", [False, True])


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKE_CACHE", str(tmp_path / "cache"))

    def settings(code=CAPITALS, **more):
        (tmp_path / "tagger.py").write_text(code.replace("sys.argv[1]", repr(str(tmp_path / "starts"))))
        return Tagger(type="command", command=[sys.executable, "-S", str(tmp_path / "tagger.py")], **more)

    return settings


def starts(folder):
    return len(list(read_lines(folder / "starts")))


@both_modes
def test_empty_lines_and_odd_characters_keep_their_places(command, keep_alive):
    lines = ["", "ask Ada Lovelace", " \t", "😀\n\r\ud800Ada\x00Lovelace", "nobody"]
    assert list(load_tagger(command(keep_alive=keep_alive)).tag(lines)) == [[], ADA, [], ADA, []]


@pytest.mark.parametrize("gap", [" and ", ",", "," * 23])
def test_no_name_is_lost_or_cut_in_an_overlong_line(command, gap):
    tagger = load_tagger(command())
    tagger.longest_text = 80
    line = f"Ada Lovelace{gap}" * 50
    assert [span.text(line) for span in next(tagger.tag([line]))] == ["Ada Lovelace"] * 50


def test_an_endless_input_streams(command):
    assert list(islice(load_tagger(command()).tag(repeat("ask Ada Lovelace")), 2)) == [ADA, ADA]


def test_a_command_that_is_kept_alive_starts_again_only_after_it_died(command, tmp_path):
    tagger = load_tagger(command(keep_alive=True))
    assert [next(tagger.tag(["ask Ada Lovelace"])) for _ in range(3)] == [ADA] * 3
    assert starts(tmp_path) == 1
    with pytest.raises(NamesakeError, match=r"(?s)ended with status 1.*out of memory"):
        next(tagger.tag(["die"]))
    assert next(tagger.tag(["ask Ada Lovelace"])) == ADA
    assert starts(tmp_path) == 2


def test_objects_are_read_and_spans_are_trimmed_sorted_and_kept_apart(command):
    spans = '[{"start": 7, "end": 9, "label": "LOC"}, [0, 4, "ORG"], [1, 2, "X"], [6, 7, "X"]]'
    tagger = load_tagger(command(f"""print('{{"spans": {spans}}}')"""))
    assert next(tagger.tag(["IBM in NY"])) == [Span(0, 3, "ORGANIZATION"), Span(7, 9, "LOCATION")]


@both_modes
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('Loading...')", "not JSON: 'Loading...'"),
        ("import os; os.write(1, b'\\xff\\n')", "not JSON"),
        ("print('[[0, 99, \"PER\"]]')", "lie within the line"),
        ("print('[[0, 1]]')", r"list of \[start, end, label\]"),
        ("print('null')", r"list of \[start, end, label\]"),
        ("raise SystemExit('no model')", r"(?s)status 1.*no model"),
        ("pass", "read 1 lines and wrote 0|before it had answered"),
    ],
)
def test_a_faulty_command_is_explained(command, keep_alive, code, message):
    with pytest.raises(NamesakeError, match=message):
        next(load_tagger(command(code, keep_alive=keep_alive)).tag(["a line"]))


@both_modes
def test_no_shell_splits_a_command(keep_alive):
    tagger = load_tagger(Tagger(type="command", command=["echo []"], keep_alive=keep_alive))
    with pytest.raises(NamesakeError, match="one item of a list"):
        next(tagger.tag(["a line"]))


@pytest.mark.parametrize("count", [1, 3, 7])
def test_shards_join_to_the_whole(command, tmp_path, count):
    lines = ["ask Ada Lovelace", "", "Bob", "nobody", "Bob"]
    write_lines(tmp_path / "text", lines)
    joined = []
    for index in range(count):
        tag_shard(command(), Shard(tmp_path / "text", index, count), tmp_path / "spans")
        joined += read_spans(tmp_path / "spans")
    assert joined == list(load_tagger(command()).tag(lines))


def test_the_cache_answers_for_the_same_text_and_tagger_only(command, tmp_path):
    def tag(settings, name, line="ask Ada Lovelace"):
        write_lines(tmp_path / name, [line])
        tag_shard(settings, Shard(tmp_path / name), tmp_path / f"{name}.jsonl")
        return next(read_spans(tmp_path / f"{name}.jsonl")), starts(tmp_path)

    assert tag(command(), "first") == (ADA, 1)
    assert tag(command(shards=2, labels=["PERSON"]), "elsewhere") == (ADA, 1)
    assert tag(command(), "first", "nobody") == ([], 2)
    assert tag(command(CAPITALS.replace("PER", "LOC")), "first") == ([Span(4, 16, "LOCATION")], 3)


def test_a_cache_that_cannot_be_written_is_no_obstacle(command, tmp_path, capsys):
    write_lines(tmp_path / "text", ["ask Ada Lovelace"])
    (tmp_path / "cache").touch()
    tag_shard(command(), Shard(tmp_path / "text"), tmp_path / "spans")
    assert list(read_spans(tmp_path / "spans")) == [ADA]
    assert "NAMESAKE_CACHE" in capsys.readouterr().err


@pytest.mark.parametrize("size", [1, 2_000_000])
def test_a_changed_local_model_is_another_tagger(tmp_path, size):
    weights = tmp_path / "inner/weights"
    weights.parent.mkdir()
    users = [Tagger(type=kind, model=str(tmp_path)) for kind in ("transformers", "spacy")]
    users += [Tagger(type="deeppavlov", weights=str(tmp_path))]
    users += [
        Tagger(type="command", command=["java", path]) for path in (f"--m={weights}", f"a:{tmp_path}/*")
    ]
    weights.write_bytes(b"a" * size)
    os.utime(weights, (0, 0))
    before = list(map(fingerprint, users))
    assert before == list(map(fingerprint, users))
    weights.write_bytes(b"b" * size)
    assert all(old != fingerprint(user) for old, user in zip(before, users, strict=True))


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("transformers", "dslim/bert-base-NER"),
        ("someone/model", "someone/model"),
        ("spacy", "spacy:en_core_web_sm"),
        ("spacy:de_core_news_sm", "spacy:de_core_news_sm"),
        ("deeppavlov", "deeppavlov:ner_ontonotes_bert_mult"),
        ("command:/opt/bin/ner 'a b'", "command:ner a b"),
    ],
)
def test_names_and_signatures(name, signature):
    settings = settings_named(name)
    assert settings.signature == signature
    assert Tagger(**settings.model_dump()) == settings


def test_keys_must_suit_the_type():
    with pytest.raises(ValidationError, match="needs `command: "):
        Tagger(type="command")
    with pytest.raises(ValidationError, match="`weights` needs `type: deeppavlov`"):
        Tagger(type="spacy", weights="model")
    with pytest.raises(NamesakeError, match="command:PROGRAM"):
        settings_named("command")
    with pytest.raises(NamesakeError, match="Name a spaCy model"):
        tagger_named("spacy:no/such/folder")


def test_without_conda_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKE_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NamesakeError, match="none of micromamba, mamba, conda is on PATH"):
        tagger_named("spacy")
