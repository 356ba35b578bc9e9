import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from namesake.check.checker import Checker
from namesake.check.literal import LiteralChecker
from namesake.errors import NamesakeError
from namesake.find.numbers import localise
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns
from namesake.find.structure import is_ordered, pair_tags
from namesake.find.values.names import names
from namesake.text.spans import Span


def check(source, output, languages="de-en", terms=None):
    matches = [
        (Span(source.index(term), source.index(term) + len(term), "TERM"), target)
        for term, target in (terms or {}).items()
    ]
    return Checker(*languages.split("-")).check(source, output, matches)


def problems(*arguments, **terms):
    return [(problem.kind, problem.text) for problem in check(*arguments, **terms).problems]


def fates(*arguments):
    return [fate for span, fate in check(*arguments).fates if span.label != "FOREIGN"]


@pytest.mark.parametrize(
    ("languages", "source", "output", "fate"),
    [
        ("de-en", "12,5", "12,5", "copied"),
        ("de-en", "3 Mio.", "3 million", "copied"),
        ("de-en", "100 % sicher", "100% sure", "copied"),
        ("de-en", "1.234,5", "1,234.5", "reformatted"),
        ("de-en", "12.500", "12500", "reformatted"),
        ("de-en", "12 500", "12,500", "reformatted"),
        ("fr-en", "12\u202f500,5", "12,500.5", "reformatted"),
        ("fr-en", "22.000", "22,000", "reformatted"),
        ("de-en", "16:45", "4:45 p.m.", "reformatted"),
        ("de-en", "16:45", "4:45 in the afternoon", "reformatted"),
        ("de-en", "16.45 Uhr", "4.45pm", "reformatted"),
        ("de-en", "16 Uhr", "4 PM", "reformatted"),
        ("de-en", "14 Uhr 30", "2:30 p.m.", "reformatted"),
        ("de-en", "0:15", "12:15 am", "reformatted"),
        ("en-de", "4 p.m.", "16:00 Uhr", "reformatted"),
        ("fr-en", "14h30", "14:30", "reformatted"),
        ("ja-en", "午後2時30分", "14:30", "reformatted"),
        ("ja-en", "１２，５００円", "12,500 yen", "reformatted"),
        ("ja-en", "2万", "20,000", "reformatted"),
        ("ja-en", "1万2000人", "12,000 people", "reformatted"),
        ("zh-en", "3.5亿", "350 million", "reformatted"),
        ("zh-en", "200万至300万", "2 to 3 million", "reformatted"),
        ("de-en", "1,5 Mrd. Euro", "€1.5bn", "reformatted"),
        ("de-en", "3.000.000", "3 million", "reformatted"),
        ("de-en", "24.12.2019", "12/24/2019", "reformatted"),
        ("de-en", "24.12.2019", "December 24, 2019", "reformatted"),
        ("en-de", "24 December 2019", "24.12.2019", "reformatted"),
        ("de-en", "am 24.12. um", "on 24 December at", "reformatted"),
        ("de-en", "die 80er", "the 1980s", "reformatted"),
        ("en-de", "won 21-19", "gewann 21:19", "reformatted"),
        ("zh-en", "7时45分", "at 0745 hours", "reformatted"),
        ("zh-en", "42.76亿SDR", "SDR 4.276 billion", "reformatted"),
        ("zh-en", "42.76亿SDR", "SDR 42.76 billion", "lost"),
        ("zh-en", "5，000多年", "over 5,000 years", "reformatted"),
        ("zh-en", "16时", "1600 hrs", "reformatted"),
        ("de-en", "24.09.2019", "Sept. 24, 2019", "reformatted"),
        ("zh-en", "2019年5月24日", "may be on 2019-05-24", "reformatted"),
        ("zh-en", "9月", "Sept 2019", "written_out"),
        ("zh-en", "1/3", "one-third", "written_out"),
        ("en-de", "100 percent", "hundertprozentig", "written_out"),
        ("zh-en", "16时", "1600 people", "lost"),
        ("zh-en", "9月", "in October", "lost"),
        ("zh-en", "10.12万", "10.12 million", "lost"),
        ("de-en", "3", "twenty-third", "lost"),
        ("de-en", "12", "Twelve", "written_out"),
        ("de-en", "121", "one hundred and twenty-one", "written_out"),
        ("de-en", "100", "a hundred", "written_out"),
        ("de-en", "der 3. Mann", "the third man", "written_out"),
        ("de-en", "3 Mio.", "three million", "written_out"),
        ("de-en", "20 bis 30", "between twenty and thirty", "written_out"),
        ("de-en", "20:00", "eight o'clock", "written_out"),
        ("en-de", "21", "einundzwanzig", "written_out"),
        ("en-de", "a 2-year plan", "ein zweijähriger Plan", "written_out"),
        ("en-fr", "80", "quatre-vingts", "written_out"),
        ("en-ja", "3 people", "三人", "written_out"),
        ("zh-en", "12月", "in December", "written_out"),
        ("de-en", "12", "13", "lost"),
        ("de-en", "12.500", "12.500", "lost"),
        ("de-en", "12", "120", "lost"),
        ("de-en", "12.500", "12.5", "lost"),
        ("de-en", "1,5", "15", "lost"),
        ("de-en", "1500", "1.500", "lost"),
        ("de-en", "01067", "1067", "lost"),
        ("de-en", "500", "12 500", "lost"),
        ("fr-en", "12 500", "500 12", "lost"),
        ("de-en", "16:45", "4:45 a.m.", "lost"),
        ("de-en", "16:45", "4:45", "lost"),
        ("en-en", "4:45 p.m.", "4:45 a.m.", "lost"),
        ("de-en", "3 Milliarden", "3 million", "lost"),
        ("de-en", "3 Billionen", "3 billion", "lost"),
        ("ja-en", "2万", "200,000", "lost"),
        ("de-en", "1.2.2019", "1/2/2019", "lost"),
        ("de-en", "24.12.2019", "24 November 2019", "lost"),
        ("de-en", "24.12.2019", "24 December 1919", "lost"),
        ("de-en", "2", "twenty-two", "lost"),
        ("de-en", "20", "twenty two", "lost"),
        ("de-en", "2", "two hundred", "lost"),
        ("de-en", "100", "two hundred", "lost"),
        ("de-en", "2", "one hundred and two", "lost"),
        ("de-en", "2", "two point five", "lost"),
        ("de-en", "10", "often", "lost"),
        ("en-de", "2", "Zweifel", "lost"),
        ("en-fr", "4", "quatre-vingts", "lost"),
        ("en-ja", "3", "三十", "lost"),
        ("de-en", "1" * 40 + " Mio.", "1" * 39 + "2000000", "lost"),
        ("de-en", "1 234,56", "1 234.56", "reformatted"),
        ("de-en", "-5", "5", "lost"),
        ("de-en", "5", "(-5)", "lost"),
        ("de-en", "Saldo −250,00", "balance 250.00", "lost"),
        ("de-en", "-5", "five", "lost"),
        ("de-en", "-5 und 3", "5 and -3", "lost"),
        ("ja-en", "-1万2000", "12,000", "lost"),
        ("de-en", "-5", "minus five", "written_out"),
        ("xx-yy", "1,5", "1.5", "lost"),
    ],
)
def test_numbers_count_by_value(languages, source, output, fate):
    assert set(fates(source, output, languages)) == {fate}
    assert check(source, output, languages).intact == (fate != "lost")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *[
            ("-5", "−5"),
            ("-5", "–5"),
            ("-5", "minus 5"),
            ("-5 €", "-€5"),
            ("-5 Grad", "5 degrees below zero"),
        ],
        *[("10-20", "10 to 20"), ("10 -20", "10 to 20"), ("10 km -20 km", "10 to 20 km")],
        *[("Covid-19", "Covid 19"), ("Covid-19", "Covid -19"), ("- 5 Äpfel", "5 apples")],
        *[("-5 und 5", "5 and -5"), ("-5 und 3", "3 -5")],
    ],
)
def test_a_kept_sign_or_another_dash_is_no_problem(one, other):
    assert problems(one, other) == problems(other, one) == []


