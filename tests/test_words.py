import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesake.text import words as splitter
from namesake.text.spans import Span
from namesake.text.words import occurrences, tokens, words


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("  Köln-Süd, 14:30!", ["Köln", "-", "Süd", ",", "14", ":", "30", "!"]),
        ("東京でiPhone15を", ["東", "京", "で", "iPhone15", "を"]),
        ("Cafe\u0301 👩‍👩‍👧 नमस्ते", ["Cafe\u0301", "👩‍👩‍👧", "नमस्ते"]),
        ("", []),
    ],
)
def test_words(line, expected):
    assert [word.text(line) for word in words(line)] == expected


@given(st.text())
def test_words_are_in_order_and_lose_nothing_but_space(line):
    assert "".join("".join(word.text(line) for word in words(line)).split()) == "".join(line.split())


def test_a_mask_is_one_token_that_text_cannot_spell():
    assert tokens("Abc de f<URL>", [Span(1, 6, "URL")]) == ["a", "<URL>", "f", "<", "url", ">"]


def test_occurrences_are_whole_words():
    assert occurrences("Ann", "Anna, Ann, JoAnn", "PERSON") == [Span(6, 9, "PERSON")]


def test_the_quick_way_for_latin_text_splits_as_the_general_one(monkeypatch):
    latin = splitter._BEYOND_LATIN.sub("", "".join(map(chr, range(0x3000))))
    line = "".join(f"a{character}{character}b -{character}" for character in latin)
    quickly = words(line)
    monkeypatch.setattr(splitter, "_BEYOND_LATIN", re.compile(""))
    assert "ß" in latin and words(line) == quickly
