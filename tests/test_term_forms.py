"""Terms match across case and inflection, in the source and in the translation."""

import pytest

from namesake.check.checker import Checker
from namesake.find.finder import Finder
from namesake.find.glossary import Entry, Glossary
from namesake.find.patterns import Patterns
from namesake.protect.restore import Mask, capitalisable, restore
from namesake.text.spans import MARK, Marked, Span


def found(language, entries, line):
    glossary = Glossary(Entry(*entry) for entry in entries).in_any_form(language)
    return [(match.span.text(line), match.target, match.inflected) for match in glossary.match(line)]


@pytest.mark.parametrize(
    ("language", "term", "forms", "others"),
    [
        ("de", "Arbeitsbereich", "Arbeitsbereiche, ARBEITSBEREICHEN, arbeitsbereich", "Arbeit, Bereich"),
        ("de", "Drucker", "Druckers, Druckern", "drucken, drücken, Druck, Druckerei"),
        ("de", "Konto", "Konten, Kontos", "Kontakt, Kontor"),
        ("de", "Weg", "Wege", "weg, wegen"),
        ("de", "Daten", "DATEN", "Datum, Datei"),
        ("de-CH", "freier Platz", "freien Platz, Freie Plätze", "Platz, freier Wille"),
        ("de", "Worktree", "Worktrees", "Work"),
        ("en", "Workspace", "workspaces, WORKSPACE", "work, workspace_id"),
        ("en", "mouse", "mice", "mousse"),
        ("en", "setting", "Settings", "set, sets"),
        ("en", "user", "users", "use, used, userid"),
        ("en", "May", "MAY", "may"),
        ("en", "IT", "IT", "it, It, its"),
        ("en", "PDF", "PDFs", "pd"),
        ("ru", "папка", "папку, Папок, папками", "папа, папаха"),
        ("ru", "учётная запись", "учётной записи, учетных записей", "запись"),
        ("ru", "платёж", "платеж, платежа, платежей", "платье"),
        ("ru", "счет", "счёт, счёта, счетов", "счастье"),
        ("ru", "коммит", "коммита, коммитами", "комитет"),
        ("fr", "mot de passe", "Mots de passe", "mot de la passe"),
        ("vi", "thư mục", "Thư mục", "thư"),
    ],
)
def test_a_source_term_is_found_in_its_forms_and_in_no_other_word(language, term, forms, others):
    assert [text for text, _, _ in found(language, [(term, "x")], f"{forms}, {others}")] == forms.split(", ")


def test_a_match_says_whether_it_is_inflected_and_an_exact_entry_wins():
    entries = [("Datei", "file"), ("Seite", "page"), ("Seiten", "pages")]
    assert found("de", entries, "DATEI, Dateien, Seiten") == [
        ("DATEI", "file", False),
        ("Dateien", "file", True),
        ("Seiten", "pages", False),
    ]


def test_a_name_is_not_found_in_a_common_word():
    name = [("Lena Vogel", "Lena Vogel")]
    assert found("de", name, "Frau Lena Vogel sah einen Vogel.") == [("Lena Vogel", "Lena Vogel", False)]
    assert found("de", name, "Lena Vogels Vögel") == [("Lena Vogels", "Lena Vogel", True)]
    assert found("en", [("Windows", "Windows"), ("Apple", "Apple")], "Window, windows, apples") == []


def test_what_shapes_training_text_stays_exact():
    terms = Glossary([Entry("Datei", "file")])
    finder = Finder(Patterns(), terms, Glossary([Entry("Berlin", "Berlin", "CITY")]))
    assert finder.full("de").find("Berlins Dateien") == [Span(8, 15, "TERM")]
    assert finder.find("Berlins Dateien") == []


@pytest.mark.parametrize(
    ("language", "target", "forms", "others"),
    [
        ("ru", "папка", "Папку, папок, Пап&ка", "папа, каталог"),
        ("ru", "учётная запись", "учетной записью", "учётная карточка"),
        ("de", "Datei", "Dateien, Dateiname, Konfigurationsdateien, Da_tei", "Daten, Kartei"),
        ("de", "Art", "Arten, Zahlungsart", "Artikel, Start, Karte"),
        ("de", "Notiz", "Adressnotiz", "Not"),
        ("de", "Drucker", "Druckern", "drücken, drucken"),
        ("en", "car", "Cars, car's", "card, care, cart, scar"),
        ("en", "child", "children", "childish"),
        ("tr", "dosya", "dosyalarınızı", "dost"),
        ("ar", "ملف", "الملف, والملفات", "مجلد"),
    ],
)
def test_a_target_term_may_be_in_any_form_and_in_no_other_word(language, target, forms, others):
    checker, terms = Checker("fr", language), [(Span(0, 3, "TERM"), target)]
    outputs = f"{forms}, {others}".split(", ")
    assert [output for output in outputs if checker.check("mot", output, terms).intact] == forms.split(", ")


def test_one_word_of_the_output_serves_one_term():
    terms = [(Span(0, 4, "TERM"), "Datei"), (Span(6, 11, "TERM"), "Datei")]
    assert Checker("en", "de").check("file, files", "Datei, Dateien", terms).intact
    assert not Checker("en", "de").check("file, files", "Datei, Ordner", terms).intact
    assert Checker("en", "de").check("name, files", "Dateinamen", [(terms[0][0], "Name"), terms[1]]).intact


@pytest.mark.parametrize(
    ("term", "output", "capital", "expected"),
    [
        ("folder", "_ is empty", True, "Folder is empty"),
        ("folder", "_ is empty", False, "folder is empty"),
        ("folder", "Delete _", True, "Delete folder"),
        ("folder", "It failed. _ is empty", True, "It failed. Folder is empty"),
        ("iPhone", "_ is empty", True, "iPhone is empty"),
    ],
)
def test_a_term_that_begins_a_sentence_gets_its_capital(term, output, capital, expected):
    def marked(text):
        return Marked(text.replace("_", MARK), [Span(text.index("_"), text.index("_") + 1, "MASK")])

    masks = [Mask(Span(0, 6, "TERM"), "TERM", term)]
    terms = capitalisable("Ordner leer" if capital else "ordner leer", 0, masks)
    assert restore(marked("_ leer"), masks, marked(output), [0], terms=terms) == expected