def test_each_number_needs_its_own_match():
    assert fates("3 und 3", "3") == ["copied", "lost"]
    assert fates("3 und 3", "three") == ["written_out", "lost"]
    assert fates("1月1日", "January 1", "zh-en") == ["written_out", "copied"]
    assert fates("12月，1200万", "12 million in December", "zh-en") == ["written_out", "reformatted"]
    assert fates("9月至9月", "September", "zh-en") == ["written_out", "lost"]
    assert fates("3 und 3", "three and 3") == ["copied", "written_out"]


def test_a_copy_does_not_take_the_place_of_a_localised_number():
    assert check("1\u00a0500 und 1,500", "1,500 and 1.500").intact


def test_numbers_side_by_side_are_read_apart():
    assert fates("500 von 12", "12 500") == ["copied", "copied"]
    assert check("100 200 und 100 und 200 300", "100 200 300 100 200").intact


def test_extra_numbers_are_reported_apart():
    verdict = check("zwei", "2")
    assert verdict.intact and verdict.has_spans
    assert verdict.extra_numbers == [Span(0, 1, "NUMBER")]


def test_a_line_without_spans():
    verdict = check("Hallo", "Hello")
    assert verdict.intact and not verdict.has_spans


def test_a_changed_string_is_lost_and_invented():
    verdict = check("Siehe example.org/a", "See example.org/b")
    assert [(p.kind, p.label, p.span.start) for p in verdict.problems] == [
        ("lost", "URL", 6),
        ("invented", "URL", 4),
    ]
    assert problems("{a}", "{a} {a}") == [("invented", "{a}")]


