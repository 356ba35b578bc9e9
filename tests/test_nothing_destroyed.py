"""What `translate` does to an output that exists, and the files that it refuses."""

import gc
import os
import shlex
import shutil
import signal
import subprocess
import sys

import polib
import pytest
from keyed_files import filled, save, text_of
from typer.testing import CliRunner

from namesake.cli import app
from namesake.cli.destinations import check_formats, check_not_an_input
from namesake.cli.inputs import DOCUMENT_START
from namesake.cli.options import writing
from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.collector import RARELY
from namesake.formats.registry import FORMATS
from namesake.protect.filling import translate_document

HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
TEMPLATE = 'msgid ""\nmsgstr ""\n\n' + "".join(
    f'msgid "{word}"\nmsgstr ""\n\n' for word in ("New", "Open", "Old")
)
REVIEW = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def xliff(units, languages="source-language='en' target-language='de'"):
    return (
        "<?xml version='1.0'?>\n<xliff xmlns='urn:oasis:names:tc:xliff:document:1.2' version='1.2'>"
        f"<file {languages}><body>\n{units}\n</body></file></xliff>"
    )


def command(program, *arguments):
    engine = ["--command", shlex.join([sys.executable, "-c", program]), "--languages", "de-en", "--no-cache"]
    return [sys.executable, "-c", "from namesake.cli import main; main()", "translate", *engine, *arguments]


def test_a_template_fills_a_catalog_and_keeps_its_translations(tmp_path):
    own = HEADER + '\n# Checked.\nmsgid  "Open"\nmsgstr "Öff" "nen"\n\nmsgid "Gone"\nmsgstr "Weg"'
    found = text_of(tmp_path, ".po", TEMPLATE, own + '\n\n#~ msgid "Old"\n#~ msgstr "Alt"\n')
    assert found == own + '\n\n#, fuzzy\nmsgid "New"\nmsgstr "«New»"\n\nmsgid "Old"\nmsgstr "Alt"\n'
    assert filled(tmp_path, ".po", TEMPLATE, found) == (found.encode(), [], [])
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "--check-format", "-o", os.devnull, tmp_path / "target.po"], check=True)


def test_a_translation_in_the_input_fills_an_empty_entry_but_replaces_none(tmp_path):
    entries = HEADER + '\nmsgid "A"\nmsgstr "{}"\n\n# Mine.\nmsgid "B"\nmsgstr "{}"\n'
    source = entries.format("x", "y").replace("# Mine.\n", "")
    assert text_of(tmp_path, ".po", source, entries.format("z", "")) == entries.format("z", "y")


def test_an_xliff_output_keeps_its_bytes_and_gains_what_it_lacks(tmp_path):
    def unit(name, source, target=""):
        return f'<trans-unit id="{name}"><source>{source}</source>{target}</trans-unit>'

    own = "<trans-unit  id='a'><source>Open</source><target>&#214;ffnen<x id='1'></x></target></trans-unit>\n"
    source = xliff(unit("a", "Open") + unit("b", "Changed") + unit("c", "New"), "source-language='en'")
    new = [
        unit(name, text, f"<target {REVIEW}>«{text}»</target>")
        for name, text in (("b", "Changed"), ("c", "New"))
    ]
    assert text_of(tmp_path, ".xlf", source, xliff(own + unit("b", "Old"))) == xliff(own + "\n".join(new))


@pytest.mark.parametrize(
    ("suffix", "source", "target", "message"),
    [
        (".po", TEMPLATE, "my notes", "target.po, line 1: not valid PO"),
        (".po", TEMPLATE, HEADER.replace(": de", ": fr"), "target.po, line 1: the target language is fr"),
        (
            ".po",
            HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid "a"\nmsgstr "ä"',
            None,
            "but the file is UTF-8",
        ),
        (".xlf", xliff(""), xliff("").replace(":1.2", ":2.0"), "different versions"),
    ],
)
def test_a_file_that_cannot_be_filled_safely_is_refused(tmp_path, suffix, source, target, message):
    with pytest.raises(NamesakeError, match=message):
        filled(tmp_path, suffix, source, target)


def test_a_file_named_for_another_language_is_refused(tmp_path):
    with pytest.raises(NamesakeError, match=r"fr\.json: the target language is fr"):
        translate_document(save(tmp_path / "en.json", "{}"), None, "en", "de", output=tmp_path / "fr.json")


