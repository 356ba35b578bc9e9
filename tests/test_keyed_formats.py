"""Android's resources, Java's properties, Fluent, and Apple's two formats."""

import json
import shutil
import subprocess

import javaproperties
import pytest
from keyed_files import filled, save, text_of, units

from namesake.errors import NamesakeError
from namesake.formats import archives
from namesake.formats.archives import InputFile
from namesake.formats.registry import FORMATS, ONE_EACH, corpus_format, localisation_format

XLIFF = ' xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"'
ANDROID = f"""<?xml version="1.0" encoding="utf-8"?>
<resources{XLIFF}>
    <!-- Names -->
    <string name="app" translatable="false">Pod</string>
    <string name="hi">It\\'s <b>new</b> &amp; <xliff:g id="n">%1$s</xliff:g></string> <!-- greets -->
    <plurals name="files">
        <item quantity="one">One file</item>
        <item quantity="other">%d files</item>
    </plurals>
    <string-array name="days">
        <item>@string/hi</item>
        <item>Never</item>
    </string-array>
</resources>
"""
FLUENT = """# A licence.

## Files

-brand = Fox
    .gender = male
# The title.
title = Hello, { $name }
    .accesskey = H
    .label =
        Two
        lines
bye = Bye
"""
PROPERTIES = "# A licence.\n\n# Greets.\nhi = It''s {0}\nlong\\ key: one \\\n    two\nbye Bye\n"
STRINGS = '/* A\n\nlicence. */\n\n/* Greets. */\n"hi" = "Say \\"%@\\"\\n";\nbye = "Bye"; // short\n'
SAMPLES = {".xml": ANDROID, ".ftl": FLUENT, ".properties": PROPERTIES, ".strings": STRINGS}


def android(*strings):
    rows = "".join(f'<string name="s{index}">{text}</string>' for index, text in enumerate(strings))
    return f"<resources{XLIFF}>{rows}</resources>"


def test_a_new_android_file_has_what_is_translatable_with_the_targets_plurals(tmp_path):
    forms = "".join(
        f'        <item quantity="{name}">«%d files»</item>\n' for name in ("one", "few", "many", "other")
    )
    head, _, tail = ANDROID.replace("Never", "«Never»").partition("    </plurals>")
    head = head.replace('    <string name="app" translatable="false">Pod</string>', "")
    head = head.replace(">It", ">«It").replace("</xliff:g>", "</xliff:g>»").partition("        <item")[0]
    assert text_of(tmp_path, ".xml", ANDROID, language="ru") == f"{head}{forms}    </plurals>{tail}"


@pytest.mark.parametrize("target", ["<resources/>", "<resources>\n  <string name='hi'/>\n</resources>"])
def test_an_android_file_gains_the_prefix_that_its_new_strings_use(tmp_path, target):
    found = units(tmp_path, ".xml", ANDROID, text_of(tmp_path, ".xml", ANDROID, target))
    assert [unit.target for unit in found] == [
        "«It's <b>new</b> & %1$s»",
        "«One file»",
        "«%d files»",
        "«Never»",
    ]
    assert found[0].dialects == ("android",)


@pytest.mark.parametrize(
    ("spelt", "text", "written"),
    [
        ("\n  One\n  line ", "One line", "One line"),
        ('" It\'s  so "', " It's  so ", r"\u0020It\'s \u0020so\u0020"),
        (r"\@a \u00e4\n\\ \"b\"", '@a ä\n\\ "b"', r"\@a ä\n\\ \"b\""),
        ("&lt;b>No&lt;/b> tag", "<b>No</b> tag", "&lt;b&gt;No&lt;/b&gt; tag"),
        ("<![CDATA[<b>It\\'s</b> &]]>", "<b>It's</b> &", None),
        ('Get <xliff:g id="a">Play Store</xliff:g>', "Get <x1/>", None),
        ('<a href="/?a&amp;b">Go</a> &lt; 3', '<a href="/?a&amp;b">Go</a> < 3', None),
    ],
)
def test_androids_escapes_are_undone_and_written_again(tmp_path, spelt, text, written):
    assert units(tmp_path, ".xml", android(spelt), "")[0].source == text
    copied = text_of(tmp_path, ".xml", android(spelt), translate=lambda texts, _: texts)
    assert copied == android(written or spelt)


