"""Units that are more than one plain sentence, through a back end that translates word by word."""

import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesake import Translator
from namesake.cli.inputs import fill_document, translate_text
from namesake.config.corpus import Languages
from namesake.config.system import Decoding
from namesake.protect.interface import Attempt, Backend, Masking, Output
from namesake.protect.masks import mark
from namesake.text.spans import MARK, Span

WORDS = {
    "Sie": "You",
    "haben": "have",
    "eine": "one",
    "Datei": "file",
    "Dateien": "files",
    "löschen": "delete",
    "Benutzer": "User",
    "Speichern": "Save",
    "Einstellungen": "Settings",
    "Bearbeiten": "Edit",
    "Achtung": "Warning",
    "Fehler": "Error",
    "Danke": "Thanks",
    "hier": "here",
    "fehlt": "isn't there",
    "und": "&",
    "Zitat": '"quote" <3',
    "Prozent": "%",
}


def by_word(text):
    return re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), text)


class Scripted(Backend):
    """Its masks are written `@`, and keep their order."""

    def __init__(self, translate, target):
        self._translate, self.asked = translate, []
        self.languages, self.decoding = Languages(source="de", target=target), Decoding(guarantee=True)

    def attempts(self, patterns):
        return [Attempt(Masking(lambda *_: True))]

    def translate(self, sentences, attempt):
        texts = [sentence.source.text.replace(MARK, "@") for sentence in sentences]
        self.asked += texts
        outputs = []
        for text in map(self._translate, texts):
            places = [Span(*found.span(), "") for found in re.finditer("@", text)]
            outputs.append(Output(mark(text, places, ["TERM"] * len(places)), range(len(places))))
        return outputs


def translator(translate=by_word, target="en"):
    return Translator(Scripted(translate, target))


def translated(source, translate=by_word, target="en", dialects=()):
    (result,) = translator(translate, target).stream([source], dialects=dialects)
    assert not result.fell_back, result.problems
    assert sorted(index for _, index in result.emitted) == list(range(len(result.masks)))
    return result.text


def asked(source):
    model = translator(lambda text: text + "x")
    list(model.stream([source]))
    return model.backend.asked


FILES = "{n, plural, one {# Datei} other {# Dateien}}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"Sie haben {FILES}.", "{n, plural, one {You have # file.} other {You have # files.}}"),
        (f" Fehler. {FILES}!\n", " Error. {n, plural, one {# file!} other {# files!}}\n"),
        (
            "{a} {n, plural, offset:1 =0 {hier} one {# Datei} other {# Dateien}}",
            "{n, plural, offset:1 =0 {{a} here} one {{a} # file} other {{a} # files}}",
        ),
        (
            FILES + " {g, select, a {hier} other {Danke}}",
            "{g, select, a {{n, plural, one {# file here} other {# files here}}} "
            "other {{n, plural, one {# file Thanks} other {# files Thanks}}}}",
        ),
        (
            FILES + " {n, plural, one {fehlt} other {hier}}",
            "{n, plural, one {# file isn't there} other {# files here}}",
        ),
        (
            FILES + " {m, plural, other {hier #}}",
            "{n, plural, one {{m, plural, one {{n, number} file here #} other {{n, number} file here #}}} "
            "other {{m, plural, one {{n, number} files here #} other {{n, number} files here #}}}}",
        ),
        (
            "{d, date, short}: " + FILES,
            "{n, plural, one {{d, date, short}: # file} other {{d, date, short}: # files}}",
        ),
        ("%s haben " + FILES, "%s have {n, plural, one {# file} other {# files}}"),
        ("{{a}} haben " + FILES, "{{a}} have {n, plural, one {# file} other {# files}}"),
        (
            "Sie haben {0,choice,1#eine Datei|1<{0} Dateien}",
            "{0,choice,1#You have one file|1<You have {0} files}",
        ),
        ("{n} Datei | {n} Dateien", "{n} file | {n} files"),
        ("{1} eine Datei|[2,*] :count Dateien", "{1} one file|[2,*] :count files"),
        ("_Speichern", "_Save"),
        ("Ein&stellungen", "&Settings"),
        ("Sp&eichern...", "Sav&e..."),
        ("Bear_beiten", "_Edit"),
        ("&Speichern und löschen", "&Save && delete"),
        ('<a href="/Datei" title="Datei löschen">hier</a>', '<a href="/Datei" title="file delete">here</a>'),
        ("<img alt='Datei fehlt'>", "<img alt='file isn&#x27;t there'>"),
        ('<img alt="Zitat und %s">', '<img alt="&quot;quote&quot; &lt;3 &amp; %s">'),
        ('<b translate="no" title="Datei">x</b> hier', '<b translate="no" title="Datei">x</b> here'),
        ("BENUTZER LÖSCHEN", "USER DELETE"),
        ("<b>DATEI</b> %s LÖSCHEN: www.a.org/b", "<b>FILE</b> %s DELETE: www.a.org/b"),
        ("ACHTUNG: Datei hier", "WARNING: file here"),
        ("&SPEICHERN", "&SAVE"),
    ],
)
def test_a_unit_is_built_again(source, expected):
    assert translated(source) == expected


