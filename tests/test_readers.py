"""Each format, as a config names it."""

import bz2
import gzip
import io
import os
import re
import tarfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import polib
import pytest

from namesake import NamesakeError
from namesake.config.corpus import Corpus, Languages
from namesake.corpus.extract import read_sources
from namesake.corpus.sources import resolve
from namesake.formats import archives

DATA = Path(os.environ.get("NAMESAKE_TEST_DATA", ""))
needs_data = pytest.mark.skipif(
    "NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set"
)
PAIRS = [("Hallo, Welt", "Hello, world"), ('Sag "ja" & geh', 'Say "yes" & go')]
CSV = 'de,en\n"Hallo, Welt","Hello, world"\n"Sag ""ja"" & geh","Say ""yes"" & go"\n'
PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nLanguage: de_DE\n"

msgid "Hello, world"
msgstr "Hallo, Welt"

msgid "Say \"yes\" & go"
msgstr "Sag \"ja\" & geh"

#, fuzzy
msgid "Unsure"
msgstr "Unsicher"
"""
TMX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="EN-US"><seg>Hello,
    world</seg></tuv><tuv xml:lang="fr"><seg>Salut</seg></tuv>
<tuv xml:lang="de_DE"><seg>Hallo, Welt</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Alone</seg></tuv></tu>
<tu><tuv lang="de"><note>x</note><seg>Sag "ja" <ph>&amp;</ph> geh</seg></tuv>
<tuv lang="en"><seg>Say <hi>"yes"</hi><!-- c --> &amp; go</seg></tuv></tu>
</body></tmx>"""
XLIFF = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file source-language="en" target-language="fr"><body>
<trans-unit id="1"><source>Yes</source><target>Oui</target></trans-unit></body></file>
<file source-language="en-GB" target-language="de"><body><group>
<trans-unit id="1"><source>Open</source></trans-unit>
<trans-unit id="2"><source>New</source><target state="new">New</target></trans-unit>
<trans-unit id="3"><source>Cat</source><target state="needs-review-translation">Hund</target></trans-unit>
</group><trans-unit id="4"><source>Hello, world Say "yes" &amp; go</source>
<seg-source><mrk mtype="seg" mid="1">Hello, world</mrk>
<mrk mtype="seg" mid="2">Say "yes" &amp; go</mrk></seg-source>
<target><mrk mtype="seg" mid="2">Sag "ja" &amp; geh</mrk>
<mrk mtype="seg" mid="1">Hallo, Welt</mrk></target>
</trans-unit></body></file></xliff>"""
XLIFF2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0"
srcLang="de" trgLang="en">
<file id="f"><unit id="1"><segment><source>Hallo, Welt</source><target>Hello, world</target></segment>
<ignorable><source> </source><target> </target></ignorable>
<segment><source>Sag "ja" &amp; geh</source><target>Say "yes" &amp; go</target></segment>
</unit></file></xliff>"""
WMT = """<dataset id="x"><collection><doc id="a"><src lang="de"><p><seg id="1">Hallo, Welt</seg>
<seg id="2">Ohne</seg><seg id="3">Sag "ja" &amp; geh</seg></p></src>
<hyp system="MT" lang="en"><seg id="1">Hi</seg></hyp>
<ref lang="en" translator="A"><p><seg id="1">Hello, world</seg><seg id="3">Say "yes" &amp; go</seg></p></ref>
<ref lang="en" translator="B"><p><seg id="1">Hello, earth</seg></p></ref></doc></collection></dataset>"""
JSON_LINES = r"""{"id": 1, "translation": {"en": "Hello, world", "de": "Hallo, Welt"}}
{"id": 2, "translation": {"en": "Say \"yes\" & go", "de": "Sag \"ja\" & geh"}}
"""
SGML = {
    "a.de.sgm": '<srcset>\n<doc sysid="ref" docid="a">\n<seg id="1"> Hallo, Welt </seg>\n</doc>\n'
    '<DOC docid="b">\n<seg id=1>Sag "ja" & geh</seg>\n</DOC>\n</srcset>\n',
    "a.en.sgm": '<?xml version="1.0"?>\n<doc docid="b"><seg id="1">Say "yes" &amp; go</seg></doc>\n'
    '<doc docid="a"><seg id="1">Hello,\nworld</seg></doc>\n',
}
TAGS = "<doc docid='1'>\n<url>http://a.org</url>\n<title>{}</title>\n<reviewer></reviewer>\n{}\n</doc>\n"
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def read(folder, files, languages="de-en", **settings):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    source, target = languages.split("-", 1)
    pair = Languages(source=source, target=target)
    if not {"file", "source", "parts"} & set(settings):
        settings |= dict(zip(["file"] if len(files) == 1 else ["source", "target"], files, strict=True))
    sources = resolve("mine", Corpus(**settings), pair)
    paths = [folder / file.path for one in sources for file in one.files().values()]
    return [found[:2] for found in read_sources(sources, paths, pair)]


