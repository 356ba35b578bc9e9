import json
import random
import shlex
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
import sacrebleu
from browser import chromium, open_page  # noqa: F401
from typer.testing import CliRunner

from namesake.audit.auditor import Settings, audited
from namesake.audit.inputs import AuditedLine, AuditInput
from namesake.cli import app
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.patterns import Patterns
from namesake.text.files import write_lines
from namesake.text.languages import parse_languages

SCRIPT = "<script>alert('x')</script>"
SOURCE = ["Siehe https://a.org/haus", "Guten Tag", "%s hat 12 Punkte", "zwei Tage", f"={SCRIPT} um 16:45"]
GOOD = ["See https://a.org/haus", "Good day", "%s has twelve points", "two days", f"={SCRIPT} at 4:45 p.m."]
BAD = ["See https://a.org/house", "Hello", "It has 12 points", "2 days", f"={SCRIPT} at noon \x1b[2J"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"source": SOURCE, "good": GOOD, "bad": BAD}.items():
        write_lines(name, lines)


def audit(arguments, *more):
    given = ["--source", "source", "--languages", "de-en", *shlex.split(arguments), *more]
    return CliRunner().invoke(app, ["audit", *given], catch_exceptions=False)


def systems(arguments, *more):
    return json.loads(audit(f"{arguments} --json", *more).stdout)["systems"]


def test_json_has_scores_problems_and_extra_numbers():
    good, bad = systems("--hypothesis good --hypothesis vendor=bad")
    assert (good["name"], good["scores"], good["problems"]) == ("good", {"intact": 100}, [])
    assert (bad["name"], bad["scores"], bad["n"]) == ("vendor", {"intact": 25}, {"intact": 4})
    url = {"text": "https://a.org/haus", "found": "https://a.org/house"}
    assert [problem.pop("severity") for problem in bad["problems"]] == ["error"] * 4
    assert bad["problems"] == [
        {"line": 1, "kind": "changed", "label": "URL", **url},
        {"line": 3, "kind": "lost", "label": "PLACEHOLDER", "text": "%s"},
        {"line": 5, "kind": "lost", "label": "TIME", "text": "16:45"},
        {"line": 5, "kind": "invented", "label": "PLACEHOLDER", "text": "\x1b[2J"},
    ]
    assert bad["extra_numbers"] == [{"line": 4, "text": "2"}]


def test_text_names_the_file_and_line_and_sends_the_terminal_no_escape():
    done = audit("--hypothesis bad --context")
    assert done.exit_code == 0
    assert done.stdout.splitlines()[:3] == [
        "bad:1: changed URL https://a.org/haus -> https://a.org/house",
        f"    source: {SOURCE[0]}",
        f"    output: {BAD[0]}",
    ]
    assert "bad:5: invented PLACEHOLDER \\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout
    assert "Intact: 1 of 4 lines" in done.stdout
    assert audit("--hypothesis bad --quiet").stdout.startswith("System")


@pytest.mark.parametrize(
    ("languages", "source", "output"),
    [
        ("de-en", "1.234,5", "1,234.5"),
        ("de-en", "12", "twelve"),
        ("de-en", "16:45", "4:45 p.m."),
        ("de-en", "3 Mio.", "3 million"),
        ("zh-en", "2万", "20,000"),
        ("ja-en", "１２３", "123"),
        ("de-en", "%1$s hat %2$d", "%2$d has %1$s"),
        ("de-en", "100 % sicher", "100% sure"),
        (
            "en-de",
            "{n, plural, one {# file} other {# files}}",
            "{n, plural, one {# Datei} other {# Dateien}}",
        ),
    ],
)
def test_right_translations_raise_no_alarm_in_either_direction(languages, source, output):
    write_lines("a", [source])
    write_lines("b", [output])
    backwards = "-".join(languages.split("-")[::-1])
    for arguments in (
        f"--source a --hypothesis b --languages {languages}",
        f"--source b --hypothesis a --languages {backwards}",
    ):
        [system] = systems(arguments)
        assert (system["scores"], system["problems"]) == ({"intact": 100}, [])


