import json

import pytest
from typer.testing import CliRunner

from namesake.cli import app
from namesake.errors import NamesakeError

RUSSIAN = (
    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
)


@pytest.fixture
def audit(tmp_path):
    def run(name, content, *options):
        """The JSON's counts, and each problem as one string."""
        (tmp_path / name).write_text(content, encoding="utf-8")
        done = CliRunner().invoke(
            app, ["audit", str(tmp_path / name), "--json", *options], catch_exceptions=False
        )
        found = json.loads(done.stdout)
        for problem in found["systems"][0]["problems"]:
            del problem["severity"]
        problems = [" ".join(map(str, problem.values())) for problem in found["systems"][0]["problems"]]
        return found["lines"], found["untranslated"], problems

    return run


def po(entries, language="de", rule="nplurals=2; plural=(n != 1);"):
    return f'msgid ""\nmsgstr "Language: {language}\\nPlural-Forms: {rule}\\n"\n{entries}'


CATALOG = po("""
#: app.py:3
msgctxt "menu"
msgid ""
"Open %s\\n"
"now"
msgstr "Jetzt\\nöffnen"

msgid "Save %s"
msgstr ""

#, fuzzy
msgid "Close %s"
msgstr "%d schließen"

#, python-brace-format
msgid "Order #{id}"
msgstr "Bestellung Nr. {id}"

#~ msgid "Old %s"
#~ msgstr "Alt"
""")


def test_a_po_problem_points_at_its_msgstr(audit):
    lost = '9 msgctxt "menu", msgid "Open %s now" lost PLACEHOLDER %s'
    fuzzy = '16 msgid "Close %s", fuzzy changed PLACEHOLDER %s %d'
    assert audit("de.po", CATALOG) == (3, 1, [lost, fuzzy])
    assert audit("de.po", "\ufeff" + CATALOG.replace("\n", "\r\n"), "--skip-fuzzy") == (2, 2, [lost])


@pytest.mark.parametrize(
    ("language", "rule", "singular", "forms", "broken"),
    [
        ("de", "nplurals=2; plural=(n != 1);", "%d file", ["Eine Datei", "%d Dateien"], []),
        ("de", "nplurals=2; plural=(n != 1);", "One file", ["%d Datei", "%d Dateien"], []),
        ("de", "nplurals=2; plural=(n != 1);", "One file", ["Eine Datei", "Dateien"], [1]),
        ("ja", "nplurals=1; plural=0;", "One file", ["%d個"], []),
        ("ru", RUSSIAN, "One file", ["%d файл", "%d файла", "%d файлов"], []),
        ("ru", RUSSIAN, "One file", ["Один файл", "%d файла", "%d файлов"], [0]),
        ("ar", "nplurals=4; plural=n<3 ? n : 3;", "%d file", ["لا ملفات", "ملف", "ملفان", "%d ملفات"], []),
    ],
)
def test_only_a_form_for_one_count_may_drop_it(audit, language, rule, singular, forms, broken):
    entry = f'msgid "{singular}"\nmsgid_plural "%d files"\n'
    entry += "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    expected = [f'{5 + form} msgid "{singular}", form {form} lost PLACEHOLDER %d' for form in broken]
    assert audit("a.po", po(entry, language, rule)) == (len(forms), 0, expected)


@pytest.mark.parametrize(
    "rule", ["nplurals=INTEGER; plural=EXPRESSION;", "nplurals=3; plural=n%0;", "nplurals=3; plural=n;"]
)
def test_an_invalid_plural_rule_is_an_error(audit, rule):
    entry = 'msgid "%d file"\nmsgid_plural "%d files"\n'
    entry += "".join(f'msgstr[{index}] "%d файл{end}"\n' for index, end in enumerate(["", "а", "ов"]))
    expected = '5 msgid "%d file", form 0 branch PLURAL the header\'s Plural-Forms is not valid'
    assert audit("a.po", po(entry, "ru", rule)) == (3, 0, [expected])


def test_a_singular_may_not_drop_what_is_no_count(audit):
    entry = 'msgid "%(n)d of %(user)s"\nmsgid_plural "%(n)d of %(user)s"\nmsgstr[0] "%(n)d"\n'
    entry += 'msgstr[1] "%(n)d von %(user)s"\n'
    lost = '5 msgid "%(n)d of %(user)s", form 0 lost PLACEHOLDER %(user)s'
    assert audit("a.po", po(entry)) == (2, 0, [lost])


@pytest.mark.parametrize(
    ("forms", "kinds"),
    [
        (["Файл"], ["branch", "branch"]),
        (["Файл", "Файла", "Файлов", "Файлы"], ["branch"]),
        (["Файл", "", "Файлов"], ["empty"]),
        (["", "", ""], []),
    ],
)
def test_an_entry_in_use_has_every_form_of_its_header(audit, forms, kinds):
    entry = 'msgid "File"\nmsgid_plural "Files"\n'
    entry += "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    assert [problem.split()[5] for problem in audit("a.po", po(entry, "ru", RUSSIAN))[2]] == kinds


@pytest.mark.parametrize(("flag", "is_broken"), [("c-format", False), ("python-format", True)])
def test_a_singular_takes_the_arguments_of_the_plural(audit, flag, is_broken):
    entry = f'#, {flag}\nmsgid "One file"\nmsgid_plural "%d files"\n'
    entry += 'msgstr[0] "Eine Datei"\nmsgstr[1] "%d Dateien"\n'
    assert bool(audit("a.po", po(entry))[2]) == is_broken


