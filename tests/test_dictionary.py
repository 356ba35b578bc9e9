import pytest

from namesake.find.glossary import Entry, Glossary
from namesake.prepare.dictionary import build_dictionary
from namesake.text.files import read_records, write_lines, write_records
from namesake.text.spans import Span


@pytest.fixture
def build(tmp_path):
    def run(rows, frequent_words=0, **options):
        """Each row is a name, its label, and the other side of its pair."""
        paths = [tmp_path / name for name in ("tagged", "other", "spans", "dictionary")]
        write_lines(paths[0], (name for name, _, _ in rows))
        write_lines(paths[1], (other for _, _, other in rows))
        write_records(paths[2], ([Span(0, len(name), label)] for name, label, _ in rows))
        build_dictionary(paths[:2], *paths[2:], frequent_words, **options)
        return list(read_records(paths[3]))

    return run


def test_the_three_rules(build):
    rows = [
        ("Lena Vogel", "PERSON", "mit Lena Vogel"),
        ("Linux", "MISC", "Linux"),
        ("Munich", "LOCATION", "München"),
        ("Ann", "PERSON", "Anna"),
        ("Bank Zeta", "ORGANIZATION", "Bank Zeta"),
        *[("Bank", "ORGANIZATION", "Bank")] * 3,
    ]
    entries = build(rows, frequent_words=1)
    assert entries == [["Bank Zeta", "Bank Zeta", "ORGANIZATION"], ["Lena Vogel", "Lena Vogel", "PERSON"]]
    assert Glossary(Entry(*row) for row in entries).find("Frau Lena Vogel") == [Span(5, 15, "PERSON")]


def test_a_name_takes_its_most_frequent_label(build):
    rows = [("Paris", label, "Paris") for label in ("LOCATION", "PERSON", "PERSON")]
    assert build(rows) == [["Paris", "Paris", "PERSON"]]


def test_cities_and_countries_are_derived(build):
    expected = {"Berlin": "CITY", "Sao Paulo": "CITY", "Singapore": "COUNTRY", "Portugal": "COUNTRY"}
    expected |= dict.fromkeys(["Florida", "Asia", "Matterhorn"], "LOCATION")
    assert {name: label for name, _, label in build([(n, "LOCATION", n) for n in expected])} == expected


def test_countries_are_named_in_the_tagged_language(build):
    assert build([("Schweden", "GPE", "Schweden")], language="de") == [["Schweden", "Schweden", "COUNTRY"]]


def test_a_tagger_with_cities_of_its_own_is_believed(build):
    rows = [("Berlin", "LOCATION", "Berlin"), ("Gotham", "CITY", "Gotham")]
    assert [label for _, _, label in build(rows)] == ["LOCATION", "CITY"]
