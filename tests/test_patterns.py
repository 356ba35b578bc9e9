import os
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from namesake.errors import NamesakeError
from namesake.find import patterns
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns, parse_pattern_options
from namesake.text.spans import Span

EXAMPLES = {
    "URL": [
        *["https://example.org/haus?seite=2&a=b#c", "www.example.org/a_(b)", "example.org", "bit.ly/x1"],
        *["https://de.wikipedia.org/wiki/Köln", "https://ja.wikipedia.org/wiki/東京", "http://例え.jp/a"],
        *["http://localhost:8080/", "https://%(host)s/a", "https://example.org/{{ id }}/%s", "müller.de"],
        *["ftp://me:pw@192.168.1.1/a", "http://[::1]/", "file:///etc/hosts", "mailto:a@example.org"],
    ],
    "EMAIL": ["m.keller+post@example.org", "o'neil@mail.example.co.uk", "jörg@müller.de"],
    "EMOJI": ["😆", "👩🏽‍🔬", "❤️", "🇩🇪", "1️⃣", "™"],
    "NUMBER": [
        *["17", "394,93", "3.400.221", "1,234.5", "12\u202f500,5", "12\u00a0500", "12 500", "1'000"],
        *["１２，５００", "24.12.2019", "2019-12-24", "3.14"],
    ],
    "TIME": ["14:30", "4:05:59", "14h30", "１４：３０"],
    "VERSION": ["1.2.3", "v2.1", "2.0rc1", "1.0.0-beta.2+build5", "3.x"],
    "IP": ["192.168.100.200", "10.0.0.0/8", "2001:db8::1", "::1", "::ffff:10.0.0.1"],
    "IDENTIFIER": [
        *["XY0455550202", "MP3", "x86_64", "UTF-8", "CVE-2021-44228", "5a3f9c", "0xFF", "3D", "Python3.11"],
        *["__NUMBER_1__", "123e4567-e89b-12d3-a456-426614174000"],
    ],
    "PLACEHOLDER": [
        *["%s", "%-5.2f", "%lld", "%1$s", "%2$@", "%@", "%(user)s", "%,d", "%tY", "%#@files@", "%%", "%Y"],
        *["%1", "%PATH%", "{}", "{0}", "{a.b[0]!r:>10}", "{n:{width}d}", "{0,number,#.##}", "{{x}}"],
        *["{{ a|b }}", "{% if a %}", "${x}", "%{x}", "$name", "$(name)s", "{ $name }"],
        *[
            "%<PRIu64>",
            "%1$08<PRIx32>",
            "%I64d",
            "%Iu",
            "%10",
            "%L1",
            "%L12",
            "$NAME",
            "$DIR",
            "$x",
            "$(a.b)",
        ],
        *["\x1b[31m", "\x1b[2K", r"\x1b[1;31m", r"\033[0m", r"\e[%dm", "\x1b]8;;https://example.org\x1b\\"],
        *[r"\n", r"\t", r"\"", r"\\", r"\u00e4", r"\U0001F600", r"\xA0"],
        "{count, plural, offset:1 =0 {keine} one {# Datei von {name}} other {<b>#</b> '{' Dateien}}",
        "{g,select,f{{n, plural, one {sie} other {{n, number} Frauen}}} other{er}}",
        "{0,choice,0#keine|1#eine|1<{0,number,integer} Dateien}",
    ],
    "MARKUP": [
        *["<b>", "</b>", "<br/>", "<br />", '<a href="https://example.org/?a=%s" download>', "<a %(attrs)s>"],
        *["<xliff:g id='a>b'>", "<0>", "<!-- a <b> c -->", "&amp;", "&#8217;", "&#xA0;"],
    ],
}


def found(line, custom=None):
    return [(span.text(line), span.label) for span in Patterns(custom).find(line)]


def texts(line):
    return [text for text, _ in found(line)]