def test_seeded_corruptions_are_each_one_problem():
    generator, sources, outputs, kinds = random.Random(1), [], [], []
    for index in range(250):
        number, url = str(generator.randrange(10**5)), f"https://example.org/{generator.randrange(10**6):x}/a"
        digit, letter = generator.randrange(len(number)), generator.randrange(len(url))
        kind, old, new = [
            ("changed", number, f"{number[:digit]}{(int(number[digit]) + 1) % 10}{number[digit + 1 :]}"),
            ("changed", url, f"{url[:letter]}z{url[letter + 1 :]}"),
            ("lost", "{user}", ""),
            ("duplicated", "{user}", "{user} {user}"),
            ("order", "%s of %d", "%d of %s"),
        ][index % 5]
        sources.append(f"{number} für {{user}}: %s von %d unter {url}")
        outputs.append(f"{number} for {{user}}: %s of %d at {url}".replace(old, new, 1))
        kinds.append((index + 1, kind))
    write_lines("source", sources)
    write_lines("bad", outputs)
    assert [(found["line"], found["kind"]) for found in systems("--hypothesis bad")[0]["problems"]] == kinds


def test_terms_and_patterns_count():
    write_lines("terms.csv", ["en,de", "points,Punkte", "day,Tag"])
    [system] = systems(r"--hypothesis bad --glossary terms.csv --pattern 'WORD=\bSiehe'")
    found = {(problem["line"], problem["kind"], problem["text"]) for problem in system["problems"]}
    assert {(1, "lost", "Siehe"), (2, "term", "day")} <= found
    assert (3, "term", "points") not in found


def test_a_reference_gives_sacrebleus_scores_and_a_paired_test():
    for name, lines in {"source": SOURCE, "good": GOOD, "bad": [line.upper() for line in BAD]}.items():
        write_lines(name, lines * 8)
    found = json.loads(
        audit(
            "--hypothesis good --hypothesis bad --hypothesis same=good --reference good --json "
            "--tokenize intl --lowercase"
        ).stdout
    )
    _, bad, same = found["systems"]
    upper = [line.upper() for line in BAD] * 8
    assert (
        bad["scores"]["bleu"]
        == sacrebleu.corpus_bleu(upper, [GOOD * 8], tokenize="intl", lowercase=True).score
    )
    assert bad["scores"]["chrf"] == sacrebleu.corpus_chrf(upper, [GOOD * 8]).score
    assert "case:lc|eff:no|tok:intl" in bad["signatures"]["bleu"]
    assert bad["p_values"] == pytest.approx(dict.fromkeys(["intact", "bleu", "chrf"], 1 / 1001))
    assert same["p_values"] == dict.fromkeys(["intact", "bleu", "chrf"], 1)
    low, high = bad["intervals"]["intact"]
    assert 5 < low < bad["scores"]["intact"] == 25 < high < 45
    assert found["reference"]["scores"] == {"intact": 100}


def test_a_tagger_finds_names_and_leaves_intact_alone():
    program = (
        "import json, re, sys\n"
        "for line in sys.stdin:\n"
        "    print(json.dumps([[*m.span(), 'PER'] for m in re.finditer('L[a-z]+ V[a-z]+', line)]))"
    )
    tagger = ["--tagger", f"command:{shlex.join([sys.executable, '-c', program])}"]
    write_lines("source", ["Lena Vogel hat 3", "Lena Vogel", "Lena Vogel"])
    write_lines("good", ["Lena Vogel has 3", "Lena Vogel", "Lena Vogel"])
    write_lines("bad", ["Lena Vagel has 3", "She", "Lena Vogel"])
    [alone], [compared] = (systems(f"--hypothesis bad {more}", *tagger) for more in ("", "--reference good"))
    for system in (alone, compared):
        found = [(problem["kind"], problem["label"], problem.get("found")) for problem in system["problems"]]
        assert found == [("changed", "PERSON", "Lena Vagel"), ("lost", "PERSON", None)]
    assert alone["scores"] == {"intact": 100}
    assert compared["scores"]["entity_f1"] == 40


@pytest.mark.parametrize(
    ("gate", "status"), [("25", 0), ("25.1", 3), ("bleu=99", 3), ("chrF=1", 0), ("0 --fail-under bleu=99", 3)]
)
def test_the_gate_sets_the_exit_status_after_the_results(gate, status):
    done = audit(f"--hypothesis good --hypothesis bad --reference good --json --fail-under {gate}")
    assert (done.exit_code, done.stderr.startswith("bad fails")) == (status, bool(status))
    assert len(json.loads(done.stdout)["systems"]) == 2


def test_with_no_span_there_is_no_score_and_the_gate_passes():
    write_lines("source", ["Hallo"])
    done = audit("--hypothesis source --fail-under 100 --html page.html")
    assert (done.exit_code, "no intact score" in done.stdout) == (0, True)
    assert "None was found." in Path("page.html").read_text(encoding="utf-8")


