"""Runs that are killed, with the real workflow around a rule that only waits."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import yaml
from workflow import REPOSITORY, tiny

from namesake.errors import NamesakeError
from namesake.pipeline import recovery, run_record
from namesake.pipeline.run_record import LOCKS, RECORDS, counted_as_running, recorded

WAITING = """
include: {snakefile!r}

rule wait:
    output: "done"
    shell: "echo half > done; echo $$ > pid.part; mv pid.part pid; test -e go || sleep 600; echo whole > done"
"""


def test_a_killed_run_goes_on_and_a_living_one_is_left_alone(tmp_path):
    (tmp_path / "Snakefile").write_text(WAITING.format(snakefile=str(REPOSITORY / "Snakefile")))
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(tiny("config.yaml", tmp_path, ("de", "en"))))
    main = "from namesake.cli import main; main()"
    command = [sys.executable, "-c", main, "run", "done", "--snakefile=Snakefile"]
    with subprocess.Popen(command, cwd=tmp_path) as first:
        while not (tmp_path / "pid").exists():
            assert first.poll() is None
            time.sleep(0.1)
        job = psutil.Process(int((tmp_path / "pid").read_text()))
        second = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        first.kill()
    (tmp_path / "go").touch()
    outlived = job.is_running()
    third = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert second.returncode and "cannot be locked" in second.stderr
    assert third.returncode == 0, third.stderr
    assert outlived and (not job.is_running() or job.status() == psutil.STATUS_ZOMBIE)
    assert (tmp_path / "done").read_text() == "whole\n"
    assert not list((tmp_path / RECORDS).iterdir())


@pytest.fixture
def locked(tmp_path, monkeypatch):
    """Snakemake's lock files, of a run on another machine and of one that keeps no record."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(recovery, "SECONDS_OF_SILENCE", 1.0)
    monkeypatch.setattr(run_record, "SECONDS_BETWEEN_BEATS", 0.02)
    LOCKS.mkdir(parents=True)
    for index in range(2):
        (LOCKS / f"{index}.output.lock").write_text(f"result-{index}\n")
    return LOCKS / "0.output.lock"


def leave_record(lock_file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run_record, "forget", lambda path: None)
        patch.setattr(run_record.socket, "gethostname", lambda: "login2")
        with recorded([str(lock_file)], None):
            return os.environ[run_record.RUN_VARIABLE]


def test_a_run_on_another_machine_is_dead_once_it_is_silent(locked, monkeypatch):
    leave_record(locked, monkeypatch)
    recovery.recover_from_dead_runs()
    assert [path.name for path in LOCKS.iterdir()] == ["1.output.lock"]


def test_without_shared_locks_a_living_run_is_known_by_its_beat(locked, monkeypatch):
    monkeypatch.setattr(recovery, "lock", lambda file: None)
    with recorded([str(locked)], None):
        recovery.recover_from_dead_runs()
        assert locked.exists() and Path(os.environ[run_record.RUN_VARIABLE]).exists()


def test_a_job_that_cannot_be_stopped_from_here_keeps_the_lock(locked, monkeypatch):
    monkeypatch.setenv(run_record.RUN_VARIABLE, leave_record(locked, monkeypatch))
    with counted_as_running(), pytest.raises(NamesakeError, match="Run again on login2"):
        recovery.recover_from_dead_runs()
    assert locked.exists()