FILES = {
    "csv": {"a.csv": CSV},
    "po": {"a.po": PO},
    "tmx": {"a.tmx": TMX},
    "xliff": {"a.xlf": XLIFF},
    "xliff2": {"A.XLIFF": XLIFF2},
    "wmt-xml": {"a.xml": WMT},
    "jsonl": {"a.jsonl": JSON_LINES},
    "sgml": SGML,
    "iwslt-tags": {
        f"train.tags.x.{code}": TAGS.format(*side) for code, *side in zip(["de", "en"], *PAIRS, strict=True)
    },
}


@pytest.mark.parametrize("format", FILES)
def test_the_name_tells_the_format_however_the_file_is_saved(tmp_path, format):
    files = FILES[format]
    assert read(tmp_path, files) == PAIRS
    assert (
        read(tmp_path, {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}) == PAIRS
    )
    assert (
        read(tmp_path, {f"{name}.gz": gzip.compress(text.encode()) for name, text in files.items()}) == PAIRS
    )
    backwards = read(tmp_path, dict(reversed(files.items())), "en-de_DE")
    assert sorted(backwards) == [pair[::-1] for pair in PAIRS]


def test_a_compiled_catalog_and_a_memory_in_utf16(tmp_path):
    assert read(tmp_path, {"a.mo": polib.pofile(PO).to_binary()}) == PAIRS
    assert read(tmp_path, {"a.tmx": TMX.replace("UTF-8", "UTF-16").encode("utf-16")}) == PAIRS


SEMICOLONS = 'Hallo, Welt;Hello, world\n"Sag ""ja"" & geh";"Say ""yes"" & go"\n'


@pytest.mark.parametrize(
    "text",
    [
        "de;en\n" + SEMICOLONS,
        "sep=;\nDeutsch;Englisch\n" + SEMICOLONS,
        "Texts, de and en;\n;\nGerman (Germany);English\n;\n" + SEMICOLONS + "\n",
        "Source;Target\n" + SEMICOLONS,
        "Target (de-DE);Source (en_US);\n" + SEMICOLONS.replace("\n", ";\n"),
        "de;en\n" + SEMICOLONS.replace("\n", "\nde;en\n"),
        'ID, en, de_id, DE\n1, "Hello,\nworld", 7, "Hallo, Welt"\n2, Say "yes" & go, 8, Sag "ja" & geh',
    ],
)
def test_a_header_tells_the_columns_and_the_separator(tmp_path, text):
    assert read(tmp_path, {"a.csv": text}) == PAIRS


def test_columns_by_number_take_any_spelling_of_the_languages(tmp_path):
    assert read(tmp_path, {"a.csv": SEMICOLONS}, columns={"de-DE": 1, "eng": 2}) == PAIRS


def test_a_code_in_a_translation_keeps_the_tag_of_its_source(tmp_path):
    text = XLIFF2.replace("Hallo, Welt", '<pc id="a">Hallo</pc> <ph id="b"/>')
    text = text.replace("Hello, world", '<ph id="b"/> <pc id="a">hello</pc><ph id="new"/>')
    assert read(tmp_path, {"a.xlf": text})[0] == ("<g1>Hallo</g1> <x2/>", "<x2/> <g1>hello</g1><x3/>")


def test_options_choose_the_translator_and_keep_escapes(tmp_path):
    assert read(tmp_path, {"a.xml": WMT}, translator="B") == [("Hallo, Welt", "Hello, earth")]
    assert read(tmp_path, SGML, unescape=False)[1][1] == 'Say "yes" &amp; go'