@pytest.fixture
def formats():
    if "NAMESAKE_TEST_DATA" not in os.environ:
        pytest.skip("NAMESAKE_TEST_DATA does not name the folder of public test data")
    return Path(os.environ["NAMESAKE_TEST_DATA"]) / "formats"


@pytest.mark.parametrize(("label", "text"), [(label, t) for label in EXAMPLES for t in EXAMPLES[label]])
def test_an_example_is_one_span_in_any_sentence(label, text):
    for frame in ("@", "Siehe @ hier", "Siehe @.", "Ja (@), danke", "„@“", "詳細は@をご覧ください。"):
        assert found(frame.replace("@", text)) == [(text, label)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Rabatt: 20 % sparen, 100% sure", ["20", "100"]),
        ("50%ige, 50 %ige, 5%-Hürde", ["50", "50", "5"]),
        ("a < b > c, <kein Name>, R & D, { so }", []),
        ("3-fach, 1990er, 1er, 2e, 3rd, 10km, 640x480", ["3", "1990", "1", "2", "3", "10", "640", "480"]),
        ("第3章に5個", ["3", "5"]),
        ("5 $US, $5, EUR100", ["5", "5", "100"]),
        ("z.B. das Ende.Dann setup.py, std::vector", []),
        ("MP3-Player, B2-2fach", ["MP3", "B2", "2"]),
        ("2019 300 und 12 50 und 1,5 200", ["2019", "300", "12", "50", "1,5", "200"]),
        ("%dx%d %s%s", ["%d", "%d", "%s", "%s"]),
        ("<https://example.org/a>, example.org-Konto", ["https://example.org/a", "example.org"]),
        ("[a](https://example.org/b).", ["https://example.org/b"]),
        ("&quot;http://example.org/?a&amp;b&quot;", ["&quot;", "http://example.org/?a&amp;b", "&quot;"]),
        ("US$ 5, US$5, $CAD, $A5, Ke$ha", ["5", "5", "A5"]),
        ("%1%2 $a$b", ["%1", "%2", "$a", "$b"]),
        (r"C:\neu\1.txt, D:\Program Files\temp\x64, \\server\neu, .\test, a\neu\src", ["1", "x64"]),
        (r"%APPDATA%\temp C:\tmp\n", ["%APPDATA%", r"\n"]),
        (r"eins\nzwei\tdrei %s:\nvier\\n", [r"\n", r"\t", "%s", r"\n", r"\\"]),
        (r"\na@example.org\nexample.org\t$x", [r"\n", "a@example.org", r"\n", "example.org", r"\t", "$x"]),
        ("\x1b[1mwww.example.org\x1b[0m", ["\x1b[1m", "www.example.org", "\x1b[0m"]),
        ("{n, plural, one {a b} other {{x} c}", ["{x}"]),
        ("🇩🇪🇫🇷😆😆", ["🇩🇪", "🇫🇷", "😆", "😆"]),
    ],
)
def test_ordinary_language_stays_outside(line, expected):
    assert texts(line) == expected


FRAGMENTS = [
    *"0125.,:-_/%${}<>()@&;#=+'\" aexhsdAYv東をé１😀\u200d\u00a0",
    *["100", "30", "2019", "192.168.1.1", "1.2.3", "http://", "www.", ".com", "%s", "{a}", "rc", "UTF-"],
    *["\\", "n", "C:", "\x1b[", "m", "L", "US", "{n,plural,", "<PRIu64>"],
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join))
def test_spans_are_disjoint_and_found_again_between_words(line):
    end = 0
    for span in Patterns().find(line):
        assert end <= span.start < span.end
        end = span.end
        assert found(f"ein {span.text(line)} word") == [(span.text(line), span.label)]


