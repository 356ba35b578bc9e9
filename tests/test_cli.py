import json
import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from toy import untrained_model

NAMESAKE = Path(sys.executable).with_name("namesake")


def namesake(*arguments, text=""):
    data = text if isinstance(text, bytes) else text.encode()
    done = subprocess.run([NAMESAKE, *arguments], input=data, capture_output=True)
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_lines_and_their_layout_are_kept(guarded_model):
    status, output, _ = namesake(
        "translate", guarded_model, text="\ufeff  Hallo \t\n\n \neins\u2028zwei\x85drei\rvier\r\n12.500"
    )
    first, empty, blank, breaks, number, rest = output.split("\n")
    assert (status, empty, blank, number, rest) == (0, "", " ", "12,500", "")
    assert first == f"  {first.strip()} \t"
    assert [character for character in breaks if character in "\u2028\x85\r"] == list("\u2028\x85\r\r")


def test_a_pipe_gets_each_answer_before_it_is_closed(guarded_model):
    command = [NAMESAKE, "translate", guarded_model, "--copy-numbers"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for line in (b"1,5\n", b"%s\n"):
            process.stdin.write(line)
            assert select.select([process.stdout], [], [], 120)[0]
            assert process.stdout.readline() == line


def test_a_fallback_shows_on_stderr_and_in_the_exit_status(guarded_model):
    line = "Schlüsselwort Zebra fehlt"
    pattern = r"CODE=^(?!Schlüssel).+"
    status, output, errors = namesake("translate", guarded_model, "--pattern", pattern, text=f"7\n{line}\n")
    assert (status, output) == (3, f"7\n{line}\n")
    assert "stdin, line 2" in errors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"gr\xc3\xbcn\nsch\xf6n\n", "line 2: not UTF-8"),
        (b"gut\n" + b"a" * 100_001, "line 2: The line has 100,001"),
    ],
    ids=["two encodings", "too long"],
)
def test_a_failed_run_leaves_the_output_file_as_it_was(guarded_model, tmp_path, content, message):
    (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "out.txt").write_bytes(b"earlier work")
    status, _, errors = namesake(
        "translate", guarded_model, "-i", tmp_path / "in.txt", "-o", tmp_path / "out.txt"
    )
    assert status == 1
    assert f"in.txt, {message}" in errors
    assert (tmp_path / "out.txt").read_bytes() == b"earlier work"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_po_file_is_filled_in_place_unless_its_language_is_wrong(guarded_model, tmp_path):
    catalog = tmp_path / "app.po"
    original = (
        'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Language: fr\\n"\n\n'
        '#, c-format\nmsgid "%s hat %d%% der Dateien gelöscht.\\n"\nmsgstr ""\n'
    )
    catalog.write_text(original, encoding="utf-8")
    status, _, errors = namesake("translate", guarded_model, "-i", catalog, "-o", catalog)
    assert (status, catalog.read_text(encoding="utf-8")) == (1, original)
    assert "--any-language" in errors
    assert namesake("translate", guarded_model, "-i", catalog, "-o", catalog, "--any-language")[0] == 0
    assert "fuzzy" in catalog.read_text(encoding="utf-8")
    if not shutil.which("msgfmt"):
        pytest.skip("gettext's msgfmt is not installed")
    subprocess.run(
        ["msgfmt", "--check-format", "--use-fuzzy", "-o", tmp_path / "app.mo", catalog], check=True
    )


def test_a_model_that_cannot_serve_is_refused(subwords, tmp_path):
    assert "not a model folder" in namesake("translate", tmp_path)[2]
    model = untrained_model(tmp_path, subwords, masked=False, guarantee=False)
    assert "trained without masks" in namesake("translate", model, "--guarantee")[2]
    (model / "weights.safetensors").write_bytes(b"cut off")
    assert "damaged" in namesake("translate", model)[2]
    (model / "manifest.json").write_text('{"format_version": 99}', encoding="utf-8")
    assert "Upgrade Namesake" in namesake("translate", model)[2]


def test_annotate_lists_the_spans_of_every_source(tmp_path):
    (tmp_path / "terms.csv").write_text("Lena Vogel\n", encoding="utf-8")
    line = "Lena Vogel sent AB-x to Berlin at 14:30\u2028"
    options = ["--glossary", tmp_path / "terms.csv", "--pattern", "SKU=AB-x", "--tagger", "transformers"]
    first, empty = map(json.loads, namesake("annotate", *options, text=f"{line}\n\n")[1].splitlines())
    assert empty == {"text": "", "spans": []}
    assert first["spans"][0] == {"start": 0, "end": 10, "label": "TERM", "text": "Lena Vogel"}
    assert [span["label"] for span in first["spans"]] == ["TERM", "SKU", "LOCATION", "TIME"]


def test_an_endless_line_is_refused_before_it_is_all_read():
    status, _, errors = namesake("annotate", text=b"a" * 5_000_000)
    assert status == 1
    assert "stdin, line 1: The line is longer than the limit of 100,000" in errors


def test_a_po_file_on_stdin_is_not_translated_as_prose(guarded_model):
    status, output, errors = namesake("translate", guarded_model, text='msgid "Datei"\nmsgstr ""\n')
    assert (status, output) == (1, "")
    assert "looks like a PO or XLIFF file" in errors


@pytest.mark.parametrize(("given", "spins"), [({}, 3000), ({"OMP_WAIT_POLICY": "passive"}, 0)])
def test_waiting_threads_soon_give_up_their_cores(given, spins):
    variables = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    done = subprocess.run(
        [sys.executable, "-c", "import namesake, torch"],
        env=variables | given | {"OMP_DISPLAY_ENV": "verbose"},
        capture_output=True,
        text=True,
    )
    assert f"GOMP_SPINCOUNT = '{spins}'" in done.stderr
