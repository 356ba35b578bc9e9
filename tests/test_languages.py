import pytest

from namesake.text.languages import closest_language, is_language_code, language_named, same_language


@pytest.mark.parametrize(
    "codes",
    ["de de-DE", "de DE_at", "de de_DE.UTF-8@euro", "de deu", "no nb_NO", "zh zh-TW", "zh-CN zh-Hans"],
)
def test_spellings_of_one_language(codes):
    assert same_language(*codes.split())


@pytest.mark.parametrize("codes", ["de en", "nb nn", "zh-CN zh-TW", "sr_RS sr@latin", "fi fil"])
def test_different_languages_and_scripts(codes):
    assert not same_language(*codes.split())


def test_closest_is_the_same_code_then_the_bare_language_then_the_first():
    assert closest_language("en_gb", ["en-US", "en", "en-GB"]) == "en-GB"
    assert closest_language("en-GB", ["en-US", "en"]) == "en"
    assert closest_language("en", ["de", "en-US", "en-GB"]) == "en-US"
    assert closest_language("fr", ["de"]) is None


def test_codes_and_names():
    assert is_language_code("pt_BR")
    assert not is_language_code("qq")
    assert language_named("German (Austria)") == "de"
    assert language_named("Englisch") is None
    assert language_named("Englisch", ["de-DE"]) == "en"
