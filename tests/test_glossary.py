import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesake.find.glossary import Entry, Glossary
from namesake.text.spans import Span


def found(terms, line, avoid=()):
    glossary = Glossary(Entry(term, "x") for term in terms)
    return [span.text(line) for span, _ in glossary.matches(line, avoid)]


@pytest.mark.parametrize(
    ("terms", "line", "expected"),
    [
        (["Lena Vogel"], "Frau Lena Vogel sah einen Vogel.", ["Lena Vogel"]),
        (["Vogel"], "Vogelhaus, vogel, Vogel_1, Vogel-Haus", ["Vogel"]),
        (["New York", "York Times Square"], "New York Times Square", ["York Times Square"]),
        (["New York", "New York Time"], "New York Times", ["New York"]),
        (["C++", ".NET"], "C++ und ASP.NET", ["C++"]),
        (["東京", "東京大学"], "東京大学は東京にある", ["東京大学", "東京"]),
        (["Go"], "GoogleはGoを使う", ["Go"]),
        (["パン"], "パンダがパンを食べる", ["パン"]),
        (["서울"], "동서울에서 서울로", ["서울"]),
        (["Cafe"], "Cafe\u0301", []),
        (["Danke"], "❤️Danke", ["Danke"]),
        (["Lena Vogel"], "Lena\u00a0Vogel, Lena  Vogel", ["Lena\u00a0Vogel", "Lena  Vogel"]),
        (["O'Neill"], "Herr O’Neill", ["O’Neill"]),
    ],
)
def test_whole_words_longest_first(terms, line, expected):
    assert found(terms, line) == expected


@pytest.mark.parametrize("term_form", ["NFC", "NFD"])
@pytest.mark.parametrize("line_form", ["NFC", "NFD"])
def test_unicode_forms_match_with_offsets_in_the_raw_line(term_form, line_form):
    terms = [unicodedata.normalize(term_form, term) for term in ("Müller", "서울")]
    line = unicodedata.normalize(line_form, "Über Müller in 서울.")
    assert found(terms, line) == [unicodedata.normalize(line_form, term) for term in terms]


def test_a_term_covers_pattern_spans_but_never_cuts_one():
    line = "Windows 11 {name} Windows 11.5"
    avoid = [Span(8, 10, "NUMBER"), Span(11, 17, "PLACEHOLDER"), Span(26, 30, "NUMBER")]
    assert found(["Windows 11", "Windows", "name"], line, avoid) == ["Windows 11", "Windows"]


def test_a_placeholder_ends_a_word():
    assert found(["Datei"], "%sDatei", [Span(0, 2, "PLACEHOLDER")]) == ["Datei"]


def test_a_later_entry_replaces_an_earlier_one():
    glossary = Glossary([Entry("Köln", "Köln"), Entry("Köln", "Cologne", "CITY")])
    assert glossary.entries == [Entry("Köln", "Cologne", "CITY")]
    assert glossary.matches("in Köln") == [(Span(3, 7, "CITY"), "Cologne")]


def test_a_kept_term_keeps_the_spelling_of_the_line():
    assert Glossary([Entry("A B", "A B")]).matches("A\u00a0B")[0][1] == "A\u00a0B"


def test_an_empty_glossary_is_falsy_and_finds_nothing():
    assert not Glossary()
    assert Glossary().find("text") == []


@given(
    st.lists(st.text("ab é’東カ_", min_size=1, max_size=4), max_size=5),
    st.text("ab \u00a0e\u0301é’'東カ_", max_size=20),
)
def test_the_quick_search_finds_the_same_terms(terms, line):
    glossary = Glossary(Entry(term, term) for term in terms)
    assert [end for end, _ in glossary.keys_in(line)] == [span.end for span in glossary.find(line)]
