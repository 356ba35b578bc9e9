"""Outside engines in `namesake translate`, with real programs."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from chat_server import german, serving, translates
from typer.testing import CliRunner

from namesake import NamesakeError, Translator
from namesake.cli import app

NAMESAKE = Path(sys.executable).with_name("namesake")
COMMAND = [sys.executable, "-S", "engine.py"]
ENGINE = """
import os, sys
from words import OPEN
lines = sys.stdin.read().splitlines()
open("asked.log", "a").write(f"{len(lines)} ")
for line in lines:
    print(line.replace("Open", OPEN) + open("mark.txt").read() + os.environ.get("ENGINE_MARK", ""))
"""
PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, own_cache, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for name, text in {"engine.py": ENGINE, "words.py": "OPEN = 'Nimm'", "mark.txt": ""}.items():
        Path(name).write_text(text)


def runs():
    """How many lines each run of the engine got."""
    return list(map(int, Path("asked.log").read_text().split()))


def translated(lines=("Open", "Open", "Open %s"), command=COMMAND, languages="en-de", **options):
    return Translator.from_command(command, languages, **options).translate(lines)


def test_a_rerun_asks_nothing_until_the_program_or_what_it_reads_changes(monkeypatch):
    assert translated() == translated() == ["Nimm", "Nimm", "Nimm %s"]
    assert runs() == [2]
    assert translated(["Open", "Open it"]) and runs() == [2, 1]
    Path("words.py").write_text("OPEN = 'Hol'")
    assert translated()[0] == "Hol"
    Path("mark.txt").write_text("!")
    assert translated()[0] == "Hol!"
    monkeypatch.setenv("ENGINE_MARK", "?")
    assert translated()[0] == "Hol!?"
    Path("engine.py").write_text(ENGINE.replace("OPEN)", "OPEN.upper())"))
    assert translated()[0] == "HOL!?"
    monkeypatch.setenv("UNRELATED", "1")
    assert translated() and len(runs()) == 6
    assert translated(languages="en-nl") and translated(cache=False) and len(runs()) == 8


@pytest.mark.parametrize(
    ("failure", "asked"),
    [
        ("print(*lines[:6], 'Out of credit', sep='\\n')", [10, 5]),
        ("print('Starting', *lines[:6], sep='\\n')", [10, 5, 5]),
    ],
)
def test_a_failed_run_is_taken_up_again_only_if_its_lines_were_in_step(failure, asked):
    Path("engine.py").write_text(
        "import os, sys\nlines = sys.stdin.read().upper().splitlines()\n"
        "first = not os.path.exists('asked.log')\n"
        f"open('asked.log', 'a').write(f'{{len(lines)}} ')\nif first: {failure}; sys.exit(1)\n"
        "print(*lines, sep='\\n')"
    )
    lines = [f"line {letter}" for letter in "abcdefghij"]
    with pytest.raises(NamesakeError, match="status 1"):
        translated(lines)
    assert translated(lines) == [line.upper() for line in lines]
    assert runs() == asked


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_ends_at_once_and_keeps_what_was_answered(stop):
    hanging, done = threading.Event(), threading.Event()

    def respond(request):
        if request.number == 3:
            hanging.set()
            done.wait(120)
        return translates(request)

    Path("in.txt").write_text("\n".join(lines := [f"Open {letter}" for letter in "abcde"]) + "\n")
    with serving(respond) as (url, requests):
        options = f"--endpoint {url} --model small --languages en-de --parallel 1 -i in.txt".split()
        with subprocess.Popen([NAMESAKE, "translate", *options], stderr=subprocess.PIPE) as process:
            assert hanging.wait(120)
            process.send_signal(stop)
            assert b"Traceback" not in process.communicate(timeout=60)[1]
        done.set()
        assert Translator.from_endpoint(url, "small", "en-de").translate(lines) == list(map(german, lines))
    assert len(requests) == len(lines) + 1


def test_runs_at_the_same_time_share_one_cache(capsys):
    parts = [[f"Open {number} {letter}" for letter in "abc"] for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda lines: translated(lines, ["sed", "s/Open/Nimm/"]), parts))
    assert found == [[line.replace("Open", "Nimm") for line in lines] for lines in parts]
    translated([line for lines in parts for line in lines], ["sed", "s/Open/Nimm/"])
    assert capsys.readouterr().err.endswith("answers: 12.\n")


def test_a_silent_command_is_stopped():
    with pytest.raises(NamesakeError, match=r"wrote nothing for 0\.1 s"):
        translated(command="sleep 60", timeout=0.1)


@pytest.mark.parametrize("kind", ["pipe", "po"])
def test_a_large_input_starts_the_command_once(kind):
    lines = [f"Open {f'{number:b}'.translate({48: 'a', 49: 'b'}):x<60}" for number in range(2500)]
    Path("app.po").write_text(PO + "".join(f'msgid "{line}"\nmsgstr ""\n\n' for line in lines))
    command = [NAMESAKE, "translate", "--command", " ".join(COMMAND), "--languages", "en-de"]
    output = subprocess.check_output(
        command + ["-i", "app.po"] * (kind == "po"), input="\n".join(lines).encode()
    )
    assert output.count(b"Nimm") == 2500 and runs() == [2500]


def test_an_endpoint_fills_a_file_with_terms_and_patterns_and_reports_the_rest():
    entries = ("Open the ledger AB-x", "Delete %s")
    Path("app.po").write_text(PO + "".join(f'msgid "{entry}"\nmsgstr ""\n\n' for entry in entries))
    Path("terms.csv").write_text("en,de\nledger,Hauptbuch\n")
    options = ["-i", "app.po", "-o", "de.po", "--glossary", "terms.csv", "--pattern", r"SKU=AB-\w"]
    with serving(lambda request: "Öffne das X1 X2" if "X2" in request.text else "Mach das") as (url, _):
        engine = ["--endpoint", url, "--model", "small", "--languages", "en-de"]
        assert CliRunner().invoke(app, ["translate", *engine, *options]).exit_code == 3
    filled = Path("de.po").read_text("utf-8")
    assert 'msgstr "Öffne das Hauptbuch AB-x"' in filled and 'msgid "Delete %s"\nmsgstr ""' in filled


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--command", "cat"], "--languages en-de"),
        (["model", "--command", "cat"], "only one of"),
        (["--model", "small"], "--model needs --endpoint"),
        (["--endpoint", "localhost"], "--model NAME"),
        (["--endpoint", "localhost", "--model", "m", "--languages", "en-de"], "is no URL"),
        (["--command", "cat", "--languages", "en-de", "--beam", "2"], "Remove --beam"),
        (["--command", "cat", "--languages", "en-en"], "two different"),
        (["--command", "cat | cat", "--languages", "en-de"], "No shell"),
        (["--command", "cat 'a", "--languages", "en-de"], "no closing quotation"),
        (["--command", "", "--languages", "en-de"], "no program"),
        (["--command", "KEY=secret cat", "--languages", "en-de"], "starts with 'KEY', which"),
    ],
)
def test_options_that_cannot_work_get_one_message(options, message):
    error = CliRunner().invoke(app, ["translate", *options, "-i", "mark.txt"]).exception
    assert isinstance(error, NamesakeError) and message in str(error)
