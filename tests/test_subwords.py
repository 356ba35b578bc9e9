import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import learn_toy_subwords

from namesake.config.experiment import Subwords
from namesake.network.subwords import SPLITTERS
from namesake.network.subwords.encoder import Encoder, learn_subwords
from namesake.network.subwords.tags import factor_bits, iob_tags
from namesake.protect.masks import mark
from namesake.text.spans import MARK, Marked, Span

AWKWARD = [
    "▁",
    " ",
    "  ",
    "\t",
    "\r",
    "\x00",
    "\u00a0",
    "@@",
    "</w>",
    "<unk>",
    MARK,
    "...",
    "DOTMULTI",
    "Datei",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=10).map("".join)


@pytest.fixture(scope="module", params=SPLITTERS)
def encoder(request, tmp_path_factory):
    return Encoder(learn_toy_subwords(tmp_path_factory.mktemp("subwords"), request.param), "de")


@given(texts)
def test_no_character_is_lost_and_no_text_spells_a_mask(encoder, text):
    ids, _ = encoder.encode(Marked(text))
    assert encoder.vocabulary.decode(ids) == Marked(text, [])


@given(st.lists(texts, min_size=2, max_size=4))
def test_a_mask_is_one_id_and_keeps_its_spacing(encoder, gaps):
    line = "#".join(gap.replace("#", "") for gap in gaps)
    spans = [Span(at, at + 1, "") for at, character in enumerate(line) if character == "#"]
    marked = mark(line, spans, ["URL:2"] * len(spans))
    ids, offsets = encoder.encode(marked)
    masks = [
        offset for token, offset in zip(ids, offsets, strict=True) if token in encoder.vocabulary.mask_ids
    ]
    assert masks == [span[:2] for span in spans]
    assert encoder.vocabulary.decode(ids) == marked


def test_frequent_words_are_single_pieces_with_their_offsets(encoder):
    line = "Datei wurde gelöscht."
    offsets = encoder.encode(Marked(line)).offsets
    assert "Datei" in [line[start:end] for start, end in offsets]
    assert "".join(line[start:end] for start, end in offsets) == line.replace(" ", "")


def test_moses_decides_where_words_end(tmp_path):
    splitter = SPLITTERS["moses-bpe"](learn_toy_subwords(tmp_path, "moses-bpe"), "en")
    assert splitter.words(" file, saved.") == [" file", ",", " saved", "."]


def learnt(folder, splitter, texts, joint=True):
    for language, text in texts.items():
        (folder / language).write_text(f"{text}\n" * 5, encoding="utf-8")
    files = [(language, folder / language) for language in texts]
    learn_subwords(files, folder / "out", Subwords(type=splitter, size=40, joint=joint), masks=[])

    def pieces(language, line):
        return [
            line[start:end] for start, end in Encoder(folder / "out", language).encode(Marked(line)).offsets
        ]

    return pieces


def test_jieba_cuts_chinese_and_each_language_can_have_its_own_merges(tmp_path):
    pieces = learnt(
        tmp_path, "moses-bpe", {"zh": "我来到北京清华大学", "en": "I came to Beijing."}, joint=False
    )
    assert pieces("zh", "我来到北京清华大学") == ["我", "来到", "北京", "清华大学"]
    assert pieces("en", "to Beijing") == ["to", "Beijing"]
    assert "北" not in (tmp_path / "out/en/bpe.codes").read_text(encoding="utf-8")


def test_tokenised_text_is_cut_at_spaces_only(tmp_path):
    pieces = learnt(tmp_path, "bpe", {"en": "it &apos;s u.s. law"})
    assert pieces("en", "it &apos;s u.s. law") == ["it", "&apos;s", "u.s.", "law"]


def test_merges_are_learnt_from_the_most_frequent_words_that_fit_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("namesake.network.subwords.bpe.MOST_CHARACTERS", 6)
    assert learnt(tmp_path, "bpe", {"en": "xyz often often"})("en", "often xyz") == ["often", "x", "y", "z"]


LEARN_FROM_A_SAMPLE = """
import sys
from pathlib import Path
from namesake.network.subwords import unigram
unigram.MOST_CHARACTERS = int(sys.argv[1])
print(*unigram.SentencePiece.learn([("en", Path("text"))], 60, Path()))
"""


def test_every_run_learns_the_same_pieces_from_a_sample(tmp_path):
    chance = Random(1)
    lines = ("".join(chance.choices("abcdefgh ", k=40)) for _ in range(1000))
    (tmp_path / "text").write_text("\n".join(lines), encoding="utf-8")
    first, second, whole = (
        subprocess.check_output([sys.executable, "-c", LEARN_FROM_A_SAMPLE, str(most)], cwd=tmp_path)
        for most in (10_000, 10_000, 100_000)
    )
    assert first == second != whole


def test_xie_table_2():
    line = "Jon lives in Winterfell ."
    subwords = [(0, 3), (4, 9), (10, 12), (13, 16), (16, 19), (19, 23), (24, 25)]
    assert [line[start:end] for start, end in subwords] == ["Jon", "lives", "in", "Win", "ter", "fell", "."]
    names = [Span(0, 3, "PER"), Span(13, 23, "LOC")]
    assert iob_tags(subwords, names) == ["B-PER", "O", "O", "B-LOC", "I-LOC", "I-LOC", "O"]


@given(st.sets(st.integers(0, 30), min_size=2), st.sets(st.integers(0, 30)), st.randoms())
def test_tags_survive_any_subword_split(ends, more_cuts, chance):
    spans = [Span(*ends, chance.choice("AB")) for ends in pairwise(sorted(ends)) if chance.random() < 0.7]
    offsets = list(pairwise(sorted(ends | more_cuts | {0, 30})))
    recovered = []
    for (start, end), tag in zip(offsets, iob_tags(offsets, spans), strict=True):
        if tag.startswith("B-"):
            recovered.append(Span(start, end, tag[2:]))
        elif tag != "O":
            assert (recovered[-1].end, recovered[-1].label) == (start, tag[2:])
            recovered[-1] = recovered[-1]._replace(end=end)
    assert recovered == spans


def test_a_subword_that_only_overlaps_a_name_is_tagged():
    assert iob_tags([(0, 4), (4, 8), (8, 9)], [Span(2, 6, "ORG")]) == ["B-ORG", "I-ORG", "O"]


def test_each_factor_has_its_own_bit():
    spans = [Span(0, 2, "URL"), Span(3, 4, "NUMBER")]
    assert factor_bits([(0, 1), (1, 2), (2, 3), (3, 4)], spans, ["NUMBER", "EMAIL", "URL"]) == [4, 4, 0, 1]
