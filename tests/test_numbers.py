import pytest

from namesake.find.numbers import localise, same_number


@pytest.mark.parametrize(
    ("text", "source", "target", "expected"),
    [
        ("12.500", "de", "en", "12,500"),
        ("1.234,50", "de-DE", "en_US", "1,234.50"),
        ("12500,5", "de", "en", "12500.5"),
        ("12,500.5", "en", "fr", "12\u202f500,5"),
        ("12 500", "fr", "en", "12,500"),
        ("12\u00a0500", "de", "en", "12,500"),
        ("1'000.5", "de-CH", "de", "1.000,5"),
        ("0,500", "de-XX", "en", "0.500"),
    ],
)
def test_separators_are_swapped(text, source, target, expected):
    assert localise(text, source, target) == expected
    assert same_number(text, source, expected, target)


@pytest.mark.parametrize("text", ["2019", "3.14", "1.2.3", "24.12.", "0.500", "1,2,3", "12 500", "１，５"])
def test_what_is_not_plainly_a_german_number_is_copied(text):
    assert localise(text, "de", "en") == text


@pytest.mark.parametrize("text", ["10,100,100,100", "1,23,456"])
def test_a_number_never_becomes_an_address_or_a_version(text):
    assert localise(text, "en", "de") == text


def test_plain_spaces_stay_and_the_decimal_sign_is_swapped():
    assert localise("1 234,56", "de", "en") == "1 234.56"
    assert localise("1 234 567.5", "en", "de") == "1 234 567,5"


@pytest.mark.parametrize("unknown", ["xx", "", "not a code"])
def test_an_unknown_locale_copies(unknown):
    assert localise("1,5", unknown, "en") == localise("1,5", "de", unknown) == "1,5"


def test_same_number_is_a_copy_or_an_equal_value():
    assert same_number("12.500", "de", "12.500", "en")
    assert same_number("１２", "ja", "12", "en")
    assert not same_number("12.500", "de", "12.5", "en")
    assert not same_number("1.2.3", "de", "1.2.4", "en")