def test_parts_are_read_in_turn_from_files_and_compressed_members(tmp_path):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("__MACOSX/._a.tmx.bz2", "x")
        archive.writestr("deep/a.tmx.bz2", bz2.compress(TMX.encode()))
    parts = [{"file": {"path": "a.zip", "member": "*.tmx.bz2"}}, {"file": "b.{language}"}]
    assert read(tmp_path, {"b.de": "Ja\n", "b.en": "Yes\n"}, parts=parts) == [*PAIRS, ("Ja", "Yes")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "Hallo,Hello\n"}, "no header with the columns de, en; it begins with 'Hallo,Hello'"),
        ({"a.csv": "de-AT,de-CH,en\n"}, "line 1: `de-AT` and `de-CH` are both de"),
        ({"a.csv": 'T\nde,en\n"a\nb",c\nd\n'}, "line 5: the row has no column 2"),
        ({"a.csv": "de,en\nJa, gut,Yes\n"}, "line 2: 3 cells, but line 1 has 2"),
        ({"a.csv": "de,en,note\nJa, gut,Yes,\n"}, "line 2: 4 cells, but line 1 has 3"),
        ({"a.csv": 'de,en\na,b\n"c,d\n"e",f\n'}, "line 3: cannot read the row"),
        ({"a.csv": CSV.encode("utf-16-le")}, "line 1: holds NUL"),
        ({"a.xlsx": ""}, "not a valid workbook"),
        ({"a.xls": ""}, "a kind of workbook"),
        ({"a.dat": ""}, "does not tell its format"),
        ({"a.tar.gz": ""}, "with `member`"),
        ({"a.jsonl": '{"a": 1}'}, "line 1: an object with the fields a does not tell"),
        ({"a.po": PO.replace("de_DE", "fr")}, "translates en to fr"),
        ({"a.po": PO.replace('Welt"', "Welt")}, "line 5: not valid PO"),
        ({"a.mo": "junk"}, "not a valid catalog"),
        ({"a.tmx": TMX.replace('"de', '"nl')}, "no de-en pairs; its languages are EN-US, en, fr, nl"),
        ({"a.tmx": TMX.replace("<seg>Alone</seg>", "")}, "line 7: give the <tuv>"),
        ({"a.tmx": TMX[:-30]}, "line 9: not well-formed"),
        ({"a.tmx": ""}, "line 1: not well-formed"),
        ({"a.tmx": TMX.replace("Hallo", "&nbsp;")}, "nbsp"),
        ({"a.xml": TMX}, "the root is <tmx>, not <dataset>. Set `format`"),
        ({"a.xlf": XLIFF2.replace('"de"', '"ja"')}, "its languages are ja to en"),
        ({"a.xml": re.sub("<ref.*</ref>", "", WMT)}, "no reference. Set `translator` to one of: MT"),
        (
            SGML | {"a.en.sgm": '<doc docid="a"><seg id="1">Hi</seg>'},
            "de.sgm, line 6: segment 1 of the document b",
        ),
        (SGML | {"a.en.sgm": '\n<seg id="1">Hi\n<seg id="2">Ho</seg>'}, "en.sgm, line 2: <seg> and </seg>"),
        ({"train.tags.de": "a\n<url>u</url>\n", "train.tags.en": "<url>u</url>\na\n"}, "line 1: only one"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, files, message):
    with pytest.raises(NamesakeError, match=re.escape(message)):
        read(tmp_path, files)


@pytest.mark.parametrize(
    ("name", "text"), [("a.tmx", TMX[TMX.index("<tmx") :]), ("a.xlf", XLIFF2), ("a.xml", WMT)]
)
@pytest.mark.parametrize("declared", [f'<!ENTITY e0 "ha">{LAUGHS}', '<!ENTITY e9 SYSTEM "secret.txt">'])
def test_xml_entities_are_refused(tmp_path, name, text, declared):
    (tmp_path / "secret.txt").write_text("secret")
    doctype = f"<!DOCTYPE x [{declared}]>"
    with pytest.raises(NamesakeError, match=r"line \d+: .*entity"):
        read(tmp_path, {name: doctype + text.replace("Hallo", "&e9;")})
    with pytest.raises(NamesakeError, match="entities are not expanded"):
        read(tmp_path, SGML | {"a.en.sgm": doctype})