@pytest.mark.parametrize(
    ("dialect", "source", "expected"),
    [
        ("java", "Datei ''{0}'' fehlt", "file ''{0}'' isn''t there"),
        ("java", "{0} fehlt", "{0} isn''t there"),
        ("java", "{0,choice,0#fehlt|1<{0} fehlt}", "{0,choice,0#isn''t there|1<{0} isn''''t there}"),
        ("icu", "Datei '{'Datei'}' {a}", "file '{'Datei'}' {a}"),
        ("c", "%d Prozent hier", "%d %% here"),
        (
            "fluent",
            "Sie haben { $n ->\n  [one] eine Datei\n *[other] { $n } Dateien\n}",
            "{ $n ->\n    [one] You have one file\n   *[other] You have { $n } files\n}",
        ),
    ],
)
def test_the_models_text_is_escaped_for_the_dialect(dialect, source, expected):
    assert translated(source, dialects=dialect) == expected


def in_russian(text):
    forms = {"1 Datei": "1 файл", "21 Dateien": "21 файл", "2 Dateien": "2 файла", "5 Dateien": "5 файлов"}
    return forms.get(text, "@ файла")


@pytest.mark.parametrize("singular", ["# Datei", "eine Datei"])
def test_each_category_of_the_target_is_inflected_for_a_sample_count(singular):
    expected = "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}"
    assert translated(FILES.replace("# Datei}", singular + "}"), in_russian, "ru") == expected
    assert translated("{n} Datei|{n} Dateien", in_russian, "ru") == "{n} файл|{n} файла|{n} файлов"


def test_a_sample_that_the_model_spells_out_gives_way_to_the_placeholder():
    text = translated(FILES, lambda text: "@ шт" if "@" in text else "много", "ru")
    assert text == "{n, plural, one {# шт} few {# шт} many {# шт} other {# шт}}"


def test_the_target_decides_on_the_categories():
    source = "{n, plural, one {eine Datei} other {# Dateien}}"
    assert translated(source, target="ja") == "{n, plural, other {# files}}"
    # French shows `one` for zero too, unless zero has a branch.
    assert translated(source, target="fr").startswith("{n, plural, one {# files} ")
    assert " one {one file} " in translated(source.replace("one", "=0 {hier} one", 1), target="fr")


def test_many_selections_do_not_multiply():
    model = translator()
    (result,) = model.stream([" ".join(FILES.replace("{n,", f"{{n{i},") for i in range(20)) + " hier"])
    assert result.text.count("{# files}") == 20 and len(model.backend.asked) == 41


def test_a_message_that_is_too_large_comes_back_and_is_reported():
    source = "Datei"
    for depth in range(9):
        source = f"{{n{depth}, plural, other {{{source}}}}}"
    (result,) = translator(target="ar").stream([source])
    assert result.fell_back and result.text == source and "too many branches" in result.fallback_message()


