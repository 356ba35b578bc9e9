"""Which build of an environment is asked for. A stand-in builder notes it, and saves gigabytes."""

import os
import sys

import pytest
from workflow import snakemake, tiny

from namesake.errors import NamesakeError
from namesake.pipeline.gpus import holding_gpus
from namesake.runtime.environments import environment_python
from namesake.runtime.workflow_files import environment_file

BUILDER = """#!/bin/sh
echo "[$CONDA_OVERRIDE_CUDA] $*" >> {notes}
mkdir -p "$4/bin"
printf '#!/bin/sh\\nexec {python} "$@"\\n' > "$4/bin/python"
chmod +x "$4/bin/python"
"""


@pytest.fixture
def builds(tmp_path, monkeypatch):
    (builder := tmp_path / "micromamba").write_text(
        BUILDER.format(notes=tmp_path / "notes", python=sys.executable)
    )
    builder.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("NAMESAKE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delenv("CONDA_OVERRIDE_CUDA", raising=False)
    return lambda: (tmp_path / "notes").read_text().splitlines()


def test_prefetch_with_no_gpu_builds_for_cuda_and_jobs_of_both_kinds_use_that(builds, tmp_path, monkeypatch):
    config = tiny("config.yaml", tmp_path, ("de", "en")) | {"systems": {"lstm": None}, "taggers": {}}
    snakemake(tmp_path, config | {"synthetic": None}, "prefetch")
    on_cpu = environment_python(environment_file("fairseq"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert environment_python(environment_file("fairseq")) == on_cpu
    (build,) = builds()
    assert build.startswith("[12.9]") and build.endswith("pytorch=*=cuda*")


def test_a_job_with_a_gpu_takes_no_cpu_build_and_stops_if_its_build_cannot_compute(builds, monkeypatch):
    environment_python(environment_file("fairseq"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "GPU-that-is-not-there")
    with holding_gpus(1):
        environment_python(environment_file("spacy"))
        with pytest.raises(NamesakeError, match=r"given a GPU, but the torch in .*-cuda cannot use it"):
            environment_python(environment_file("fairseq"))
    assert ["pytorch=*=cuda*" in build for build in builds()] == [False, False, True]
