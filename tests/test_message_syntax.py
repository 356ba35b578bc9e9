import random

import pytest

from namesake.find.messages import (
    Argument,
    Branch,
    Count,
    MessageError,
    Selection,
    Text,
    escape,
    find_selections,
    parse,
    serialise,
    walk,
)
from namesake.text.plurals import plural_counts


def test_every_part_has_its_place():
    text = "Hi {who}: {n, plural, offset:1 =0 {none} other {# by {d, date, short}}}."
    parts = parse(text)
    assert [text[part.start : part.end] for part in walk(parts)] == [
        *("Hi ", "{who}", ": ", text[10:-1], "none", "#", " by ", "{d, date, short}", "."),
    ]
    assert parts[3].offset == 1
    assert serialise(parts) == text


@pytest.mark.parametrize(
    ("syntax", "text", "parts"),
    [
        ("icu", "l'eau {a}", [Text("l'eau "), Argument("a")]),
        ("icu", "l'{a} b", [Text("l{a} b")]),
        ("icu", "l''{a} #}", [Text("l'"), Argument("a"), Text(" #}")]),
        ("java", "l'eau {0}", [Text("leau {0}")]),
        ("java", "l''eau '{'{0,number,#.#}", [Text("l'eau {"), Argument("0", "number", "#.#")]),
    ],
)
def test_apostrophes(syntax, text, parts):
    assert parse(text, syntax) == parts


def test_java_reads_a_choice_with_a_brace_twice():
    text = "{0,choice,0#it''s none|1<it''''s {0}}"
    none, many = parse(text, "java")[0].branches
    assert (none.parts, many.parts) == ([Text("it's none")], [Text("it's "), Argument("0")])
    assert [text[part.start : part.end] for part in many.parts] == ["it''''s ", "{0}"]


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "{}",
        "{a b}",
        "{n, plural, one {x}}",
        "{n, plural, other {x}",
        "{n, choice, x}",
        "{n,select,a{" * 99,
    ],
)
def test_invalid_messages_are_refused(text):
    with pytest.raises(MessageError):
        parse(text)


def test_selections_are_found_among_other_braces():
    line = "{{x}} {n, plural, one {a}} {g, select, other {{n, plural, other {#}}}} {"
    assert [selection.name for selection in find_selections(line)] == ["g"]


def test_icu_doubles_only_the_apostrophes_that_need_it():
    assert escape("l'eau de l'") == "l'eau de l''"


def random_parts(rng, syntax, within="", depth=0):
    parts = []
    for _ in range(rng.randrange(4)):
        if rng.random() < 0.7:
            parts.append(Text("".join(rng.choices("ab '{}#|<", k=rng.randint(1, 4)))))
        if depth < 2 and rng.random() < 0.4:
            kind = "choice" if syntax == "java" else rng.choice(["plural", "select", "choice"])
            selectors = ["0#", "1<"] if kind == "choice" else ["one", "other"]
            branches = [Branch(name, random_parts(rng, syntax, kind, depth + 1)) for name in selectors]
            parts.append(Selection("0", kind, branches))
        else:
            parts.append(Count() if within == "plural" else Argument("1"))
    return parts[: rng.choice([None, -1])]


@pytest.mark.parametrize("syntax", ["icu", "java"])
def test_what_is_serialised_parses_to_the_same(syntax):
    rng = random.Random(1)
    for _ in range(500):
        parts = random_parts(rng, syntax)
        assert parse(serialise(parts, syntax), syntax) == parts


def test_plural_categories():
    assert list(plural_counts("ru")) == ["one", "few", "many", "other"]
    assert plural_counts("fr-CA")["one"] == (0, 1)
    assert plural_counts("en", ordinal=True)["two"][:2] == (2, 22)
    assert plural_counts("xx") == {}
