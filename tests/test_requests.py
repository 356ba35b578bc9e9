"""What jobs are expected to use and ask for. tests/backends/backend_slurm.py has them on a real cluster."""

import asyncio
from types import SimpleNamespace

import pytest

from namesake.pipeline import rates, slurm
from namesake.pipeline.plan import Plan
from namesake.pipeline.resources import MOST_MINUTES, Requests
from namesake.pipeline.workload import Workload


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workload(pairs=None, **settings):
    corpora = {"one": {"file": "https://example.org/a.tsv", "expected_pairs": pairs}}
    config = {"experiment": "x", "languages": {"source": "de", "target": "en"}, "corpora": corpora}
    return Workload(Plan(config | {"systems": {"baseline": None}} | settings))


def asked(requests, rule, wildcards, **needs):
    resources = requests.needs(**needs)
    return tuple(resources[name](wildcards, [], 4, rule) for name in ("mem_mb", "runtime"))


def training(load, gpus=1):
    return asked(Requests(load), "train", {"network": next(iter(load.plan.networks))}, mb=0, gpu=gpus)


def test_europarl_costs_what_the_table_says_and_shards_share_it():
    load = workload(rates.EUROPARL_PAIRS)
    assert load.usage("clean", {}, 1, 0) == pytest.approx(rates.EUROPARL["clean"])
    whole = load.usage("bpe", {"split": "train"}, 1, 0).seconds
    shard = {"split": "train", "part": ".shard-0-of-4"}
    assert load.usage("bpe", shard, 2, 0).seconds == pytest.approx(whole / 8)
    assert [load.processes(shard, cores) for cores in (1, 64)] == [1, 2]
    assert (load.processes({"split": "train"}, 64), load.processes({"split": "valid"}, 64)) == (8, 1)
    # The aligner's sample is bounded.
    assert workload(10**8).usage("word_align", {}, 1, 0).disk_mb == load.usage("word_align", {}, 1, 0).disk_mb
    assert load.usage("bpe", {"split": "valid"}, 1, 0).seconds < 1


def test_a_corpus_is_sized_by_its_files_once_they_exist(tmp_path):
    assert workload().unsized_corpora() == ["one"]
    for name in ("a.de", "a.en"):
        (tmp_path / name).write_text("x" * 500)
    local = workload(corpora={"one": {"source": "a.de", "target": "a.en"}})
    assert (local.training_mb(), local.unsized_corpora()) == (0.001, [])
    (extracted := tmp_path / "results/x/work/extracted").mkdir(parents=True)
    (extracted / "one.de").write_text("x" * 3000)
    assert workload(10**6).training_mb() == pytest.approx(0.009)  # It is compressed.


def test_a_system_with_corpora_of_its_own_is_sized_by_them():
    corpora = {
        name: {"file": f"https://example.org/{name}.tsv", "expected_pairs": pairs, "shared": name == "one"}
        for name, pairs in (("one", 1000), ("more", 9000))
    }
    load = workload(corpora=corpora, systems={"baseline": {"corpora": ["one", "more"]}})
    (own,), (treatment,) = load.plan.own_training, load.plan.treatments
    shared = load.usage("word_align", {}, 1, 0).seconds
    assert load.usage("word_align_own", {"own": own}, 1, 0).seconds == pytest.approx(10 * shared)
    assert load.usage("bpe", {"treatment": treatment, "split": "train"}, 1, 0) == pytest.approx(
        [amount * 10_000 / rates.EUROPARL_PAIRS for amount in rates.EUROPARL["bpe"]]
    )


def test_training_asks_for_more_with_more_data_a_larger_network_and_more_gpus():
    large = workload(10**7, preset="xie-2022-base")
    memory = [training(load)[0] for load in (workload(1000), workload(10**7), large)]
    assert 4000 < memory[0] < memory[1] < memory[2] < training(large, 4)[0]
    assert training(workload(1000))[1] < training(large, 0)[1] == MOST_MINUTES


class Job:
    """As much of Snakemake's as is needed."""

    rule = SimpleNamespace(name="clean")

    def __init__(self):
        self.attempt, self.wildcards_dict, self.resources = 1, {}, {}

    def is_group(self):
        return False


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """An executor that, like the plugin's, takes a job in any unexpected state to be running."""

    async def check(submitted):
        for one in submitted:
            yield one

    def ask(*command):
        it.commands.append(command[0])
        return it.queue

    it = SimpleNamespace(commands=[], errors=[], queue="", saved_at=0, log=tmp_path / "log")
    it.executor = SimpleNamespace(
        run_uuid="run", check_active_jobs=check, report_job_error=lambda one, msg: it.errors.append(msg)
    )
    it.submitted = SimpleNamespace(job=Job(), external_jobid="7", aux={"slurm_logfile": it.log})
    it.requests = Requests(None)
    monkeypatch.setattr(slurm, "_ask", ask)
    slurm.SlurmWatch(it.executor, it.requests, lambda job: it.saved_at)
    return it


@pytest.mark.parametrize(
    ("state", "log", "saved_at", "expected", "attempt"),
    [
        ("TIMEOUT", "", 0, (1500, 20), 1),
        ("TIMEOUT", "", 5, (1500, 10), 0),
        ("OUT_OF_MEMORY", "", 5, (3000, 10), 1),
        ("FAILED", "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0.", 0, (3000, 10), 1),
        ("FAILED", "baseline: out of memory on cuda. Lower `training.device_tokens`", 0, (1500, 10), 1),
        ("CANCELLED", "", 0, (1500, 10), 1),
    ],
)
def test_only_what_ran_out_is_raised(watched, state, log, saved_at, expected, attempt):
    watched.queue, watched.saved_at = f"7|{state}|None", saved_at
    watched.log.write_text(log)
    watched.executor.report_job_error(watched.submitted, msg="failed")
    assert (asked(watched.requests, "clean", {}), watched.submitted.job.attempt) == (expected, attempt)
    assert asked(watched.requests, "clean", {"other": "job"}) == (1500, 10)


@pytest.mark.parametrize(
    ("answers", "given_up"),
    [
        (["7|NODE_FAIL|NodeDown"] * 2, True),
        (["7|PENDING|launch failed requeued held"] * 2, True),
        (["", ""], True),
        (["7|PREEMPTED|None", "7|PENDING|BeginTime", "7|PREEMPTED|None"], False),
        (["7|PENDING|JobHeldUser"] * 2, False),
        ([None, None], False),
    ],
)
def test_a_job_that_slurm_will_not_run_again_is_cancelled_and_reported(watched, answers, given_up):
    async def look():
        return [one async for one in watched.executor.check_active_jobs([watched.submitted])]

    for answer in answers:
        watched.queue = answer
        active = asyncio.run(look())
    assert (not active, bool(watched.errors), "scancel" in watched.commands) == (given_up,) * 3
