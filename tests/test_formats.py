"""What holds for a format whichever command reads it."""

import shutil
import subprocess
import sys

import polib
import pytest

from namesake.audit.inputs import bilingual_file
from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.registry import document_format
from namesake.protect.filling import translate_document

ODD_PO = r"""msgid ""
msgstr "Language: de\nContent-Type: text/plain; char"
"set=ISO-8859-1\nPlural-Forms: nplurals=2; plural=n!=1;\n"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Alt"

#, c-format, no-wrap
msgid
"Hel" "lo %s"
  msgstr"Gr\374\xdf" "e, schöne %s"
msgctxt "a" msgid "Tab\t" msgstr "Tab\a"

msgid "One"
msgid_plural "Many"
msgstr [0] "Eins"
msgstr[ 1 ] "Viele"
"""
HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
SEGMENT = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file source-language="en" target-language="de"><body><trans-unit id="u">
<source><g id="b">Open</g> <x id="n"/></source>{}</trans-unit></body></file></xliff>"""


def units(path):
    return list(document_format(path).open(path).units(("en", "de")))


@pytest.fixture
def odd_po(tmp_path):
    (tmp_path / "a.po").write_bytes(ODD_PO.encode("latin-1"))
    return tmp_path / "a.po"


def test_po_is_read_however_its_strings_are_laid_out(odd_po):
    hello, tab, plural = units(odd_po)
    assert hello[:6] == (
        "Hello %s",
        "Grüße, schöne %s",
        "translated",
        'msgid "Hello %s"',
        12,
        ("gettext", "c-format"),
    )
    assert (tab.source, tab.target, tab.line) == ("Tab\t", "Tab\a", 13)
    assert [(form.target, 1 in form.counts) for form in plural.forms] == [("Eins", True), ("Viele", False)]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_msgfmt_reads_the_same_texts(odd_po, tmp_path):
    subprocess.run(["msgfmt", odd_po, "-o", tmp_path / "a.mo"], check=True)
    compiled = {e.msgid: e.msgstr or e.msgstr_plural[0] for e in polib.mofile(tmp_path / "a.mo")}
    assert {unit.source: unit.target for unit in units(odd_po)} == compiled


def test_filling_changes_only_the_empty_string_and_the_flags(tmp_path):
    text = (
        HEADER + '\nmsgid  "a" "b"\t\nmsgstr\n "c"  \n#:  x\n{}#| msgid "e"\nmsgid\n"d"\nmsgstr "{}"  \n# end'
    )
    (tmp_path / "a.po").write_text(text.format("", ""))
    filled = translate_document(tmp_path / "a.po", lambda lines, _: ["D"], "en", "de")
    assert filled.content.decode() == text.format("#, fuzzy\n", "D")


def test_a_plural_rule_that_cannot_be_computed_gets_a_message(tmp_path):
    entry = '"Plural-Forms: nplurals=2; plural=n%0;\\n"\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\n'
    (tmp_path / "a.po").write_text(HEADER + entry)
    with pytest.raises(NamesakeError, match="line 1: the header has no valid Plural-Forms"):
        translate_document(tmp_path / "a.po", list, "en", "de")


@pytest.mark.parametrize("name", ["a.xlf", "a.sdlxliff", "a.MQXLIFF", "a.mxliff"])
def test_an_xliff_segment_reads_the_same_everywhere(tmp_path, name):
    path, shown = tmp_path / name, []
    path.write_text(SEGMENT.format(""))
    assert translate_document(path, lambda lines, _: shown.extend(lines) or lines, "en", "de").filled == 1
    path.write_text(SEGMENT.format('<target><x id="n"/> <bx id="b"/>öffnen<ex id="b"/></target>'))
    [unit] = document_format(path).read([InputFile(path)], ("en", "de"), Layout())
    [segment] = bilingual_file(path, None).rows
    assert shown == [unit.source] == [segment.source] == ["<g1>Open</g1> <x2/>"]
    assert [unit.target] == segment.outputs == ["<x2/> <g1>öffnen</g1>"]


def test_the_registry_loads_no_formats_library():
    code = "import sys, namesake.formats.registry; print({'lxml', 'polib', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
