"""Which edits count as other code, and what the run then offers."""

from pathlib import Path

import pytest
from workflow import REPOSITORY

from namesake.pipeline.code import CodeDigests, commit
from namesake.pipeline.job_records import JobRecord, read_record
from namesake.pipeline.other_code import History, Job

SCRIPT = 'def loss(x):\n    """Its size."""\n    text = """\n# a\n"""\n    return 2 * x\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("today.py").write_text(SCRIPT)
    Path("earlier.py").write_text(SCRIPT.replace("2 *", "0 *"))


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("2 *", "0 *", True),
        ("# a", "# b", True),
        ("Its size.", "Its size,\n\n    at length.\n    ", False),
        ("    return", "\n    # Twice.\n    return", False),
        ("\n", "\r\n", False),
    ],
)
def test_only_an_edit_of_the_code_itself_counts(old, new, counts):
    Path("edited.py").write_bytes(SCRIPT.replace(old, new).encode())
    digests = CodeDigests("none")
    assert (digests.of("edited.py") != digests.of("today.py")) == counts


def test_the_commit_is_that_of_the_checkout():
    if not (REPOSITORY / ".git").exists():
        pytest.skip("this is no checkout")
    assert len(commit().removesuffix("-dirty")) == 40


def test_training_that_goes_on_from_another_codes_checkpoint_is_not_this_codes():
    def trained(script, from_checkpoint):
        record = JobRecord("results/x/logs/train.log", script)
        record.starts(from_checkpoint=from_checkpoint)
        record.save()
        return read_record("results/x/logs/train.log")["code"]

    assert trained("earlier.py", False) == trained("earlier.py", True) != trained("today.py", True)
    assert trained("today.py", True) is None
    assert trained("today.py", False) == CodeDigests("none").of("today.py")


def history(*earlier):
    """Two systems on the same data. The jobs named were run by earlier code."""
    needs = {"clean": []}
    for system in "ab":
        needs |= {f"train/{system}": ["clean"], f"decode/{system}": [f"train/{system}"]}
        needs[f"score/{system}"] = [f"decode/{system}"]
    jobs = {}
    for name, needed in needs.items():
        log, *others = (f"results/x/logs/{one}.log" for one in (name, *needed))
        record = JobRecord(log, "earlier.py" if name in earlier else "today.py")
        record.models["tagger"] = "abc"
        record.save()
        rule, _, system = name.partition("/")
        jobs[log] = Job(rule, "today.py", name, others, system if rule == "score" else None, False)
    return History(jobs, CodeDigests("none"))


def test_the_remedy_runs_no_job_needlessly_and_says_what_it_trains():
    assert (history().notice(), history().remedies(), history().revisions()) == ([], {}, {"tagger": "abc"})
    assert history("decode/a", "decode/b", "score/a").remedies() == {
        "To make them again, with no training": "--forcerun decode"
    }
    assert history("train/a", "score/a", "score/b").remedies() == {
        "To make again those that need no training": "--forcerun score",
        "To make all again, which trains a anew": "--forcerun score train/a",
    }
    assert history("clean").remedies() == {"To make all again, which trains a, b anew": "--forcerun clean"}
