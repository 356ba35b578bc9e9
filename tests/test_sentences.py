import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesake.text.sentence_ends import sentence_gaps
from namesake.text.sentences import SentenceSplitter


def split(text, split_above=5, max_length=60):
    ranges = SentenceSplitter("de", split_above, max_length).split(text, lambda start, end: end - start)
    return [text[start:end] for start, end in ranges]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (" Es regnet.  Wir bleiben! „Gut.“ Ja ", ["Es regnet.", "Wir bleiben!", "„Gut.“", "Ja"]),
        ("Dr. Vogel kommt z. B. Montag. Gut.", ["Dr. Vogel kommt z. B. Montag.", "Gut."]),
        ("雨です。帰ります。", ["雨です。", "帰ります。"]),
        ("Wirklich?  fragte er.", ["Wirklich?  fragte er."]),
        ("「雨です。」。帰ります。 。", ["「雨です。」。", "帰ります。 。"]),
        ("Name\tWert", ["Name", "Wert"]),
    ],
)
def test_a_long_line_is_cut_between_sentences(text, sentences):
    assert split(text) == sentences


def test_a_short_line_stays_whole():
    assert split("Ja. Gut.", split_above=20) == ["Ja. Gut."]


def test_a_long_sentence_is_cut_at_a_comma_before_a_space():
    assert split("eins zwei, drei vier fünf", max_length=20) == ["eins zwei,", "drei vier fünf"]


@given(st.text("ab.,! 。\tA", max_size=80), st.integers(1, 20))
def test_nothing_but_whitespace_is_left_out_and_no_piece_is_too_long(text, limit):
    pieces = split(text, max_length=limit)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= limit and piece == piece.strip() for piece in pieces)


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("ja", "雨です。|帰ります。"),
        ("en", "Mr. Lee left the U.S.| He is back, e.g. Monday.| It costs 5.| Pay now."),
        ("de", "Am 3. Mai kam er.| Siehe Seite 5.| Details folgen!| „Gut.“| Ja"),
        ("de", "1. Müllers 50. Geburtstag, max. 5 Gäste bzw. Freunde"),
        ("fr", "Il dit « Bonjour. »| Puis il part."),
    ],
)
def test_the_guarantees_sentences_end_after_no_abbreviation_or_ordinal(language, parts):
    line = parts.replace("|", "")
    ends = [start for start, _ in sentence_gaps(line, language)]
    assert "|".join(line[a:b] for a, b in zip([0, *ends], [*ends, len(line)], strict=True)) == parts
