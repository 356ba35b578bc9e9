import re
import shutil
import subprocess

import pytest

from namesake.errors import NamesakeError
from namesake.formats.registry import is_fillable
from namesake.protect.filling import translate_document

HEADER = r"""# A catalog.
msgid ""
msgstr ""
"Language: de_DE\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
DONE = r"""#, fuzzy
#| msgid "Opn"
msgid "Open"
msgstr  "Öffnen"


#. kept though obsolete
#~ msgid "Old"
#~ msgstr ""
"""
TEMPLATE = r"""#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#, python-format
msgid "One hour"
msgid_plural "%d hours"
msgstr[0] ""
msgstr[1] ""

#, python-brace-format
msgid "\n{user} said \"hi\"\n"
msgstr ""
"""


def marked(lines, dialects):
    return [re.sub(r"\S(?:.*\S)?", r"«\g<0>»", line) for line in lines]


@pytest.fixture
def run(tmp_path):
    def translated(content, translate=marked, target="de", **options):
        path = tmp_path / "app.po"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return translate_document(path, translate, "en", target, **options)

    return translated


def test_documents_are_known_by_suffix():
    assert all(map(is_fillable, ["a.po", "a.POT", "a.xlf", "a.xliff", "a.sdlxliff", "a.mqxliff", "a.mxliff"]))
    assert not is_fillable("a.txt")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_untranslated_entries_change(run, newline):
    entry = '# why\n#. hint\n#: a.c:1\n{}msgctxt "menu"\nmsgid "\\n One\\n\\nTwo\\n"\nmsgstr "{}"\n\n'
    before = HEADER + entry.format("", "") + DONE
    after = HEADER + entry.format("#, fuzzy\n", '"\n"\\n"\n" «One»\\n"\n"\\n"\n"«Two»\\n') + DONE
    assert run(before.replace("\n", newline)) == (after.replace("\n", newline).encode(), ['"One Two"'], [])


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", ["One file", "%d files"]),
        ("fr", ["%d files"] * 2),
        ("ja", ["%d files"]),
        ("zh", ["%d files"]),
        ("ru", ["%d files"] * 3),
    ],
)
def test_a_template_gets_the_languages_plural_forms(run, language, forms):
    text = run(TEMPLATE, target=language).content.decode()
    assert f"Language: {language}\\n" in text
    assert f"nplurals={len(forms)};" in text
    assert "".join(f'msgstr[{index}] "«{form}»"\n' for index, form in enumerate(forms)) + "\n" in text


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("language", ["de", "fr", "ja", "ru", "ar"])
@pytest.mark.parametrize("template", [TEMPLATE, TEMPLATE.partition("\n\n")[2]], ids=["header", "no header"])
def test_msgfmt_accepts_the_result(run, template, language):
    result = run(template, target=language)
    command = ["msgfmt", "--check-format", "--check-header", "--use-fuzzy", "-o", "-", "-"]
    checked = subprocess.run(command, input=result.content, capture_output=True)
    assert (result.filled, checked.returncode) == (3, 0), checked.stderr


def test_a_plural_keeps_the_forms_it_has(run):
    text = run(
        HEADER + 'msgid "cat"\nmsgid_plural "cats"\nmsgstr[0] "Katze"\nmsgstr[1] ""\n'
    ).content.decode()
    assert text.endswith(
        '#, fuzzy\nmsgid "cat"\nmsgid_plural "cats"\nmsgstr[0] "Katze"\nmsgstr[1] "«cats»"\n'
    )


@pytest.mark.parametrize("translation", [None, "", "%s", "%d %s", "%s %d 5%"])
def test_a_failed_entry_is_left_and_reported(run, translation):
    content = HEADER + '#, c-format\nmsgid "%s has %d"\nmsgstr ""\n'
    result = run(content, lambda lines, _: [translation])
    assert (result.content.decode(), result.filled) == (content, 0)
    assert 'app.po, line 8: "%s has %d" is left untranslated' in result.failed[0]


def test_each_whole_text_is_translated_once_for_each_format(run):
    batches = []
    entry = '#, {}\nmsgctxt "{}"\nmsgid "{}"\nmsgstr ""\n\n'
    rows = [
        ("c-format", 1, "a\\nb"),
        ("c-format", 2, "a\\nb"),
        ("java-format", 3, "b "),
        ("c-format", 4, "b "),
    ]
    content = HEADER + "".join(entry.format(*row) for row in rows)
    assert run(content, lambda *batch: batches.append(batch) or batch[0]).filled == 4
    assert batches == [(["a\nb", "b "], ("gettext", "c-format")), (["b "], ("gettext", "java-format"))]


@pytest.mark.parametrize("language", ["fr", "ru"])
def test_a_form_for_several_counts_keeps_the_count_without_a_flag_too(run, language):
    content = 'msgid "One file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    assert 'msgstr[0] "«%d files»"' in run(content, target=language).content.decode()


def test_a_declared_charset_becomes_utf8(run):
    content = (HEADER.replace("UTF-8", "ISO-8859-15") + 'msgid "5 €"\nmsgstr ""\n').encode("iso-8859-15")
    text = run(content).content.decode()
    assert "charset=UTF-8" in text
    assert 'msgstr "«5 €»"' in text


def test_another_language_is_refused_unless_overridden(run):
    content = HEADER + 'msgid "a"\nmsgstr ""\n'
    with pytest.raises(NamesakeError, match=r"target language is de_DE.*--any-language"):
        run(content, target="fr")
    assert run(content, target="fr", any_language=True).filled == 1


@pytest.mark.parametrize(
    ("entries", "line"),
    [
        (b'msgid "a\nmsgstr ""\n', 8),
        (b'msgid "a "b" c"\nmsgstr ""\n', 8),
        (b'msgid "a"\n', 8),
        (b'#: a.c\nmsgid "a"\n\n#: b.c\nmsgid "b"\nmsgstr ""\n', 9),
        (b'msgid "a"\nmsgstr ""\n<<<<<<< HEAD\n', 10),
        (b'msgid "a"\nmsgstr "\xe4"\n', 9),
    ],
)
def test_a_malformed_file_names_the_line(run, entries, line):
    with pytest.raises(NamesakeError, match=f"app.po, line {line}: "):
        run(HEADER.encode() + entries)