def test_only_unnumbered_specifiers_keep_their_order():
    assert problems("%s hat %d", "%d has %s") == [("order", "%s")]
    assert problems("%s %d %s", "%s %s %d") == [("order", "%d")]
    assert problems("%1$s hat %2$d", "%2$d has %1$s") == []
    assert problems('%d <a href="%s">x</a>', '<a href="%s">x</a> %d') == [("order", "%d")]
    assert problems("%s %d %s", "%d %s") == [("lost", "%s")]


def test_tags_that_nest_must_still_nest():
    assert problems("<b><i>x</i></b>", "<i><b>x</b></i>") == []
    assert problems("<b><i>x</i></b>", "<b><i>x</b></i>") == [("nesting", "<i>")]
    assert problems("<b>x</b>", "</b>x<b>") == [("nesting", "<b>")]
    assert problems("</b>x<b>", "</b>x<b>") == []
    assert problems("<b>x</b>", "<b>x") == [("lost", "</b>")]


FILES = "{n, plural, one {# file of {user}} other {# files of {user}}}"


@pytest.mark.parametrize(
    ("source", "output", "right"),
    [
        (FILES, "{n, plural, one {# файл {user}} few {# файла {user}} other {{n} файлов {user}}}", True),
        (FILES, "{n, plural, one {eine Datei} other {# Dateien}}", False),
        (FILES, "{n, plural, other {Dateien von {user}}}", False),
        (FILES, "{n, plural, eins {# Datei von {user}} other {# Dateien von {user}}}", False),
        (FILES, "{n, plural, one {# Datei von {user}}}", False),
        (FILES, "{m, plural, other {# Dateien von {user}}}", False),
        ("{g, select, male {He} other {They}}", "{g, select, male {Er} other {Sie}}", True),
        ("{g, select, male {He} other {They}}", "{g, select, Mann {Er} other {Sie}}", False),
        ("{0,choice,0#none|1<{0} files}", "{0,choice,0#keine|1<{0} Dateien}", True),
        ('<a href="x" title="Help on %s">a</a>', '<a href="x" title="Hilfe zu %s">a</a>', True),
        ('<a href="x" title="Help on %s">a</a>', '<a href="x" title="Hilfe">a</a>', False),
        ('<a href="x" title="Help">a</a>', '<a href="y" title="Hilfe">a</a>', False),
        ("%b %d, %Y", "%d. %b %Y", True),
        ("%s: %d", "%d: %s", False),
    ],
)
def test_rewrites_inside_a_span_pass_only_where_allowed(source, output, right):
    assert Checker("en", "de").check(source, output).intact == right
    assert not LiteralChecker("en", "de").check(source, output).intact