def test_a_catalog_with_nothing_to_fill_keeps_its_bytes(tmp_path):
    own = (HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid\n"Open"\nmsgstr "Öffnen"').encode("latin-1")
    assert filled(tmp_path, ".po", own).content == own


def test_a_text_takes_the_translation_that_the_file_has_for_it(tmp_path):
    entries = HEADER + '\nmsgid "Open"\nmsgstr "Öffnen"\n\n{}msgctxt "menu"\nmsgid "Open"\nmsgstr "{}"\n'
    assert text_of(tmp_path, ".po", entries.format("", ""), translate=None) == entries.format(
        "#, fuzzy\n", "Öffnen"
    )
    assert "«Open»" in text_of(tmp_path, ".po", entries.format("", "").replace("\n\n", "\n\n#, fuzzy\n", 1))
    source = '{"a": "Hi {{n}}", "b": "Hi {{n}}"}'
    assert text_of(tmp_path, ".json", source, '{"a": "Na {{n}}"}') == '{"a": "Na {{n}}", "b": "Na {{n}}"}'
    assert "«Hi {{n}}»" in text_of(tmp_path, ".json", source, '{"a": "Na {{m}}"}')


@pytest.mark.parametrize(
    "names",
    ["m.tmx -", "a.yml b.yml", "a.txt b.csv", "f.po out.xlf", "a.txt en.json", "de.json en.po", "- a.md"],
)
def test_a_structured_file_is_never_taken_for_lines_or_for_another_format(tmp_path, names):
    with pytest.raises(NamesakeError, match=r"cannot be translated|of the same format"):
        check_formats(*(tmp_path / name for name in names.split()))


def test_structured_text_is_known_by_its_first_line():
    assert all(
        map(DOCUMENT_START.match, ["{", '{"a": "b"}', '[{"id": 1}]', '<?xml version="1.0"?>', "<tmx>"])
    )
    assert not any(
        map(DOCUMENT_START.match, ["{name} ist da", "[1] Siehe", "<b>Hallo</b>", '{"a"} ist leer'])
    )


def test_an_output_that_is_read_in_another_role_is_refused(tmp_path):
    terms, text, messages, catalog, weights = (
        save(tmp_path / name, "x") for name in ("terms.txt", "a.txt", "de.json", "a.po", "model/model.json")
    )
    (link := tmp_path / "link.txt").hardlink_to(terms)
    for output, source in ((link, text), (text, text), (messages, messages), (weights, messages)):
        with pytest.raises(NamesakeError, match="would be lost"):
            check_not_an_input(output, source, [terms, weights.parent, "org/name"])
    check_not_an_input(catalog, catalog, [terms, weights.parent])


@pytest.mark.parametrize("was_there", [True, False])
def test_an_output_that_changed_during_the_run_is_left_alone(tmp_path, was_there):
    path = save(tmp_path / "f.po", "old") if was_there else tmp_path / "f.po"
    with pytest.raises(NamesakeError, match="changed during the run"), writing(path) as sink:
        sink.write(b"ours")
        path.write_text("theirs")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("theirs", [path])


def test_a_terminated_run_leaves_nothing_behind(tmp_path):
    source = save(tmp_path / "in.txt", "Guten Tag\n")
    program = "import os, sys; os.kill(os.getppid(), 15); sys.stdin.read()"
    done = subprocess.run(command(program, "-i", source, "-o", tmp_path / "out.txt"), timeout=60)
    assert (done.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [source])


def test_stdout_by_name_is_added_to_and_the_filled_keys_are_listed(tmp_path):
    log, source = save(tmp_path / "log.txt", "earlier\n"), save(tmp_path / "de.json", '{"a": "Guten Tag"}')
    arguments = command(
        "import sys\nfor _ in sys.stdin: print('Good day')", "-i", source, "-o", "/dev/stdout"
    )
    with log.open("ab") as stream:
        done = subprocess.run(arguments, stdout=stream, stderr=subprocess.PIPE, text=True, check=True)
    assert log.read_text() == 'earlier\n{"a": "Good day"}'
    assert 'Review them:\n  key "a"' in done.stderr


@pytest.mark.parametrize("format", ["po", "mo"])
def test_an_arabic_singular_is_paired_with_the_form_for_one(tmp_path, format):
    rule = (
        "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5;"
    )
    forms = "".join(f'msgstr[{index}] "form {index}"\n' for index in range(6))
    content = (
        HEADER.replace(": de", ": ar") + f'"Plural-Forms: {rule}\\n"\n\nmsgid "a"\nmsgid_plural "b"\n{forms}'
    )
    path = save(tmp_path / f"a.{format}", content if format == "po" else polib.pofile(content).to_binary())
    pairs = FORMATS[format].read([InputFile(path)], ("en", "ar"), Layout(format=format))
    assert [pair[:2] for pair in pairs] == [("a", "form 1"), ("b", "form 5")]


def test_xliff_that_awaits_review_is_no_corpus(tmp_path):
    states = ["needs-review-l10n", "needs-translation", "needs-adaptation", "new", "translated", "final"]
    marks = [*(f'state="{state}"' for state in states), 'state-qualifier="mt-suggestion"']
    units = (f"<trans-unit><source>a</source><target {mark}>{mark}</target></trans-unit>" for mark in marks)
    pairs = FORMATS["xliff"].read(
        [InputFile(save(tmp_path / "a.xlf", xliff("".join(units))))], ("en", "de"), None
    )
    assert [pair.target for pair in pairs] == ['state="translated"', 'state="final"']


def test_a_header_may_be_wrapped_anywhere(tmp_path):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; char"\n"set=ISO-"\n"8859-1\\n"\n'
    path = save(tmp_path / "a.po", (header + 'msgid "a"\nmsgstr "ä"').encode("latin-1"))
    assert [unit.target for unit in FORMATS["po"].open(path).units(("en", "de"))] == ["ä"]


def test_a_template_is_not_filled_in_place(tmp_path):
    template = save(tmp_path / "app.pot", TEMPLATE)
    with pytest.raises(NamesakeError, match="is the input"):
        check_not_an_input(template, template, [])


def test_a_file_in_place_of_the_model_is_not_looked_up(tmp_path):
    arguments = ["translate", "--languages", "en-de", str(save(tmp_path / "app.pot", TEMPLATE))]
    with pytest.raises(NamesakeError, match="put -i before it"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_garbage_collector_waits_only_while_a_file_is_filled(tmp_path):
    usual, seen = gc.get_threshold(), []

    def translate(texts, _):
        seen.append(gc.get_threshold()[0])
        return texts

    filled(tmp_path, ".po", TEMPLATE, translate=translate)
    assert seen == [RARELY] and gc.get_threshold() == usual
