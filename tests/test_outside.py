import re
import sys
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from namesake.backends.command import CommandBackend, run_command
from namesake.config.corpus import Languages
from namesake.config.system import Decoding, Masks
from namesake.corpus.finished import collect
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.glossary import Entry
from namesake.protect.loop import ProtectionLoop

LANGUAGES = Languages(source="en", target="de")


def results(lines, translate, terms=(), localise=True, **masks):
    decoding = Decoding(guarantee=True, localise_numbers=localise)
    backend = CommandBackend(["translate"], LANGUAGES, Masks(**masks), decoding)
    with patch("namesake.backends.command._answers", lambda _, texts, __: map(translate, texts)):
        return ProtectionLoop(backend, Finder.of({}, terms)).translate(lines)


def wrapped(*arguments, **options):
    found = results(*arguments, **options)
    assert not any(one.fell_back for one in found)
    return [one.text for one in found]


def python(code):
    return [sys.executable, "-c", f"import sys\nlines = sys.stdin.read().splitlines()\n{code}"]


def test_the_command_never_sees_a_span_and_its_order_is_followed():
    def translate(text):
        assert text == "Send X1 to X2 for X3"
        return "Für x3 an X2 X1 senden"

    terms = [Entry("the ledger", "das Hauptbuch", "TERM")]
    found = wrapped(["Send the ledger to kim@example.org for 1,250.50"], translate, terms, show_numbers=False)
    assert found == ["Für 1.250,50 an kim@example.org das Hauptbuch senden"]


@pytest.mark.parametrize("spelling", ["X#", "[#]", "9#9", "<m#/>", "#"])
@given(words=st.lists(st.sampled_from(["a", " ", "<b>x</b>", "%s", "X1", "[1]", "919", "{n}", ",", "é"])))
def test_a_command_that_changes_nothing_keeps_every_span_and_word(spelling, words):
    line = "".join(words)
    (found,) = wrapped([line], str, localise=False, spellings=[spelling])
    assert found.replace(" ", "") == line.replace(" ", "")


@pytest.mark.parametrize("written", ["1,250.50", "1.250,50"])
@pytest.mark.parametrize(("localise", "wanted"), [(True, "1.250,50"), (False, "1,250.50")])
def test_numbers_are_shown_first_and_get_the_separators_that_the_user_chose(written, localise, wanted):
    answers = {"Add 3 or 1,250.50 to X1 for $5": f"Nimm 3 oder {written} zu X1 für 5 $"}
    (found,) = results(["Add 3 or 1,250.50 to %s for $5"], answers.get, localise=localise)
    assert found.text == f"Nimm 3 oder {wanted} zu %s für 5 $"
    assert sorted(source for _, source in found.emitted) == [0, 1, 2, 3]


@pytest.mark.parametrize(("value", "wrong"), [("15", "50"), ("$5", "5 €"), ("3/4", "4/3"), ("-5 km", "5 km")])
def test_a_changed_value_is_masked_at_the_next_try(value, wrong):
    answers = {f"Take {value} now": f"Nimm {wrong} jetzt", "Take X1 now": "Nimm X1 jetzt"}
    assert wrapped([f"Take {value} now"], answers.get) == [f"Nimm {value} jetzt"]


@pytest.mark.parametrize(
    ("line", "translate"),
    [
        ("<h1>Open</h1><p>Close</p>", lambda text: text.replace("Close", "")),
        ("Prices are in € here", lambda _: "Preise sind hier"),
        ("Well done 🎉", lambda text: text.split()[-1]),
        ("Open the file", lambda _: "Öffne die die die die die Datei"),
    ],
)
def test_what_an_engine_loses_is_reported_even_where_a_translator_might(line, translate):
    (found,) = results([line], translate)
    assert found.fell_back and found.text == line


def test_a_dropped_sentence_is_asked_for_by_itself():
    line = "The file was not found anywhere. Please try again later."
    assert wrapped([line], lambda text: text.split(". ")[-1].upper()) == [line.upper()]


@given(
    words=st.lists(st.sampled_from(["a", " ", "<b>x</b>", "%s", "%d", "**c**", "{n}", "é", "3 ", "😀", "-v"]))
)
@example(words=["-v", " ", "a", "-v", "3 "])
def test_a_command_that_loses_every_mask_still_keeps_every_span_at_the_last_try(words):
    line = "".join(words)
    (found,) = wrapped([line], lambda text: re.sub(r"Q\d+Q", "", text), localise=False, spellings=["Q#Q"])
    assert found.replace(" ", "") == line.replace(" ", "")