@pytest.mark.parametrize(
    "unit",
    ["a", "a.", "a-", "{{a", "{a:", "%(a", '<a b="', "<!--", "a+", "((", "_", "{a,plural,", "\\q", "\x1b]"],
)
def test_a_line_of_unfinished_patterns_at_the_limit(unit):
    """A quadratic pattern would make this test take minutes."""
    ending = " a@example.org % 1"
    line = (unit * MAX_LINE_LENGTH)[: MAX_LINE_LENGTH - len(ending)] + ending
    assert texts(line) == ["a@example.org", "1"]


def test_a_longer_line_is_refused():
    with pytest.raises(NamesakeError, match="limit is 100,000"):
        Patterns().find("a" * (MAX_LINE_LENGTH + 1))


def test_a_users_pattern_wins():
    assert found(r"Öffne C:\neu\1.txt 2", {"PATH": r"[A-Z]:\\\S+"}) == [
        (r"C:\neu\1.txt", "PATH"),
        ("2", "NUMBER"),
    ]
    assert found("abc", {"FIRST": "bc", "SECOND": "ab"}) == [("bc", "FIRST")]


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        (r"\d+", "%1$s <h1> 1️⃣ a1@example.org"),
        (r"\b[A-Z]{2,}\b", "%(USER)s https://example.org/API"),
        (r'"[^"]+"', '<a href="x">'),
        ("👩", "👩🏽‍🔬"),
    ],
)
def test_a_users_match_inside_a_solid_span_is_dropped(pattern, line):
    assert found(line, {"X": pattern}) == found(line)


@pytest.mark.parametrize(
    ("pattern", "line", "expected"),
    [
        ("%s", "a %s", "%s"),
        (r"\[.*\]", "a [%s <b>] b", "[%s <b>]"),
        ("Nr %", "a Nr %1$s b", "Nr %1$s"),
        ("org x", "a www.example.org x b", "www.example.org x"),
        ("a<|>b", "c a<i>b c", "a<i>b"),
    ],
)
def test_a_users_match_covers_the_solid_spans_that_it_reaches(pattern, line, expected):
    assert found(line, {"X": pattern}) == [(expected, "X")]


def test_empty_matches_are_ignored():
    assert Patterns({"X": "x*"}).find("axb") == [Span(1, 2, "X")]


def test_a_repeated_label_matches_either_expression():
    custom = parse_pattern_options([r"X=(a)\1", r"X=(b)=\1", "Y=c"])
    assert found("aa b=b c", custom) == [("aa", "X"), ("b=b", "X"), ("c", "Y")]


@pytest.mark.parametrize(
    ("option", "message"),
    [("X", "LABEL=REGEX"), ("X=", "LABEL=REGEX"), ("=a", "not a name"), ("X=(", "not a regular expression")],
)
def test_a_bad_option_is_explained(option, message):
    with pytest.raises(NamesakeError, match=message):
        parse_pattern_options([option])


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(patterns, "CUSTOM_TIMEOUT_SECONDS", 0.01)
    with pytest.raises(NamesakeError, match="pattern for SLOW took"):
        Patterns({"SLOW": "(a|aa)+$"}).find("a" * 100 + "b")


def test_every_unicode_emoji_is_one_span(formats):
    rows = (formats / "emoji" / "emoji-test.txt").read_text(encoding="utf-8").splitlines()
    codes = [row.partition(";")[0].split() for row in rows if row and not row.startswith("#")]
    emoji = ["".join(chr(int(code, 16)) for code in sequence) for sequence in codes]
    assert len(emoji) > 4000
    assert [each for each in emoji if found(f"a{each}b") != [(each, "EMOJI")]] == []


def test_the_urls_of_twitter_text(formats):
    tests = yaml.safe_load((formats / "twitter-text" / "extract.yml").read_text(encoding="utf-8"))["tests"]
    cases = [(case["text"], url) for case in tests["urls"] for url in case["expected"] if "://" in url]
    missed = [url for text, url in cases if (url, "URL") not in found(text)]
    assert len(missed) <= 0.05 * len(cases), missed
