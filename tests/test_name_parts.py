"""The parts of `guarded` that serve names: copies, swaps, hints and detached capitals."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import source_ids, untrained_model

from namesake import Translator
from namesake.alignment.aligner import Aligner, train_aligner
from namesake.backends.hints import Hinter
from namesake.config.system import Swaps
from namesake.network.subwords.encoder import SETTINGS_FILE, Encoder, Hint
from namesake.network.subwords.tags import copied_places, hinted_places
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.prepare.copies import find_copies
from namesake.prepare.pairs import LinkedPair
from namesake.prepare.swaps import MOST_SWAPS_OF_A_PAIR, Stock
from namesake.text.files import read_json, write_json, write_lines
from namesake.text.spans import Marked
from namesake.text.words import occurrences, tokens

PEOPLE = ["Ada Lovelace", "Grace Hopper", "Alan Turing", "Emmy Noether", "Niels Bohr"]
SHAPES = [
    ("Wer kennt {}?", "Who knows {}?"),
    ("{} wohnt hier.", "{} lives here."),
    ("Frag {} bitte.", "Please ask {}."),
]


def named(shape, name):
    source, target = (side.format(name) for side in shape)
    return LinkedPair(
        source, target, occurrences(name, source, "PERSON"), occurrences(name, target, "PERSON")
    )


PAIRS = [named(shape, name) for shape in SHAPES for name in PEOPLE]


def with_swaps(pairs, aligner, settings, seed, size=1000):
    stock, chance = Stock(settings, Random(seed)), Random(seed)
    for pair in pairs:
        stock.add(pair, pair.target, pair.target_entities)
    return [*pairs, *(pair for block in stock.blocks(size) for pair in stock.swapped(block, aligner, chance))]


@pytest.fixture(scope="module")
def aligner(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aligner")
    train_aligner(((tokens(pair.source), tokens(pair.target)) for pair in PAIRS), folder)
    return Aligner(folder)


@pytest.fixture(scope="module")
def detaching(subwords, tmp_path_factory):
    folder = tmp_path_factory.mktemp("detaching")
    for path in subwords.iterdir():
        (folder / path.name).write_bytes(path.read_bytes())
    write_json(folder / SETTINGS_FILE, read_json(folder / SETTINGS_FILE) | {"detach_capitals": True})
    return Encoder(folder, "de")


def test_each_copied_subword_is_taught_its_place(aligner, detaching):
    source, target = Marked("Frag Lise Meitner bitte."), Marked("Please ask Lise Meitner.")
    copies = find_copies(source, target, aligner)
    assert [(one.text(source.text), other.text(target.text)) for one, other in copies] == [
        ("Lise Meitner",) * 2
    ]
    read, written = detaching.encode(source), detaching.encode(target)
    blocks = (detaching.encode_all([Marked("Ja"), line]) for line in (source, target))
    places = copied_places(*blocks, [[], copies])[-len(written.ids) - 1 : -1]
    assert (
        detaching.vocabulary.decode(read.ids[place - 1] for place in places if place).text == "Lise Meitner"
    )
    assert all(
        token == read.ids[place - 1] for token, place in zip(written.ids, places, strict=True) if place
    )


@pytest.mark.parametrize("invented", [0.0, 1.0])
def test_a_swap_puts_one_name_on_both_sides_and_leaves_the_rest(aligner, invented):
    pairs = list(with_swaps(PAIRS, aligner, Swaps(share=2.0, invented=invented), seed=1))
    assert pairs[: len(PAIRS)] == PAIRS and len(pairs) == 3 * len(PAIRS)
    names = set()
    for pair in pairs[len(PAIRS) :]:
        (one,), (other,) = pair.source_entities, pair.target_entities
        names.add(name := one.text(pair.source))
        assert other.text(pair.target) == name
        assert (pair.source, pair.target) in [named(shape, name)[:2] for shape in SHAPES]
    assert len(names - set(PEOPLE)) > 20 if invented else names == set(PEOPLE)


def test_blocks_share_out_the_swaps(aligner):
    assert len(with_swaps(PAIRS, aligner, Swaps(share=2.0), seed=1, size=10)) == 3 * len(PAIRS)


def test_a_few_pairs_with_names_cannot_fill_a_corpus(aligner):
    corpus = [PAIRS[0], *[LinkedPair("ja", "yes")] * 1000]
    assert len(list(with_swaps(corpus, aligner, Swaps(), seed=1))) == len(corpus) + MOST_SWAPS_OF_A_PAIR


def test_a_hint_is_the_likeliest_translation_of_the_longest_name():
    table = {"Rom": "Rome", "Das alte Rom": "Ancient Rome", "Paris": "Paris"}
    assert Hinter.of_tables(table).find("Das alte Rom, Paris, Roman und Rom") == [
        (12, "Ancient Rome"),
        (34, "Rome"),
    ]


def test_a_training_pair_gets_no_hint_from_itself():
    hinter = Hinter({"Rom": Counter(Rome=2), "Wien": Counter(Vienna=1), "Genf": Counter(Geneva=1, Genoa=1)})
    assert hinter.find("Rom, Wien, Genf", "Rome, Vienna, Geneva") == [(3, "Rome"), (15, "Genoa")]


def test_a_hint_follows_its_name_and_the_pointer_is_taught_to_copy_it(detaching):
    vocabulary, plain = detaching.vocabulary, detaching.encode(Marked("Rom ist alt"))
    source = detaching.hinted(plain, [Hint(3, "Rome")])
    start, end = source.ids.index(vocabulary.hint_start), source.ids.index(vocabulary.hint_end)
    parts = source.ids[:start], source.ids[start + 1 : end], source.ids[end + 1 :]
    assert [vocabulary.decode(part).text for part in parts] == ["Rom", "Rome", "ist alt"]
    assert source.offsets == sorted(source.offsets)
    lines = detaching.encode_all([Marked("Rom"), Marked("Rom ist alt")])
    block = detaching.all_hinted(lines, [[], [Hint(3, "Rome")]])
    assert block.ids[block.lengths[0] : -1].tolist() == source.ids
    places = hinted_places(block, detaching.encode_all([Marked("Rome"), Marked("old Rome is")]), vocabulary)
    assert [place - 1 for place in places if place] == list(range(start + 1, end))


def test_a_detached_name_has_the_subwords_of_a_free_one(detaching):
    free, bound = (detaching.encode(Marked(text)).ids for text in ("Berlin", "Ost-Berlin"))
    assert bound[-len(free) - 1 :] == [detaching.vocabulary.glue, *free]


@given(st.text(' -"(„“ABÜabü.ý', max_size=30))
def test_detaching_loses_no_text(detaching, text):
    assert detaching.vocabulary.decode(detaching.encode(Marked(text)).ids).text == text


def test_names_that_fold_alike_share_their_votes_and_a_copy_is_no_hint():
    counts = {
        "New York": Counter(NYC=5),
        "New\u00a0York": Counter(x=1),
        "O\u2019Brien": Counter(["O\u2019Brien"]),
    }
    assert Hinter(counts).find("New York, O\u2019Brien") == [Hint(8, "NYC")]


def shown(model, line, **options):
    """The source as the network gets it, with its hints in brackets."""
    ids = source_ids(Translator.load(model, **options), line)
    spellings = Vocabulary.load(model / "subwords").spellings
    spelt = b"".join(spellings[token] for token in ids)
    return spelt.replace(b"\xfd", b"[").replace(b"\xfe", b"]").decode().strip(), len(ids)


def test_a_users_hints_win_over_the_table_and_stay_within_the_length_limit(tmp_path, subwords):
    model = untrained_model(tmp_path, subwords, hints={"O'Neil": "A", "O\u2019Neil": "B", "Rom": "Rome"})
    write_lines(tmp_path / "names.csv", ["de,en", "O'Neil,C", "Tokio,東京", "USA,United States of America"])
    assert shown(model, "Rom")[0] == "Rom[ Rome]"
    assert shown(model, "O'Neil Tokio", hints=tmp_path / "names.csv")[0] == "O'Neil[ C] Tokio[東京]"
    text, ids = shown(model, "USA " * 8, hints=tmp_path / "names.csv")
    assert "[ United States of America]" in text and ids < 128


def test_swaps_draw_on_the_whole_corpus(aligner):
    added = list(with_swaps(PAIRS * 2, aligner, Swaps(share=0.17), seed=1))[2 * len(PAIRS) :]
    assert not all(pair.target.startswith("Who knows") for pair in added)
