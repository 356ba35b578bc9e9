"""Small experiments through a real SLURM, with the shipped profile. Most of their time is spent asleep."""

import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import yaml
from cluster import NODES, PROGRAMS, cluster, wait_for
from workflow import REPOSITORY, snakemake, tiny

from namesake.config.loading import overlay
from namesake.text.files import read_json

pytestmark = pytest.mark.skipif(
    os.geteuid() or not all(map(shutil.which, PROGRAMS)),
    reason="needs root, and Debian's slurm-wlm, munge and iproute2",
)

MODEL = "results/demo/models/masked"
ON_CPUS = ("--resources", "gpu=0")
# Python runs this at its start, in every job.
HANDICAPS = """
import os, sys, time

script = sys.orig_argv[-1]
if script.endswith("train.py"):
    from namesake.progress import Meter

    def count(meter, tokens, count=Meter.count):
        count(meter, tokens)
        if os.path.exists("slow"):
            open("training", "w").close()
            time.sleep(2)

    Meter.count = count
if script.endswith("align_tags.py") and os.path.exists("greedy"):
    ballast = b"x" * 1_700_000_000
    time.sleep(10)
"""


def experiment(folder):
    training = {"updates": 200, "device_tokens": 250, "validate_every": 50}
    config = tiny("config.yaml", folder, ("de", "en"), training=training, model={"dropout": 0.1})
    return config | {"systems": {"masked": None}, "taggers": {}, "synthetic": None}


