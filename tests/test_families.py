"""What the pattern families find, and what they leave to the translator."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesake.check.checker import Checker
from namesake.find.finder import Finder
from namesake.find.full import FullPatterns
from namesake.find.glossary import Entry, Glossary
from namesake.find.labels import FAMILY_LABELS
from namesake.find.pairs import pair_spans
from namesake.find.patterns import Patterns

WHOLE = {
    "PLACEHOLDER": [
        *(
            "%name%",
            "%user_name%",
            "%user.name%",
            "%größe%",
            "%%name%%",
            "%title",
            ":user",
            ":first_name",
            "$USER$",
        ),
        *("$t(menu.settings)", '$t(files, {"count": {{n}} })', "[[user]]", "[[ user.name ]]", "__NAME__"),
        *("{ -brand-name }", '{ -brand(case: "gen") }', "{ NUMBER($n) }", "{ menu-save }", "<%= name %>"),
        *("[% user %]", "[_1]", "*|FNAME|*", "@@name@@", "@VERSION@", "|release|"),
    ],
    "OPTION": [
        "--force",
        "--dry-run",
        "--[no-]track",
        "--color=auto",
        "--3way",
        "--utf8",
        "-v",
        "-rf",
        "-j4",
    ],
    "PATH": [
        *(
            "/etc/demo/main.conf",
            "/tmp",
            "/usr/local/bin/",
            "~/.config/demo",
            "./run",
            "../a/b",
            ".gitignore",
        ),
        *(
            "docs/setup.md",
            "refs/heads/",
            "src/main/java",
            ".git/config",
            "*.tar.gz",
            "größe.txt",
            "README.TXT",
            "main.c",
        ),
        *(
            "C:\\neu\\1.txt",
            "C:\\Program Files (x86)\\Demo\\demo.exe",
            "\\\\server\\share",
            "Ordner\\neu.txt",
        ),
        *("%APPDATA%\\Demo", "$HOME/bin/run.sh", "/home/%s/notes", "file_%s.txt", "locale/*/django.po"),
        *("HKEY_CURRENT_USER\\Software", "/home/иван/отчёт.pdf", "bericht-2024.pdf", "D:/Daten/neu"),
    ],
    "CODE": [
        *("`load all`", "``a `b` c``", "`git add <file>`", "<code>a <b>b</b></code>", "<kbd>Strg</kbd>"),
        *("<script>if (a<b) go();</script>", "<style>p { x: y }</style>", '<b translate="no">Neu</b>'),
        *("<span class='x notranslate'>Neu</span>", ":ref:`first-steps`", ":py:func:`len`", "`Setup`_"),
        *("MAX_RETRIES", "user_id", "load_all()", "os.path.join()", "__init__", "core.editor", "getUserName"),
    ],
    "MARKUP": ['<a rel="extern" …>', "<br>", "<BR>", "<option>", "<u1>", "<g:1>"],
    "HANDLE": ["@gartenfreund", "@user43", "@anna_b", "@jörg", "@anna@social.example"],
    "HASHTAG": ["#Herbstwald", "#Euro2024"],
    "SHORTCODE": [":katze_winkt:", ":+1:", ":smile:"],
    "FOREIGN": ["東京", "Иван Петров", "Αθήνα", "محمد علي", "コーヒー", "서울"],
}
PROSE = [
    *("and/or", "km/h", "Lese-/Schreibzugriff", "read/write/execute", "er / sie / es", "Preis /Monat", "c/o"),
    *("z.B. dies, d.h. das, u.a. jenes, i.d.R. so", "e.g. at night, i.e. late", "Ende.Anfang", "Na ...dann"),
    *(
        "die Endung „-innen“",
        "Ein- und -ausgabe",
        "Lehrer/-in",
        "Datei(-n)",
        "der/-s",
        "E-Mail",
        "so -und so",
    ),
    *("wait--what", "he said -- and left", "- ein Punkt", "Lehrer*innen und Schüler*innen"),
    *(
        "Leser_innen",
        "die leserInnen",
        "Leser:innen und Autor:innen",
        "Hinweis: so",
        "Voici : ceci",
        "schön :D",
        "tod@s",
        "C#",
    ),
    *("E_xit", "_Speichern _unter", "a * b * c", "Pflichtfeld* und Feld*", "f**k and s**t", "it`s Tom`s"),
    *("`a' and `b'", "``so'' and ``so''", "Datei(en)", "a[i][j]", "[so] (oder so)", "a | b", "# of files"),
    *("<Ordner>", "<file-name>", "<Name>", "<no name>", "a < b > c", "μm"),
]


def found(line, language="de", custom=None):
    return [(span.label, span.text(line)) for span in FullPatterns(custom, language).find(line)]


@pytest.mark.parametrize("label", WHOLE)
@pytest.mark.parametrize("frame", ["{}", "Nimm {} hier", "Nimm {}.", "Nimm ({}), bitte", "Nimm „{}“!"])
def test_a_span_is_found_whole(label, frame):
    texts = [text for text in WHOLE[label] if "„" not in frame or text[0] != "|"]
    assert [found(frame.format(text)) for text in texts] == [[(label, text)] for text in texts]


def test_prose_has_no_span():
    assert {line: spans for line in PROSE if (spans := found(line))} == {}


def test_the_basic_patterns_give_no_label_of_a_family():
    line = " ".join(text for texts in WHOLE.values() for text in texts)
    assert {span.label for span in Patterns().find(line)}.isdisjoint(FAMILY_LABELS)


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("%sfoo %umin %s--abort", ["%s", "%u", "%s", "--abort"]),
        ("%dx%d, %s_%s, %lu%%", ["%d", "%d", "%s", "%s", "%lu", "%%"]),
        ("%first%%last% und %user%'s", ["%first%", "%last%", "%user%"]),
        ("die --force-Option, -a/-b oder [-c|-d]", ["--force", "-a", "-b", "-c", "-d"]),
        ("使用--force和-v打开setup.py文件", ["--force", "-v", "setup.py"]),
        ("die setup.py-Datei in <b>/etc/demo</b>\\n", ["setup.py", "<b>", "/etc/demo", "</b>", "\\n"]),
        ("<name>Anna</name> <ordner>", ["<name>", "</name>"]),
        ("## Titel", ["##"]),
        ("| a | `b|c` | d \\| e |", ["|", "|", "`b|c`", "|", "|"]),
    ],
)
def test_where_spans_end(line, texts):
    assert [text for _, text in found(line, None) if not text.isdigit()] == texts


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *(("**", "**"), ("*", "*"), ("_", "_"), ("__", "__"), ("***", "***"), ("~~", "~~")),
        *(("[", "](docs/a.md)"), ("![", '](a.png "Bild")'), ("[", "][ref]"), ("[", "](https://a.org/b_(c))")),
        *((":ref:`", " <ziel>`"), ("`", " <https://a.org>`_"), (":guilabel:`", "`"), ("[[Seite|", "]]")),
        *(("[b]", "[/b]"), ("[url=https://a.org]", "[/url]"), ("<![CDATA[", "]]>")),
        *(('<x id="START_LINK_1"/>', '<x id="CLOSE_LINK"/>'), ("{$START_TAG_B}", "{$CLOSE_TAG_B}")),
    ],
)
def test_marks_pair_around_their_text(opening, closing):
    line = f"Siehe {opening}die Anleitung{closing}."
    spans = FullPatterns().find(line)
    assert [span.text(line) for span in spans] == [opening, closing]
    assert pair_spans(line, spans) == {0: 1}


@pytest.mark.parametrize(
    ("language", "line", "words"),
    [
        ("ru", "Откройте Google Chrome сейчас", ["Google Chrome"]),
        ("zh", "打开iPhone设置", ["iPhone"]),
        ("ja", "東京のコーヒーとМосква", ["Москва"]),
        ("ko", "Chrome을 여세요", ["Chrome"]),
        ("sr", "Zdravo и здраво", []),
        ("en", "A café in İzmir", []),
        (None, "Иван", []),
        ("xx", "Иван", []),
    ],
)
def test_the_language_decides_which_script_is_foreign(language, line, words):
    assert found(line, language) == [("FOREIGN", word) for word in words]


def test_a_term_may_be_one_of_several_foreign_words():
    line = "Frag Иван Петров"
    finder = Finder(Patterns(), Glossary([Entry("Иван", "Ivan", "TERM")])).full("de")
    assert [(s.label, s.text(line)) for s in finder.find(line)] == [("TERM", "Иван"), ("FOREIGN", "Петров")]


def test_a_users_pattern_may_have_the_label_of_a_family():
    custom = {"CODE": r"Artikel [A-Z]+"}
    assert found("Artikel AB und `x`", custom=custom) == [("CODE", "Artikel AB"), ("CODE", "`x`")]
    problems = Checker("de", "en", Patterns(custom)).check("Artikel AB und `x`", "Item AB and x").problems
    assert [(p.text, p.severity) for p in problems] == [("Artikel AB", "error"), ("`x`", "warning")]


PIECES = [*(text for texts in WHOLE.values() for text in texts), *" *_`[]()<>|/\\.:-#@%", "](a)", "wort"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_spans_never_overlap_and_a_line_is_intact_against_itself(line):
    edges = [edge for span in FullPatterns(None, "de").find(line) for edge in span[:2]]
    assert edges == sorted(edges)
    assert Checker("de", "de").check(line, line).errors == []