@pytest.mark.skipif(not shutil.which("aapt2"), reason="needs aapt2")
def test_aapt2_compiles_a_filled_file(tmp_path):
    def awkward(texts, dialects):
        return [f'@l\'a "b" & <c \\ {text}' for text in texts]

    path = save(
        tmp_path / "values-ar/strings.xml", filled(tmp_path, ".xml", ANDROID, None, "ar", awkward).content
    )
    subprocess.run(["aapt2", "compile", path, "-o", tmp_path], check=True)
    assert path.read_text().count("<item quantity") == 6


def test_fluent_keeps_its_comments_and_what_is_for_the_program(tmp_path):
    expected = FLUENT.replace("Hello, { $name }", "«Hello, { $name }»").replace("Two", "«Two")
    expected = expected.replace("lines", "lines»").replace("Fox", "«Fox»").replace("Bye", "«Bye»")
    assert text_of(tmp_path, ".ftl", FLUENT) == expected


def test_fluent_gains_messages_and_attributes(tmp_path):
    assert text_of(tmp_path, ".ftl", FLUENT, "title = Hallo\n    .accesskey = a\n") == (
        "-brand = «Fox»\n    .gender = male\ntitle = Hallo\n    .accesskey = a\n"
        "    .label =\n        «Two\n        lines»\nbye = «Bye»\n"
    )


def test_a_translation_that_is_no_fluent_is_left_out(tmp_path):
    result = filled(tmp_path, ".ftl", "a = A\nb = B\n", translate=lambda texts, _: ["x\n[y]", "x\n.y = z"])
    assert (result.content, len(result.failed)) == (b'\nb = x\n    { "." }y = z\n', 1)


def test_properties_are_escaped_unless_the_file_is_utf_8(tmp_path):
    found = text_of(tmp_path, ".properties", PROPERTIES)
    assert found.isascii() and found.startswith("# A licence.\n\n# Greets.\nhi = ")
    assert javaproperties.loads(found) == {"hi": "«It''s {0}»", "long key": "«one two»", "bye": "«Bye»"}
    assert [unit.dialects for unit in units(tmp_path, ".properties", PROPERTIES, found)] == [
        ("java",),
        (),
        (),
    ]
    assert text_of(tmp_path, ".properties", "a=A\nb=B", "a=ä\nb") == "a=ä\nb=«B»"
    assert filled(tmp_path, ".properties", "a=A\nb=B", b"a=\xe4").content == b"a=\xe4\nb=\\u00abB\\u00bb"


def test_nothing_is_added_where_an_entry_would_run_on(tmp_path):
    with pytest.raises(NamesakeError, match="line 1: nothing can be added"):
        filled(tmp_path, ".properties", "a=A\nb=B", "a=x\\")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_apples_strings_keep_their_encoding(tmp_path, encoding):
    target = '\ufeff/* Mine. */\r\n\r\n"bye" = "Tsch\\U00fcss";\r\n'
    assert units(tmp_path, ".strings", STRINGS, target.encode(encoding))[1].target == "Tschüss"
    expected = target.replace("*/", '*/\r\n\r\n/* Greets. */\r\n"hi" = "«Say \\"%@\\"»\\n";')
    assert filled(tmp_path, ".strings", STRINGS, target.encode(encoding)).content == expected.encode(encoding)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_full_file_keeps_its_bytes_and_is_a_corpus(tmp_path, suffix, newline):
    source = SAMPLES[suffix].replace("\n", newline)
    full = filled(tmp_path, suffix, source).content
    assert full.count(b"\n") == full.count(newline.encode())
    assert filled(tmp_path, suffix, source, full) == (full, [], [])
    files = [InputFile(tmp_path / f"{side}{suffix}") for side in ONE_EACH]
    format = FORMATS[corpus_format(f"strings{suffix}", ONE_EACH)]
    pairs = list(format.read(files, ("en", "de"), None))
    assert len(pairs) > 1 and all(pair.target == f"«{pair.source}»" for pair in pairs)
    assert localisation_format(files[1].path) is format