class Site:
    """A cluster, and a folder in which all but training has been done."""

    def __init__(self, inside, folder, source):
        self.inside, self.folder, self._source = inside, folder, source
        (folder / "sitecustomize.py").write_text(HANDICAPS)

    def ask(self, *command):
        return subprocess.check_output([*self.inside, *command], text=True, cwd=self.folder).strip()

    def run(self, *options, gpus=1, succeeds=True):
        path = f"PYTHONPATH={self.folder}{os.pathsep}{os.environ.get('PYTHONPATH', '')}"
        options += ("--profile", REPOSITORY / "profiles" / "slurm", f"--max-threads={gpus}")
        options += ("--default-resources", "slurm_partition=work")
        config = yaml.safe_load((self._source / "experiment.yaml").read_bytes())
        config, prefix = overlay(config, {"training": {"gpus": gpus}}), [*self.inside, path]
        return snakemake(self.folder, config, *options, prefix=prefix, cores=None, succeeds=succeeds)

    def jobs(self, rule=""):
        lines = self.ask("scontrol", "--oneliner", "show", "jobs").splitlines()
        jobs = (dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines)
        ours = (job for job in jobs if job.get("Comment", "").startswith(f"rule_{rule}"))
        return sorted(ours, key=lambda job: int(job["JobId"]))

    def states(self, rule):
        return [job["JobState"] for job in self.jobs(rule)]

    def training_job(self, run):
        """Once one is making updates. Nothing else in the folder may still be training."""
        (sign := self.folder / "training").unlink(missing_ok=True)
        wait_for(lambda: run.done() or sign.exists(), 900, "training")
        assert not run.done(), run.result()
        return self.jobs("train")[-1]

    def processes(self, in_job):
        """Those at work in the folder, inside a job or outside any."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                here = process.cwd() == str(self.folder) and "python" in process.name()
                found += [process] if here and ("SLURM_JOB_ID" in process.environ()) == in_job else []
        return found

    def weights_are_as_if_unbroken(self):
        ours, unbroken = (folder / MODEL / "weights.safetensors" for folder in (self.folder, self._source))
        return ours.read_bytes() == unbroken.read_bytes()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    snakemake(folder, experiment(folder), MODEL, *ON_CPUS, cores=1)
    return folder


@pytest.fixture
def site(unbroken, tmp_path):
    shutil.copytree(unbroken, tmp_path, symlinks=True, dirs_exist_ok=True)
    for done in ("models", "work/trained", "logs"):
        shutil.rmtree(tmp_path / "results/demo" / done)
    # A short path, because a socket's is limited.
    with tempfile.TemporaryDirectory() as home, cluster(Path(home)) as inside:
        yield Site(inside, tmp_path, unbroken)


@pytest.fixture
def background(site):
    with ThreadPoolExecutor() as thread:
        yield thread.submit
        for process in site.processes(in_job=False):  # After a failure, the run would go on.
            process.kill()


def test_four_gpus_are_on_one_node_and_a_job_that_cannot_use_them_stops(site, background):
    def sleeper(*options):
        return site.ask("sbatch", "--parsable", "--wrap=sleep 900", *options)

    blockers = [sleeper("--gpus=2", f"--nodelist={node}") for node in NODES]
    # Left to itself, SLURM does split such a job.
    split = sleeper("--gpus=4")
    wait_for(lambda: site.ask("squeue", "-h", f"-j{split}", "-o%D %T") == "2 RUNNING", 90, "the split job")
    site.ask("scancel", split)
    run = background(site.run, MODEL, "--retries=0", gpus=4, succeeds=False)
    wait_for(lambda: run.done() or any(job["Reason"] == "Resources" for job in site.jobs()), 300, "a wait")
    site.ask("scancel", blockers[1])
    run.result()
    (job,) = site.jobs()
    assert (job["NodeList"], job["NumTasks"], job["TresPerJob"][-1]) == ("node2", "1", "4")
    (log,) = site.folder.glob("results/demo/logs/train/*.log")
    assert "This job was given a GPU, but torch" in log.read_text()


def test_three_time_limits_raise_no_request_and_change_no_weight(site, background):
    (site.folder / "slow").touch()
    run = background(site.run, MODEL, *ON_CPUS, "--retries=0")
    for count in (1, 2, 3):
        # Only now, because on a busy machine a job needs SLURM's shortest limit just to start.
        site.ask("scontrol", "update", f"jobid={site.training_job(run)['JobId']}", "timelimit=1")
        wait_for(lambda count=count: run.done() or len(site.jobs()) > count, 300, "another try")
    (site.folder / "slow").unlink()
    run.result()
    assert site.states("train") == ["TIMEOUT", "TIMEOUT", "TIMEOUT", "COMPLETED"]
    assert len({job["MinMemoryNode"] for job in site.jobs()}) == 1
    (log,) = site.folder.glob("results/demo/logs/train/*.log")
    assert "going on from the checkpoint" in log.read_text()
    assert site.weights_are_as_if_unbroken()


def test_training_outlives_preemption_a_failed_node_and_a_killed_run(site, background):
    (site.folder / "slow").touch()
    run = background(site.run, MODEL, *ON_CPUS, "--retries=0", succeeds=False)
    node = site.training_job(run)["NodeList"]
    site.ask("sbatch", "--partition=urgent", "--cpus-per-task=8", f"--nodelist={node}", "--wrap=true")
    wait_for(lambda: run.done() or len(site.jobs()) == 2, 300, "another try")

    node = site.training_job(run)["NodeList"]
    site.ask("scontrol", "update", f"nodename={node}", "state=down", "reason=test")
    for process in site.processes(in_job=True):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert site.training_job(run)["NodeList"] != node

    for process in site.processes(in_job=False):
        process.kill()
    run.result()
    run = background(site.run, MODEL, *ON_CPUS)
    wait_for(lambda: run.done() or len(site.jobs()) == 3, 300, "the next run's job")
    (site.folder / "slow").unlink()
    assert "An earlier run" in run.result()
    assert site.states("train") == ["PREEMPTED", "CANCELLED", "COMPLETED"]
    assert len({(job["MinMemoryNode"], job["TimeLimit"]) for job in site.jobs()}) == 1
    assert site.weights_are_as_if_unbroken()


def test_running_out_of_memory_doubles_the_memory_and_not_the_time(site):
    (site.folder / "greedy").touch()
    (target,) = site.folder.glob("results/demo/work/treated/*/valid.safetensors")
    target.unlink()
    site.run(target.relative_to(site.folder))
    first, second = site.jobs("align_tags")
    assert (first["MinMemoryNode"], second["MinMemoryNode"]) == ("1501M", "3001M")
    assert first["TimeLimit"] == second["TimeLimit"]


def test_shards_are_jobs_of_their_own_and_change_no_byte(site):
    (target,) = site.folder.glob("results/demo/work/treated/*/train.safetensors")
    unsharded = target.read_bytes()
    target.unlink()
    site.run(target.relative_to(site.folder), "--config", "shards=2")
    assert [len(site.jobs(rule)) for rule in ("mask", "bpe", "align_tags")] == [3, 3, 3]
    assert target.read_bytes() == unsharded


def test_two_processes_have_one_launcher_and_the_report_is_made(site):
    site.run(*ON_CPUS, "--slurm-keep-successful-logs", gpus=2)
    (log,) = site.folder.glob(".snakemake/slurm_logs/rule_train/*/*.log")
    assert log.read_text().count("starting 2 processes") == 1
    assert read_json(site.folder / "results/demo/provenance.json")["hardware"].startswith("2 × ")
    assert (site.folder / "results/demo/report.html").is_file()
    assert not list(site.folder.glob("results/demo/work/checkpoints/*"))
    assert all(job["NumTasks"] == "1" and "TresPerJob" not in job for job in site.jobs())
    assert not any(map(site.jobs, ("download", "export", "all")))
