import os
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import digamma

from namesake.alignment import fast_align, sample, sentences
from namesake.alignment.aligner import Aligner, tokens, train_aligner
from namesake.errors import NamesakeError
from namesake.text.files import read_json, read_parallel, write_json
from namesake.text.spans import MARK, Marked, Span
from namesake.text.words import token_reader, words

LEXICON = {f"s{number}": f"t{number}" for number in range(30)} | {"|||": "|||", "<URL>": "<URL>"}


def shuffled_pairs():
    random = Random(0)
    for _ in range(500):
        source = random.sample(list(LEXICON), random.randint(2, 6))
        yield source, [LEXICON[word] for word in random.sample(source, len(source))]
    yield from [([], ["t1"]), (["s1"], []), ([], [])]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    base = tmp_path_factory.mktemp("aligner")
    train_aligner(shuffled_pairs(), base / "trained")
    return (base / "trained").rename(base / "moved")


def test_words_are_linked_against_the_diagonal(folder):
    links = Aligner(folder).align(["s1", "|||", "s3", "s4"], ["t4", "t3", "t1", "|||"])
    assert links == [(0, 2), (1, 3), (2, 1), (3, 0)]


def test_empty_sides_and_unknown_words(folder):
    aligner = Aligner(folder)
    assert aligner.align([], ["t1"]) == aligner.align(["s1"], []) == []
    assert aligner.align(["s1", "neu", "s2"], ["t1", "new", "t2"]) == [(0, 0), (1, 1), (2, 2)]


def test_training_is_repeatable_to_the_byte(folder, tmp_path):
    train_aligner(shuffled_pairs(), tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in folder.iterdir()
    }


def test_words_past_the_frequent_ones_are_linked_too(tmp_path):
    random = Random(0)
    sources = [random.sample(range(1500), 4) for _ in range(6000)]
    train_aligner((([f"s{n}" for n in one], [f"t{n}" for n in reversed(one)]) for one in sources), tmp_path)
    aligner = Aligner(tmp_path)
    links = [aligner.align([f"s{n}", f"s{n + 750}"], [f"t{n + 750}", f"t{n}"]) for n in range(750)]
    assert links == [[(0, 1), (1, 0)]] * 750


def test_a_sample_is_bounded_keeps_the_order_and_has_every_rare_word():
    pairs = [([f"name{n}" if n % 100 == 99 else "der", "kam"], ["he", "came"]) for n in range(5000)]
    drawn = list(sample.Sample(pairs, 400))
    assert len(drawn) == 100
    assert [one for one, _ in drawn if one[0] != "der"] == [one for one, _ in pairs if one[0] != "der"]
    assert list(sample.Sample(pairs, 20_000)) == pairs


def test_pairs_that_would_overfill_the_table_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(fast_align, "MOST_KEYS", 100)
    assert 0 < len(fast_align.train(([n, n + 1], [n, n + 1]) for n in range(1000, 2000)).keys) <= 100


def test_digamma_is_scipys():
    values = np.geomspace(0.01, 1e7, 50)
    assert list(map(fast_align.digamma, values)) == pytest.approx(digamma(values), abs=1e-8)


@given(st.text(" \u00a0\tas1-東é\u0301😀", max_size=20), st.text(" s12.", max_size=10))
def test_a_line_read_by_its_chunks_has_the_same_words(before, after):
    line = Marked(f"{before}{MARK}{after}", [Span(len(before), len(before) + 1, "URL")])
    rows = sentences.SentenceReader(ids := {"s1": 1, "<URL>": 2, "東": 3}).read(line)
    expected = zip(tokens(*line), words(*line), strict=True)
    assert rows[:, :3].tolist() == [[ids.get(token, 0), word.start, word.end] for token, word in expected]
    assert token_reader()(before + after) == tokens(before + after)


def test_tables_of_other_words_are_refused(folder, tmp_path):
    train_aligner([(["a"], ["b"])], tmp_path)
    write_json(tmp_path / "words.json", read_json(folder / "words.json"))
    with pytest.raises(NamesakeError, match="not those of its words"):
        Aligner(tmp_path)


def test_an_empty_corpus_links_nothing(tmp_path):
    train_aligner([], tmp_path)
    assert Aligner(tmp_path).align(["a"], ["b"]) == []


def test_a_folder_without_an_aligner(tmp_path):
    with pytest.raises(NamesakeError, match="Cannot read the word aligner"):
        Aligner(tmp_path)


def test_mask_weights_have_a_row_for_each_target_mask(folder):
    source_masks = [Span(3, 4, "URL"), Span(8, 9, "URL"), Span(13, 14, "URL")]
    target_masks = [Span(3, 4, "URL"), Span(11, 12, "URL")]
    first, last = Aligner(folder).mask_weights("s1 # s2 # s3 #", source_masks, "t1 # t2 t3 #", target_masks)
    assert first[0] > 1 and first[0] > first[1] > first[2]
    assert last[2] > 1 and last[2] > last[1] > last[0]


def test_links_agree_with_the_original_fast_align(tmp_path):
    original = pytest.importorskip("systran_align", reason="systran-align has no wheel for this platform")
    if not (data := os.environ.get("NAMESAKE_TEST_DATA")):
        pytest.skip("NAMESAKE_TEST_DATA is not set, so there is no PUD corpus")
    lines = read_parallel(Path(data, "pud/test.de"), Path(data, "pud/test.en"))
    pairs = [(tokens(source), tokens(target)) for source, target in lines]
    corpus, *tables = (str(tmp_path / name) for name in ("corpus", "forward", "backward"))
    Path(corpus).write_text("".join(f"{' '.join(s)} ||| {' '.join(t)}\n" for s, t in pairs), "utf-8")
    original.generate_alignment_probabilities(corpus, *tables, favor_diagonal=True, variational_bayes=True)
    train_aligner(pairs, tmp_path)
    theirs, ours = original.Aligner(*tables), Aligner(tmp_path)
    expected = {(n, link) for n, pair in enumerate(pairs) for link in theirs.align(*pair)["alignments"]}
    found = {(n, link) for n, pair in enumerate(pairs) for link in ours.align(*pair)}
    assert 2 * len(found & expected) / (len(found) + len(expected)) > 0.85


def test_the_links_that_either_word_picks_hold_all_the_aligners_own(folder):
    aligner, kept = Aligner(folder), 0
    for source, target in list(shuffled_pairs())[:50]:
        sides = aligner.read(
            *(Marked(" ".join(word for word in side if word[0] in "st")) for side in (source, target))
        )
        every = np.indices([len(side) for side in sides]).reshape(2, -1)
        picked, own = (
            set(zip(*links.tolist(), strict=True))
            for links in (aligner.picked(*sides, every), aligner.link(*sides))
        )
        assert own <= picked and len(picked) <= sum(map(len, sides))
        kept += len(picked)
    assert kept > 100


def test_two_unknown_words_are_linked_against_the_diagonal(folder):
    assert (0, 3) in Aligner(folder).align(["neu", "s1", "s2", "s3"], ["t1", "t2", "t3", "new"])