def test_what_unpacks_to_far_more_than_its_size_is_refused(tmp_path):
    size = archives.ALWAYS_ALLOWED_BYTES + 1
    with ZipFile(tmp_path / "a.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.tsv", b"\n" * size)
    # Only the header is there, so the refusal cannot have come from reading the member.
    entry = tarfile.TarInfo("other")
    entry.size = 10**10
    (tmp_path / "a.tgz").write_bytes(gzip.compress(entry.tobuf()))
    (tmp_path / "a.po.gz").write_bytes(gzip.compress(b"\n" * size))
    for file in ({"path": "a.zip", "member": "a.tsv"}, {"path": "a.tgz", "member": "a.tsv"}, "a.po.gz"):
        with pytest.raises(NamesakeError, match="more than 200 times its packed size"):
            read(tmp_path, {}, file=file)


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(NamesakeError, match="line 2: The line is longer than the limit of 1,000,000"):
        read(tmp_path, {"a.tsv": "de\ten\n" + "a" * 2_000_000})


def test_a_member_that_points_outside_is_only_read_and_a_link_is_not_followed(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "secret.csv").write_text(CSV)
    with tarfile.open(tmp_path / "in" / "a.tar", "w") as archive:
        entry, link = tarfile.TarInfo("../out.csv"), tarfile.TarInfo("link.csv")
        entry.size, link.type, link.linkname = len(CSV), tarfile.SYMTYPE, "../secret.csv"
        archive.addfile(link)
        archive.addfile(entry, io.BytesIO(CSV.encode()))
    assert read(tmp_path / "in", {}, file={"path": "a.tar", "member": "../out.csv"}) == PAIRS
    assert {path.name for path in tmp_path.rglob("*")} == {"in", "a.tar", "secret.csv"}
    with pytest.raises(NamesakeError, match="holds no file link"):
        read(tmp_path / "in", {}, file={"path": "a.tar", "member": "link.csv"})


def tags(path, pattern):
    """A count that owes nothing to the readers."""
    text = (DATA / "formats" / path).read_text(encoding="utf-8")
    found = re.findall(pattern, re.sub("(?s)<doc [^>]*testsuite.*?</doc>", "", text), re.DOTALL)
    return sum(part.count("<seg") or 1 for part in found)


@needs_data
@pytest.mark.parametrize(
    ("path", "languages", "pattern", "options"),
    [
        ("tmx/fo_pontoon.tmx", "en-fo", "<tu .*?</tuv>", {}),
        ("xliff12/focus-ios.de.xliff", "de-en", "<target[ >]", {}),
        ("wmt-xml/sample-src-ref.xml", "en-ha", "<ref .*?</ref>", {}),
        ("wmt-xml/sample-hyp.xml", "en-ha", "<hyp .*?</hyp>", {"translator": "MT"}),
    ],
)
def test_real_files_give_every_pair(path, languages, pattern, options):
    assert len(read(DATA / "formats", {}, languages, file=path, **options)) == tags(path, pattern) > 100


@needs_data
@pytest.mark.parametrize(
    "target", ["newstest2019-deen-ref.en.sgm", "newstest2019.Facebook_FAIR.6750.de-en.sgm"]
)
def test_real_sgml_gives_the_published_lines(target):
    pairs = read(DATA / "formats/wmt-sgml", {}, source="newstest2019-deen-src.de.sgm", target=target)
    published = (DATA / "newstest/de-en/newstest2019.de").read_text(encoding="utf-8").split("\n")[:-1]
    assert [source for source, _ in pairs] == published
    assert len(pairs) == 2000


@needs_data
def test_the_xliff2_test_suite_gives_each_segment_with_a_target():
    counts = {}
    for path in sorted((DATA / "formats/xliff2").glob("*.xlf")):
        text = path.read_text(encoding="utf-8")
        expected = sum(
            "<target" in segment for segment in re.findall("<segment.*?</segment>", text, re.DOTALL)
        )
        codes = dict(re.findall(r"""(src|trg)Lang=["'](\w+)""", text))
        languages = f"{codes['src']}-{codes.get('trg', 'fo')}"
        if expected:
            counts[path.name] = len(read(path.parent, {}, languages, file=path.name)), expected
        else:
            with pytest.raises(NamesakeError, match="holds no"):
                read(path.parent, {}, languages, file=path.name)
    assert len(counts) > 5
    assert {name: found for name, found in counts.items() if found[0] != found[1]} == {}