def test_systems_are_named_by_what_tells_them_apart():
    for name in ("runs/test.a.1.txt", "runs/test.b.2.txt", "x/out", "y/out", "reference"):
        write_lines(name, GOOD)
    found = systems("--hypothesis runs --hypothesis x/out --hypothesis y/out --hypothesis reference")
    assert [system["name"] for system in found] == ["a.1", "b.2", "x/out", "y/out", "./reference"]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("de-en", "de en"),
        ("DE-EN", "DE EN"),
        ("en-pt-BR", "en pt-BR"),
        ("de-CH-fr", "de-CH fr"),
        ("zh_Hans:en", "zh_Hans en"),
    ],
)
def test_languages(text, pair):
    assert " ".join(parse_languages(text)) == pair


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--hypothesis short", "source has 5 lines, short has 1 lines"),
        ("--hypothesis missing", "Cannot read missing"),
        ("--hypothesis latin", "latin, line 2: not UTF-8"),
        ("--hypothesis good --hypothesis good", "Two systems are called good"),
        ("--hypothesis good bad", "bad has no option before it"),
        ("--hypothesis de.po", "Give it alone"),
        ("", "both --source and --hypothesis"),
        ("--hypothesis good --languages german", "Cannot read the languages"),
        ("--hypothesis good --fail-under high", "Give a score from 0 to 100"),
        ("--hypothesis good --fail-under nan", "Give a score from 0 to 100"),
        ("--hypothesis good --fail-under bleu=3", "needs --reference"),
        ("--hypothesis good --lowercase", "needs --reference"),
        ("--hypothesis good --html good", "would replace good"),
        ("--source empty --hypothesis empty", "empty holds no text"),
        ("--source long --hypothesis short", "long, line 1: The line has 100,001"),
    ],
)
def test_a_mistake_gets_one_message(arguments, message):
    for name, content in {
        "short": b"a\n",
        "latin": b"\xc3\xb6\n\xf6\n",
        "empty": b"",
        "long": b"a" * 100_001,
    }.items():
        Path(name).write_bytes(content)
    with pytest.raises(NamesakeError, match=message):
        audit(arguments)


def test_a_plain_audit_imports_nothing_heavy():
    program = (
        "import atexit, sys; from namesake.cli import main\n"
        "heavy = {'torch', 'pandas', 'sacrebleu', 'matplotlib', 'snakemake'}\n"
        "atexit.register(lambda: print(*heavy & {*sys.modules}, end='.'))\n"
        "main()"
    )
    arguments = ["audit", "--source", "source", "--hypothesis", "bad", "--languages", "de-en"]
    assert subprocess.check_output([sys.executable, "-c", program, *arguments], text=True).endswith("\n.")


def test_memory_does_not_grow_with_lines_or_problems():
    def peak(lines):
        rows = (AuditedLine(n, f"{{field{n}}} " + "Wort " * 100, ["word " * 100]) for n in range(lines))
        inputs = AuditInput(Path("source"), {"a": Path("bad")}, None, ("de", "en"), rows)
        tracemalloc.start()
        with audited(inputs, Settings(Finder(Patterns()))) as found:
            assert sum(1 for _ in found.systems[0].noted_lines()) == lines
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    systems("--hypothesis bad")  # Patterns compile on first use.
    assert peak(400) < peak(20) + 150_000


def test_a_browser_filters_the_problems_and_runs_no_text(open_page):  # noqa: F811
    audit("--hypothesis good --reference good --html page.html --hypothesis", f"{SCRIPT}=bad")
    page = open_page(Path("page.html").resolve())

    def lines():
        return page.locator(".example:visible header .quiet").all_inner_texts()

    assert lines() == ["line 1", "line 3", "line 5"]
    page.select_option("[name=kind]", "lost")
    assert lines() == ["line 3", "line 5"]
    # Line 5 has a lost time and an invented placeholder, but no lost placeholder.
    page.select_option("[name=label]", "PLACEHOLDER")
    assert lines() == ["line 3"]
    page.locator("#problems tbody tr:nth-child(2) td:nth-of-type(2) a").click()
    assert lines() == ["line 1"]
    assert page.locator(".example:visible mark.fault").all_inner_texts() == [
        "https://a.org/haus",
        "https://a.org/house",
    ]
    page.select_option("[name=kind]", "")
    page.fill("[name=text]", "NOON")
    assert lines() == ["line 5"]
    assert page.locator(".example:visible dd").first.inner_text() == SOURCE[4]
    assert page.locator(".example:visible b").inner_text() == SCRIPT