def test_terms_need_their_targets():
    terms = {"Vogel": "bird"}
    assert problems("Ein Vogel", "Birds", terms=terms) == []
    assert problems("Ein Vogel", "A fowl", terms=terms) == [("term", "bird")]
    assert problems("Ein Vogel", "A ladybird, a birdcage", terms=terms) == [("term", "bird")]
    assert problems("Ein Vogel", "一羽の鳥です", terms={"Vogel": "鳥"}) == []


def test_pattern_matches_inside_terms_are_neither_lost_nor_invented():
    assert problems("Die B2-Taste", "The X9 key", terms={"B2-Taste": "X9 key"}) == []
    assert problems("MP3-Spieler", "MP3 device", terms={"MP3-Spieler": "MP3 player"}) == [
        ("term", "MP3 player")
    ]
    terms = {"Windows 11": "Windows 11"}
    assert problems("500 mit Windows 11", "Windows 11 500", terms=terms) == []
    assert problems("Windows 11 und 11", "Windows 11", terms=terms) == [("lost", "11")]
    assert problems("Windows 11", "Windows 110", terms=terms) == [("invented", "110"), ("term", "Windows 11")]


def test_a_users_patterns_count():
    checker = Checker("de", "en", Patterns({"SKU": r"#\w+"}))
    assert [problem.label for problem in checker.check("Teil #ab", "Part").problems] == ["SKU"]


@pytest.mark.parametrize(
    ("pattern", "source", "output", "expected"),
    [
        (r"(?<=Nr\. )\w+", "Nr. ab7", "No. ab7", []),
        (r"(?<=Nr\. )\w+", "Nr. 5 und -5", "-5 and No. 5", []),
        (r"(?<=Nr\. )\w+", "Nr. ab, %s", "ab, Nr. %s", []),
        (r"(?<=Nr\. )\w+", "Nr. ab", "No. abc, Ab", [("lost", "ab")]),
        (r"(?<=Nr\. )\w+", "Nr. 12", "No. 123", [("lost", "12"), ("invented", "123")]),
        (r"(?<=Nr\. )\w+", "Nr. ab, Nr. ab", "Nr. ab", [("lost", "ab")]),
        (r"(?<=Nr\. )\S+", "Nr. a%s %d", "%d No. a%s", [("order", "%s")]),
        (r"^#\w+", "#ab da", "see #ab", []),
        (r"#\w+", "#ab", "#ab #cd", [("invented", "#cd")]),
    ],
)
def test_a_match_that_needs_its_context_is_checked_as_spelt(pattern, source, output, expected):
    checker = Checker("de", "en", Patterns({"X": pattern}))
    assert [(problem.kind, problem.text) for problem in checker.check(source, output).problems] == expected
    assert checker.check(source, source).intact


def test_only_the_source_has_a_length_limit():
    long = "a" * (MAX_LINE_LENGTH + 1)
    assert problems("Wort 5", f"{long} 5", terms={"Wort": long}) == []
    assert problems("Wort 5", "5", terms={"Wort": long}) == [("term", long)]
    with pytest.raises(NamesakeError, match="limit"):
        check(long, "a")


