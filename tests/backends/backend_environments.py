"""Environments, built for real from a file with one small package."""

import subprocess
import sys

import pytest

from namesake.errors import NamesakeError
from namesake.runtime.environments import environment_python

BUILD = """
import pathlib, sys
from namesake.runtime.environments import environment_python
print(environment_python(pathlib.Path(sys.argv[1])).parents[1])
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "small.yaml").write_text("dependencies: [tzdata]\n")
    return tmp_path / "small.yaml"


def test_jobs_that_start_together_build_once(file):
    command = [sys.executable, "-c", BUILD, file]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    jobs = [subprocess.Popen(command, **pipes) for _ in range(2)]
    prefixes, messages = zip(*(job.communicate() for job in jobs), strict=True)
    prefix = environment_python(file).parents[1]
    assert prefixes == (f"{prefix}\n",) * 2
    assert "".join(messages).count("Building") == 1
    assert (prefix / "share/zoneinfo").is_dir()


def test_a_changed_file_is_built_anew_and_a_failed_build_leaves_nothing(file, tmp_path):
    prefix = environment_python(file).parents[1]
    file.write_text("dependencies: [tzdata<1]\n")
    with pytest.raises(NamesakeError, match=r"(?s)Cannot build the environment.*tzdata"):
        environment_python(file)
    assert list((tmp_path / "cache/envs").glob("small-*")) == [prefix]
