"""Faults of a line as a whole, and the human translations that only look like them."""

import pytest

from namesake.check.checker import Checker
from namesake.check.diagnosis import diagnose
from namesake.find.accelerators import find_accelerator

SAVED = "The file was saved. You can now close the window safely."


def found(languages, source, output):
    verdict = Checker(*languages.split("-", 1)).check(source, output)
    return [f"{fault.severity} {fault.kind} {fault.label}" for fault in diagnose(verdict, source, output)]


@pytest.mark.parametrize("output", ["", "  ", "\u200b", "\n", "..."])
def test_an_empty_output_is_an_error_that_counts_with_no_span(output):
    verdict = Checker("de", "en").check("Die Datei wurde gespeichert.", output)
    assert [(problem.kind, problem.severity) for problem in verdict.problems] == [("empty", "error")]
    assert verdict.is_scored and not verdict.intact


@pytest.mark.parametrize(
    ("languages", "source"),
    [
        ("en-de", "Delete this file"),
        ("de-en", "Die Datei speichern"),
        ("en-ja", "Could not open %s for writing."),
        ("ru-en", "Не удалось открыть файл"),
        ("ar-en", "تعذر فتح الملف"),
        ("ja-en", "ファイルを開けませんでした"),
    ],
)
def test_a_copied_source_is_a_warning(languages, source):
    assert found(languages, source, source) == ["warning untranslated LINE"]


@pytest.mark.parametrize(
    "source",
    [
        "",
        "Status",
        "Ursula von der Leyen",
        "Bank of America",
        "%s: %d / %d",
        "git bisect reset",
        "https://a.org/b c",
    ],
)
def test_what_needs_no_translation_may_be_copied(source):
    assert found("en-de", source, source) == []


def test_a_text_may_be_copied_into_another_region_of_its_language():
    assert found("en-en_GB", SAVED, SAVED) == []


@pytest.mark.parametrize(
    ("languages", "source", "output"),
    [
        ("en-de", SAVED, "Die Datei wurde gespeichert."),
        ("en-de", SAVED, "Sie können das Fenster nun schließen."),
        ("en-zh", SAVED, "文件已保存。"),
        ("en-th", SAVED, "บันทึกไฟล์แล้ว"),
        ("ja-en", "ファイルを保存しました。ウィンドウを安全に閉じることができます。", "The file was saved."),
        ("de-en", "Fehler. Bitte erneut versuchen. Danke.", "Error. Try again."),
    ],
)
def test_a_dropped_sentence_is_a_warning(languages, source, output):
    assert found(languages, source, output) == ["warning dropped SENTENCE"]


@pytest.mark.parametrize(
    ("languages", "source", "output"),
    [
        ("en-de", SAVED, "Die Datei wurde gespeichert, Sie können das Fenster jetzt schließen."),
        ("en-zh", SAVED, "文件已保存，现在可以安全地关闭窗口。"),
        ("de-en", "Dr. Müller bringt z. B. die Unterlagen mit.", "Dr Müller brings files."),
        ("en-de", "No, no, no, no!", "Nein, nein, nein, nein!"),
        ("en-de", "It is very good", "Es ist sehr, sehr gut"),
        ("en-zh", "Owner: ", "所有者："),
        ("en-fr", "Owner:", "Propriétaire : "),
        ("en-ja", "Save _as", "名前を付けて保存(_A)"),
        ("en-de", "&Find && replace", "Suchen && &ersetzen"),
        ("en-de", "R&D", "Forschung"),
    ],
)
def test_a_good_translation_raises_nothing(languages, source, output):
    assert found(languages, source, output) == []


@pytest.mark.parametrize(
    ("languages", "source", "output"),
    [
        ("de-en", "Vorschau", "Preview preview preview preview."),
        ("de-en", "Der Name der Datei fehlt", "The name of the name of the name of the file"),
        (
            "de-en",
            "Die Datei fehlt hier leider.",
            "The file is not here, sadly. The file is not here, sadly.",
        ),
        ("en-zh", "Preview", "预览预览预览预览预览预览"),
        ("en-ru", "Preview", "вид, вид, вид, вид, вид"),
    ],
)
def test_a_loop_is_a_warning(languages, source, output):
    assert found(languages, source, output) == ["warning repeated WORDS"]


@pytest.mark.parametrize(
    ("source", "output"), [("Owner: ", "Besitzer:"), (" and", "und"), ("Done\n", "Fertig ")]
)
def test_lost_outer_whitespace_is_a_warning(source, output):
    assert found("en-de", source, output) == ["warning lost WHITESPACE"]


@pytest.mark.parametrize(
    ("source", "output", "kind"),
    [("&Print", "Drucken", "lost"), ("_Save", "&Speichern", "lost"), ("E&xit", "&Beenden(&X)", "duplicated")],
)
def test_an_accelerator_must_come_once(source, output, kind):
    assert found("en-de", source, output) == [f"warning {kind} ACCELERATOR"]


@pytest.mark.parametrize(
    ("label", "plain", "key"),
    [
        ("&Print", "Print", "P"),
        ("Ein&stellungen", "Einstellungen", "s"),
        ("Speichern _unter…", "Speichern unter…", "u"),
        ("Calenda_r:", "Calendar:", "r"),
        ("&Файл", "Файл", "Ф"),
        ("印刷(&P)...", "印刷...", "P"),
        ("저장 (_S)", "저장", "S"),
        ("&Open {file_name}", "Open {file_name}", "O"),
        ("Drag && &drop", "Drag && drop", "d"),
    ],
)
def test_an_accelerator_is_found_and_set_aside(label, plain, key):
    accelerator = find_accelerator(label)
    assert (accelerator.removed_from(label), accelerator.key) == (plain, key)


@pytest.mark.parametrize(
    "text",
    [
        "AT&T",
        "Q&A",
        "Tips & tricks",
        "Tips &amp; tricks",
        "user_id",
        "MAX_SIZE",
        "_very good_",
        "__init__",
        "https://a.org/?a=1&b=2",
        "Edit _config.yml",
        "The key _id is missing.",
        "%(user_name)s",
        "de_DE",
    ],
)
def test_other_markers_are_no_accelerator(text):
    assert find_accelerator(text) is None