PIECES = [
    *[
        "-3",
        "−12",
        "-100",
        "-1 234,56",
        "1 234,56",
        r"\n",
        "\x1b[0m",
        "$DIR",
        "%10",
        "{n, plural, other {#}}",
    ],
    *["1", "12", "100", "200", "500", "000", "100 200", "12 500", "1\u00a0500", "1.500", "1,500", "3,14"],
    *["10,100,100,100", "1.234,5", "200,5", "１２", "24.12.2019", "2019-12-24", "14:30", "14h30", "1.2.3"],
    *["192.168.1.1", "200::1", "MP3", "UTF-8", "100a1", "163.com", "100@example.org", "😆", "🇩🇪", "1️⃣"],
    *["https://example.org/%s", "%s", "%d", "%1$s", "{}", "{a}", "{{ b }}", "&amp;", "<br/>"],
    *["<b>", "</b>", "<i>", "</i>", '<a href="%s">', '<a href="x">', "</a>", "und", "Haus", "Uhr"],
]
TERMS = {"Fenster": "Windows 11", "Spieler": "MP3 player", "Stadt": "New York", "Ort": "York", "drei": "3"}
LANGUAGES = st.sampled_from([("de", "en"), ("en", "de"), ("fr", "en"), ("en", "fr"), ("ja", "xx")])


def reordered(line, spans, generator):
    """The spans in a random order that keeps ordered specifiers in order, and tags as they are."""
    pairs = pair_tags(line, spans)
    fixed = [
        span
        for index, span in enumerate(spans)
        if is_ordered(span.text(line)) or index in pairs or index in pairs.values()
    ]
    order = generator.sample(spans, len(spans))
    queue = iter(fixed)
    return [next(queue) if span in fixed else span for span in order]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *TERMS]), max_size=30), LANGUAGES, st.integers(0, 10**6))
def test_any_arrangement_of_the_source_spans_is_intact(pieces, languages, seed):
    generator = random.Random(seed)
    source, terms = "", {}
    for piece in pieces:
        if piece in TERMS:
            terms[Span(len(source), len(source) + len(piece), "TERM")] = TERMS[piece]
        source += piece + generator.choice([" ", " ", ", ", " wort "])
    words = []
    for span in reordered(source, sorted([*Patterns().find(source), *terms]), generator):
        text = terms.get(span, span.text(source))
        if span.label == "NUMBER":
            sign = source[span.start - 1] if source.endswith(("-", "−"), 0, span.start) else ""
            text = sign + (localise(text, *languages) if generator.random() < 0.7 else text)
        words.append(text)
        words += generator.choice([[], [], ["word"], ["and", "so"]])
    checker = Checker(*languages, localise_numbers=False)
    assert checker.check(source, " ".join(words) or source, list(terms.items())).errors == []


def has_false_friend(line, languages):
    """A scale that the two languages read differently, as French and English do `Bn`."""
    readings = ([names(language).scales.at(line, at) for language in languages] for at in range(len(line)))
    return any(one and other and one.meanings != other.meanings for one, other in readings)


def test_a_copied_scale_that_means_another_amount_is_an_error():
    assert [problem.kind for problem in check("3 Bn", "3 Bn", "fr-en").errors] == ["changed"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *" .,:-%<>{}万", " Mio."]) | st.text(max_size=2)), LANGUAGES)
def test_a_line_is_intact_against_itself(pieces, languages):
    line = "".join(pieces)
    assume(not has_false_friend(line, languages))
    assert Checker(*languages, localise_numbers=False).check(line, line).errors == []


@settings(max_examples=300)
@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_another_value_never_passes(number, other):
    source = f"{number:,}".replace(",", ".")
    assert check(source, f"{other:,}").intact == (number == other)


def test_a_tag_without_a_partner_may_go_anywhere():
    assert problems("</i> <b>x</b> <i>", "<i> <b> </i> x</b>") == []