def test_other_xml_is_not_taken_for_android(tmp_path):
    assert corpus_format("test.de.xml", ONE_EACH) == "sgml"
    assert not localisation_format(
        save(tmp_path / "a.xml", '<resources><color name="a">#fff</color></resources>')
    )


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".xml", "<manifest/>", "line 1: not Android resources"),
        (".xml", android("<b>" * 2000 + "</b>" * 2000), "line 1: .*depth"),
        (".ftl", "a = b\rc = d\r", "line 1: Fluent does not take CR"),
        (".ftl", "a = b\nc {\n", "line 2: not valid Fluent"),
        (".ftl", "a = b\nc = " + "{" * 50_000, "line 2: nested deeper"),
        (".properties", "a=b\nc=\\u12", "line 2: .* is no escape"),
        (".strings", '"a" = "b";\n"c" = "d"', "line 2: not a valid entry"),
        (".strings", "/* " * 50_000, "line 1: not a valid entry"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_refused_as_source_and_as_target(tmp_path, suffix, content, message):
    for files in ((content, None), (SAMPLES[suffix], content)):
        with pytest.raises(NamesakeError, match=message):
            filled(tmp_path, suffix, *files)


def test_an_oversized_file_is_refused_unread(tmp_path):
    for name, size in (("a.ftl", archives.MAX_WHOLE_BYTES), ("a.po", 10 * archives.MAX_WHOLE_BYTES)):
        with (tmp_path / name).open("wb") as stream:
            stream.truncate(size + 1)
        with pytest.raises(NamesakeError, match=f"limit of {size // 10**6} MB"):
            FORMATS["po" if name == "a.po" else "fluent"].open(tmp_path / name)


def string_unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def plural(**forms):
    return {"variations": {"plural": forms}}


def catalog(strings):
    content = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    return json.dumps(content, indent=2, separators=(",", " : "), ensure_ascii=False, sort_keys=True)


def test_a_string_catalog_gains_a_language_as_xcode_would_write_it(tmp_path):
    def new(value):
        return string_unit(f"«{value}»", "needs_review")

    def substituted(text, forms):
        return text | {"substitutions": {"n": {"argNum": 1, "formatSpecifier": "lld", **forms}}}

    forms = plural(one=string_unit("%arg file"), other=string_unit("%arg files"))
    strings = {
        "Open": {},
        "Brand": {"shouldTranslate": False},
        "done": {"localizations": {"en": string_unit("Done"), "ja": string_unit("済み")}},
        "new": {"localizations": {"en": string_unit("New"), "ja": string_unit("", "new")}},
        "files": {"localizations": {"en": substituted(string_unit("See %#@n@"), forms), "zh": {}}},
    }
    before = catalog(strings)
    strings["Open"] = {"localizations": {"ja": new("Open")}}
    strings["new"]["localizations"]["ja"] = new("New")
    strings["files"]["localizations"]["ja"] = substituted(new("See %#@n@"), plural(other=new("%arg files")))
    assert text_of(tmp_path, ".xcstrings", before, language="ja") == catalog(strings)
    assert filled(tmp_path, ".xcstrings", before, catalog(strings), "ja") == (
        catalog(strings).encode(),
        [],
        [],
    )
    path = tmp_path / "target.xcstrings"
    assert FORMATS["xcstrings"].open(path).language_pairs() == [("en", "ja"), ("en", "zh")]
    pairs = FORMATS["xcstrings"].read([InputFile(path)], ("ja", "en"), None)
    assert [pair[:2] for pair in pairs] == [("済み", "Done")]


def test_a_string_catalog_as_output_keeps_its_translations_and_gains_keys_and_forms(tmp_path):
    english = plural(one=string_unit("%d day"), other=string_unit("%d days"))
    own = {"days": {"localizations": {"en": english, "ru": plural(one=string_unit("%d день"))}}}
    source = catalog({"days": {"localizations": {"en": english}}, "Open": {}})
    found = json.loads(text_of(tmp_path, ".xcstrings", source, catalog(own), "ru"))["strings"]
    forms = found["days"]["localizations"]["ru"]["variations"]["plural"]
    assert {name: form["stringUnit"]["value"] for name, form in forms.items()} == {
        "one": "%d день",
        **dict.fromkeys(["few", "many", "other"], "«%d days»"),
    }
    assert found["Open"] == {"localizations": {"ru": string_unit("«Open»", "needs_review")}}