def test_the_record_has_each_span_of_the_source_once():
    source = f"{{user}} haben {FILES} www.a.org"
    (result,) = translator().stream([source])
    assert [mask.text(source) for mask in result.masks] == ["{user}", "#", "#", "www.a.org"]
    assert [one["source"] for one in result.record()["emitted"]] == [0, 1, 3, 2]


def test_another_script_takes_accelerators_and_capitals():
    assert translated("&SPEICHERN", lambda _: "Сохранить", "ru") == "&СОХРАНИТЬ"


def test_an_ordinal_is_translated_with_a_number():
    endings = {"1": "1st", "2": "2nd", "3": "3rd", "4": "4th"}
    text = translated("{n, selectordinal, other {#. Versuch}}", lambda text: endings[text[0]] + " try")
    assert text == "{n, selectordinal, one {#st try} two {#nd try} few {#rd try} other {#th try}}"


def test_chinese_gets_its_accelerator_in_brackets():
    assert translated("&Öffnen...", lambda _: "打开...", "zh") == "打开(&O)..."


@pytest.mark.parametrize(
    ("source", "sentences"),
    [
        ("Die Datei konnte nicht\ngespeichert werden.", ["Die Datei konnte nicht gespeichert werden."]),
        ("Sie können die\r\nDatei nicht laden.", ["Sie können die Datei nicht laden."]),
        ("Laden fehlgeschlagen\nDie Datei fehlt.", ["Laden fehlgeschlagen", "Die Datei fehlt."]),
        ("Datei öffnen\nDatei schließen", ["Datei öffnen", "Datei schließen"]),
        ("Name: %s\nGröße: %d", ["Name: @", "Größe: @"]),
        ("Die Einstel-\nlungen\n\nsind da.", ["Die Einstellungen", "sind da."]),
        ("Prüfe:\n- den Namen\n- das Wort des\n  Tages", ["Prüfe:", "den Namen", "das Wort des Tages"]),
        ("  -a, --all   alle, auch\n              diese\n  -v          mehr", ["alle, auch diese", "mehr"]),
        ("Fehler. Bitte erneut versuchen. Danke.", ["Fehler.", "Bitte erneut versuchen.", "Danke."]),
        ("Fehler in %s. Datei fehlt.", ["Fehler in @.", "Datei fehlt."]),
        ("Es sind 5. Bitte warten.", ["Es sind @.", "Bitte warten."]),
        ("Der 2. Versuch, der %d. Fehler", ["Der @. Versuch, der @. Fehler"]),
        ("Dr. J. Vogel zahlt z. B. inkl. Steuern.", ["Dr. J. Vogel zahlt z. B. inkl. Steuern."]),
        ("Obst usw. Das reicht.", ["Obst usw.", "Das reicht."]),
        ("Ist <b>falsch. Bitte</b> neu.", ["Ist @falsch.", "Bitte@ neu."]),
        ("<b>Fertig.</b> Weiter", ["Fertig.", "Weiter"]),
        ("REST API", ["Rest API"]),
        ("PDF UND HTML", ["PDF und HTML"]),
        ("UUID", ["UUID"]),
    ],
)
def test_the_model_sees_whole_sentences_one_by_one(source, sentences):
    assert asked(source) == sentences


def test_layout_is_kept_and_long_lines_are_wrapped_again():
    table = "\nFehler:\n\n  -a   Datei löschen\n  -b   Speichern\n"
    assert translated(table) == "\nError:\n\n  -a   file delete\n  -b   Save\n"
    words = [f"wort{letter}" for letter in "abcdefghijklmnopqrstuv"]
    source = "  " + " ".join(words[:11]) + "\n  " + " ".join(words[11:]) + "."
    lines = translated(source, lambda text: text.replace("wort", "longer")).split("\n")
    assert len(lines) == 3 and all(line.startswith("  longer") and len(line) <= 68 for line in lines)


@pytest.mark.parametrize("fault", [lambda text: text, lambda _: "", lambda _: "so so so so so so so so so"])
def test_an_incomplete_sentence_is_put_another_way(fault):
    def translate(text):
        return fault(text) if text == "Sie haben eine Datei hier." else by_word(text)

    assert translated("Danke. Sie haben eine Datei hier.", translate) == "Thanks. You have one file here."