def test_tags_keep_their_spacing():
    assert wrapped(["Open <b>the file</b>, then %s."], str) == ["Open <b>the file</b>, then %s."]


def test_only_broken_lines_are_tried_again():
    asked = []

    def drops_the_second_mask(text):
        asked.append(text)
        return text.replace("X2", "").replace("[", "[ ")

    assert wrapped(["Use %s now", "Use {a} or {b}"], drops_the_second_mask) == [
        "Use %s now",
        "Use {a} or {b}",
    ]
    assert asked == ["Use X1 now", "Use X1 or X2", "Use [1] or [2]"]


def test_a_retry_goes_sentence_by_sentence():
    def drops_all_but_the_last_sentence(text):
        return text.split(". ")[-1].replace("Use", "Nimm")

    assert wrapped(["Use {a} now.  Use {b}."], drops_all_but_the_last_sentence) == [
        "Nimm {a} now.  Nimm {b}."
    ]


def test_swapped_specifiers_count_as_broken():
    def swaps(text):
        return "X2 von X1" if "X" in text else text.replace("of", "von")

    assert wrapped(["%s of %d"], swaps) == ["%s von %d"]


def test_a_line_that_stays_broken_comes_back_as_its_source_with_its_problems():
    def poor(text):
        return "[1] und" if "[" in text else re.sub(r"[^a-z ]", "", text)

    fine, broken = results(["fine", "{a} and {b}"], poor)
    assert not fine.fell_back and broken.fell_back and broken.text == "{a} and {b}"
    assert "lost '{b}'" in broken.fallback_message()


def test_enclosing_tags_stay_in_place():
    assert wrapped(["<h1>Open</h1>"], {"Open": "Öffnen"}.get) == ["<h1>Öffnen</h1>"]


def test_blank_lines_and_line_separators_shift_nothing():
    command = python("print(*(line.upper() for line in lines if line.strip()), sep='\\r\\n')")
    assert run_command(command, ["a", "", " ", "b\u2028c\rd", "$(e)"]) == ["A", "", " ", "B C D", "$(E)"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (python("print('one')"), "read 2 lines and wrote 1"),
        (python("while True: print('y')"), "read 2 lines and wrote far more"),
        (python("sys.exit(4)"), "ended with status 4"),
        (python("sys.stdout.buffer.write(b'a\\n\\xff\\n')"), "line 2: not UTF-8"),
        (["no-such-translator"], "Cannot start the command: no-such-translator"),
    ],
)
def test_a_faulty_command_gets_one_message(command, message):
    with pytest.raises(NamesakeError, match=message):
        run_command(command, ["a", "b"])


def test_finished_files_are_read_as_people_save_them_and_must_be_complete(tmp_path):
    source, given, output = (tmp_path / name for name in ("source", "given", "output"))
    source.write_text("a\nb\n")
    given.write_bytes("\ufeffä\r\nb".encode())
    collect(source, given, output, tmp_path / "ties" / "vendor.json")
    assert output.read_bytes() == "ä\nb\n".encode()
    given.write_text("one\n")
    with pytest.raises(NamesakeError, match="given has 1 lines"):
        collect(source, given, output, tmp_path / "ties" / "vendor.json")


def test_a_finished_file_is_refused_once_its_source_has_changed(tmp_path):
    def collected(source, translation, system="vendor"):
        for name, text in (("source", source), ("given", translation)):
            (tmp_path / name).write_text("\n".join(text))
        collect(*(tmp_path / name for name in ("source", "given", "output", f"ties/{system}.json")))

    collected("abcd", "ABCD")
    collected("abcd", "ABCX")
    for changed in [("abce", "ABCX"), ("dcba", "ABCD"), ("efgh", "ABCX", "renamed")]:
        with pytest.raises(NamesakeError, match=r"translates an earlier .* delete .*vendor\.json"):
            collected(*changed)
    collected("efgh", "EFGX")


def test_a_copied_number_in_arabic_digits_gets_the_targets():
    backend = CommandBackend(["translate"], Languages(source="ar", target="en"), Masks(), None)
    with patch("namesake.backends.command._answers", lambda *_: ["٣٤٬٢٠٠٫٧ files"]):
        (result,) = ProtectionLoop(backend, Finder.of({}, ())).translate(["٣٤٬٢٠٠٫٧ ملف"])
    assert result.text == "34,200.7 files"
