"""Whether a translation is in the target language."""

import pytest

from namesake.protect.languages import needs_translating, third_language


@pytest.mark.parametrize("text", ["Delete File", "Delete Attribute Option Group", "Open now"])
def test_a_copy_with_a_word_that_the_target_lacks_is_no_translation(text):
    assert needs_translating(text, "en", "de") and needs_translating(text, "en", "ja")
    assert not needs_translating(text, "en", "en-GB")


@pytest.mark.parametrize("text", ["OK", "Status", "Ursula von der Leyen", "New York", "h m", ""])
def test_names_and_shared_words_may_be_copied(text):
    assert not needs_translating(text, "en", "de")


@pytest.mark.parametrize(
    ("source", "translation", "target", "language"),
    [
        ("Open the link or see X1.", "Vous pouvez ouvrir le lien ou voir X1.", "de", "fr"),
        ("Open the link", "Ouvrir le lien", "de", "fr"),
        ("The file is gone", "Die Datei ist weg", "fr", "de"),
        ("Open the link", "Ouvrir le lien", "fr-CA", None),
        ("Do you have time?", "Hast du Zeit?", "de", None),
        ("Read Le Monde et al.", "Le Monde et al. lesen", "de", None),
        ("Give him the books", "Dale los libros, le gustan", "es", None),
    ],
)
def test_a_third_language_is_noticed(source, translation, target, language):
    assert third_language(source, translation, "en", target) == language