def test_a_sentence_that_loops_is_tried_in_clauses():
    def translate(text):
        return "so so so so so so so so so" if "," in text else by_word(text)

    assert translated("Sie haben Dateien, eine Datei hier.", translate) == "You have files, one file here."


def test_an_empty_sentence_or_a_broken_branch_fails_the_unit():
    model = translator(lambda text: "" if "Dateien" in text else by_word(text))
    sources = ["Danke. Dateien hier. Danke.", FILES]
    assert [(one.fell_back, one.text) for one in model.stream(sources)] == [(True, one) for one in sources]


PIECES = [
    FILES,
    "{g, select, a {#} other {'{'}}",
    "Datei",
    "DATEI",
    " ",
    "\n",
    ". ",
    "|",
    "&",
    "_",
    "'",
    "%s",
]
PIECES += [
    "{a}",
    "<b title='Datei'>",
    "</b>",
    "   ",
    "- ",
    "{0,choice,0#a|1<{0} b}",
    "5",
    ",",
    "#",
    "{",
    "。",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=7), st.sampled_from([(), ("icu",), ("java",), ("c",)]))
def test_any_unit_is_intact_or_comes_back(pieces, dialects):
    source, model = "".join(pieces), translator(target="pl")
    (result,) = model.stream([source], dialects=dialects)
    if result.fell_back:
        assert result.text == source and result.problems
    else:
        assert model.checker.check(source, result.text, dialects=dialects).intact


def test_a_file_takes_nothing_in_the_source_language(tmp_path, capsys):
    texts = [f"Sie haben {FILES}", "Danke. Es geht nicht weiter.", "Rechnungen", "Status", "Datei\\nlöschen."]
    entries = "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in texts)
    (tmp_path / "a.po").write_text(
        entries + '#, java-format\nmsgid "{0} fehlt"\nmsgstr ""\n', encoding="utf-8"
    )
    model = translator()
    sink = io.BytesIO()
    assert fill_document(model, tmp_path / "a.po", None, sink, any_language=False) == 2
    content = sink.getvalue().decode()
    assert all(f'msgstr "{text}"' in content for text in ("Status", "file delete.", "{0} isn''t there"))
    assert "{You have # files}" in content
    assert capsys.readouterr().err.count("in the source language") == 2


def test_a_doubtful_line_is_reported_and_is_no_failure(tmp_path, capsys):
    (tmp_path / "in").write_text("Danke\nDie Ports 80,443 haben Fehler.\n")
    with (tmp_path / "in").open("rb") as lines:
        assert translate_text(translator(), lines, "in", io.BytesIO()) == 0
    assert "in, line 2: doubtful '80,443'" in capsys.readouterr().err


def test_an_inline_code_is_repeated_in_the_branches_that_the_target_adds(tmp_path):
    message = '{N, plural, =0 {hier} other {<x id="INTERPOLATION"/> Dateien}}'
    (tmp_path / "a.xlf").write_text(
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2"><file source-language="de"><body>'
        f'<trans-unit id="1"><source>{message}</source></trans-unit></body></file></xliff>'
    )
    sink = io.BytesIO()
    assert fill_document(translator(), tmp_path / "a.xlf", None, sink, any_language=False) == 0
    assert sink.getvalue().count(b'<x id="INTERPOLATION"/> files}') == 2


def test_a_sentence_that_goes_on_under_its_tags_indentation_is_one():
    assert asked("Die Datei konnte nicht\n      angelegt werden.") == [
        "Die Datei konnte nicht angelegt werden."
    ]
    assert asked("Alle Dateien\n  neue\n  alte") == ["Alle Dateien", "neue", "alte"]


def test_a_short_line_that_comes_back_as_it_was_is_reported(tmp_path, capsys):
    (tmp_path / "in").write_text("Datei löschen\n%s öffnen\nOK\nStatus\n", "utf-8")
    with (tmp_path / "in").open("rb") as lines:
        assert translate_text(translator(str), lines, "in", io.BytesIO()) == 0
    assert re.findall(r"line (\d): the model left", capsys.readouterr().err) == ["1", "2"]
