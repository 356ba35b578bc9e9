import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesake.audit.names import name_faults
from namesake.check.checker import Checker
from namesake.check.diagnosis import diagnose
from namesake.evaluation.lines import AnnotatedText
from namesake.text.spans import Span

CHECKER = Checker("de", "en")


def worded(faults):
    return [" ".join(filter(None, (fault.kind, fault.text, fault.found))) for fault in faults]


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("https://a.org/haus", "https://a.org/house", ["changed https://a.org/haus https://a.org/house"]),
        (
            "a.org/eins b.org/zwei",
            "b.org/zwo a.org/ein",
            ["changed a.org/eins a.org/ein", "changed b.org/zwei b.org/zwo"],
        ),
        ("a.org/eins a.org/einst", "a.org/einst", ["lost a.org/eins"]),
        ("Siehe example.org.", "See example,org.", ["changed example.org example,org"]),
        ("jo@example.org", "Jo @ example.org", ["changed jo@example.org Jo @ example.org"]),
        ("Hallo %s", "Hello % s", ["changed %s % s"]),
        ("Hallo %s", "你好％ｓ", ["changed %s ％ｓ"]),
        ("Hallo {name}", "Hello {name", ["changed {name} {name"]),
        ("Hallo {name}", "Hello {Vorgesetzter}", ["changed {name} {Vorgesetzter}"]),
        ("Hallo {name}", "Hello name", ["lost {name}"]),
        ("{a}", "{a} {a} {b}", ["duplicated {a}", "invented {b}"]),
        ("a<br>b", "a &quot;b", ["lost <br>", "invented &quot;"]),
        ("%s %d", "%d %s", ["order %s"]),
        ("<b><i>x</i></b>", "<b><i>x</b></i>", ["nesting <i>"]),
        ("nur 0,5", "only 0, 5", ["changed 0,5 0, 5"]),
        ("3 und 5", "3 and 6", ["changed 5 6"]),
        ("1.250 und 2019", "2018 and 125,000", ["changed 1.250 125,000", "changed 2019 2018"]),
        ("zwei im Jahr 1987", "2 in that year", ["lost 1987"]),
        ("3 Milliarden", "3 million", ["changed 3 Milliarden 3 million"]),
        ("-5", "5", ["changed -5 5"]),
    ],
)
def test_a_near_miss_is_one_fault(source, output, expected):
    assert worded(diagnose(CHECKER.check(source, output), source, output)) == expected


PIECES = st.lists(
    st.sampled_from([*"1 .%s{}a<>ß\u00a0", "12", "a.org", "%s", "{a}", "<b>", "</b>", "😆", "Mio."])
)


@given(PIECES.map("".join), PIECES.map("".join))
def test_a_line_has_a_fault_exactly_when_it_is_broken(source, output):
    verdict = CHECKER.check(source, output)
    faults = diagnose(verdict, source, output)
    assert any(fault.severity == "error" for fault in faults) != verdict.intact
    assert all(fault.output_span.text(output) == fault.found for fault in faults if fault.found)


def tagged(text, **names):
    return AnnotatedText(
        text, [Span(text.index(n), text.index(n) + len(n), label) for label, n in names.items()]
    )


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Angela Merkel's trip to Munich", []),
        ("MERKEL, Angela", []),
        ("Angela Merkels Reise", []),
        ("Angela Markel travels", ["changed Angela Merkel Angela Markel"]),
        ("She travels", ["lost Angela Merkel"]),
    ],
)
def test_without_a_reference_only_people_are_sought(output, expected):
    source = tagged("Angela Merkel reist nach München", PERSON="Angela Merkel", LOCATION="München")
    assert worded(name_faults(source, None, output, same_script=True)) == expected
    assert not list(name_faults(source, None, output, same_script=False))


def test_a_reference_vouches_for_names_that_are_copied():
    source = AnnotatedText("Merkel besucht Siemens in den USA", [])
    names = {"PERSON": "Angela Merkel", "ORGANIZATION": "Siemens", "LOCATION": "United States"}
    reference = tagged("Angela Merkel visits Siemens in the United States", **names)
    assert not list(name_faults(source, reference, "Merkel visits Siemens in the US", same_script=True))
    faults = name_faults(source, reference, "She visits Simens in the US", same_script=True)
    assert worded(faults) == ["lost Angela Merkel", "changed Siemens Simens"]