def xliff(*units):
    body = "".join(f'\n<trans-unit id="u{index}">{unit}</trans-unit>' for index, unit in enumerate(units, 1))
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
        f'<file source-language="en" target-language="de"><body>{body}</body></file></xliff>'
    )


@pytest.mark.parametrize(
    ("source", "target", "problems"),
    [
        ('<g id="1">a</g> <x id="2"/>', '<x id="2"/> <g id="1">b</g>', []),
        ('<it id="0"/> <bx id="1"/>a<ex id="1"/>', '<it id="0"/> <bx id="1"/>b<ex id="1"/>', []),
        (
            '<it id="0"/> <bx id="1"/>a<ex id="1"/>',
            '<it id="0"/> <ex id="1"/>b<bx id="1"/>',
            ["lost MARKUP <u3>"],
        ),
        ('<it id="0"/><x id="1"/>a', '<it id="0"/>b', ["lost MARKUP <u1>"]),
        ('<mrk mtype="term">a</mrk> <mrk mtype="protected">5</mrk>', "b 5", []),
        ('<g id="1">a</g>', '<bx id="1"/>b<ex id="1"/>', []),
        ("a<!-- 5 -->", '<mrk mtype="term">b</mrk>', []),
        (
            '<ph id="1">&lt;img src="<sub>a</sub>"&gt;</ph>',
            '<ph id="1">&lt;img src="<sub>b</sub>"&gt;</ph>',
            [],
        ),
        ('a <x id="first name"/>', "b", ["lost MARKUP <x1/>"]),
        ("a", 'b <x id="7"/>', ["invented MARKUP <x1/>"]),
        ('<x id="1"/>', '<x id="1"/><x id="1"/>', ["duplicated MARKUP <x1/>"]),
        ('<ph id="1">%s</ph>', '<ph id="1">%d</ph>', ["changed PLACEHOLDER %s %d"]),
        (
            '<bpt id="1">\\b</bpt>a<ept id="1">\\b0</ept> 5',
            '<bpt id="1">\\b</bpt>b<ept id="1">\\b0</ept>',
            ["lost NUMBER 5"],
        ),
        ('<bx id="1"/>a<ex id="1"/>', '<ex id="1"/>b<bx id="1"/>', ["nesting MARKUP <g1>"]),
    ],
)
def test_inline_codes(audit, source, target, problems):
    found = audit("a.xlf", xliff(f"<source>{source}</source>\n<target>{target}</target>"))
    assert found == (1, 0, [f'3 unit "u1" {problem}' for problem in problems])


def test_xliff_units_that_wait_are_counted(audit):
    segments = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    content = xliff(
        "<source>a %s</source>",
        "<source>a %s</source><target/>",
        '<source>a %s</source><target state="new">a %s</target>',
        f"<source>%s. %d.</source><seg-source>{segments('%s.', '%d.')}</seg-source>"
        f"<target>{segments('%s!', '')}</target>",
        "<source>kept %s</source>",
    ).replace('id="u5"', 'id="u5" translate="no"')
    assert audit("a.xliff", content) == (1, 4, [])


def test_xliff_2_codes_may_be_copied_and_move_among_segments(audit):
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">
    <file id="f"><unit id="moved">
    <segment><source><pc id="1">a</pc><ph id="2"/></source><target><sc id="1"/>b</target></segment>
    <ignorable><source><ph id="3"/></source></ignorable>
    <segment><source>c</source><target>d<ec startRef="1"/><ph id="2"/><ph id="9" copyOf="2"/></target>
    </segment></unit>
    <unit id="waiting"><segment><source>a</source></segment><ignorable><source> </source></ignorable>
    </unit><unit id="turned"><segment><source>%s</source><target order="2">%s</target></segment>
    <segment><source>%d</source><target order="1">%d</target></segment></unit></file></xliff>"""
    assert audit("a.xlf", content) == (2, 1, ['8 unit "turned" order PLACEHOLDER %s'])


MEMORY = """<tmx version="1.4"><header srclang="en-US"/><body>
<tu tuid="bold"><tuv xml:lang="de-DE"><seg><bpt i="2" x="1">{\\b </bpt>1.234,5<ept i="2">}</ept></seg></tuv>
<tuv xml:lang="en-US"><seg><bpt i="1" x="1">{\\b </bpt><hi>1,234.5</hi><ept i="1">}</ept></seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>a <ph>&lt;br/&gt;</ph></seg></tuv>
<tuv xml:lang="de-DE"><seg>b</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>5</seg></tuv></tu>
</body></tmx>"""


def test_tmx_in_either_direction(audit):
    assert audit("a.tmx", MEMORY) == (2, 1, ["5 unit 2 lost MARKUP <br/>"])
    assert audit("a.tmx", MEMORY, "--languages", "de-en") == (2, 1, ["4 unit 2 invented MARKUP <br/>"])


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.po", CATALOG, ["--languages", "en-fr"], "line 1: the target language is de, not fr"),
        ("a.po", 'msgid "a"\nmsgstr "b"\n', [], "does not name both its languages"),
        ("a.po", po('msgid "a\n'), [], "line 3: not valid PO"),
        ("a.xlf", xliff("<source>a"), [], "line 2: not well-formed XML"),
        ("a.tmx", MEMORY, ["--languages", "en-fr"], "its languages are de-DE, en-US"),
        ("a.txt", "a", [], "use --source and --hypothesis"),
    ],
    ids=["other language", "no language", "bad PO", "bad XML", "absent language", "plain text"],
)
def test_a_mistake_gets_one_message(audit, name, content, options, message):
    with pytest.raises(NamesakeError, match=message):
        audit(name, content, *options)
