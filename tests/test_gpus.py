import os
import tempfile
import threading
from contextlib import ExitStack

import pytest
import torch

from namesake.config.loading import load_experiment
from namesake.config.parts import network_of
from namesake.errors import NamesakeError
from namesake.pipeline import gpus
from namesake.pipeline.gpus import holding_gpus
from namesake.runtime.gpu_access import REQUIRED, visible_gpus
from namesake.runtime.hardware import best_device
from namesake.training.hardware_log import note_hardware, noted_hardware


@pytest.fixture(autouse=True)
def own_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(gpus, "SECONDS_BETWEEN_TRIES", 0.01)
    monkeypatch.setenv(REQUIRED, "")


@pytest.mark.parametrize(
    ("given", "expected"), [("", []), ("-1", []), ("NoDevFiles", []), ("2, GPU-ab", ["2", "GPU-ab"])]
)
def test_visible_gpus(monkeypatch, given, expected):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", given)
    assert visible_gpus() == expected


def test_jobs_that_run_together_hold_different_gpus(monkeypatch):
    def hold(wanted):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5,6")
        return holding_gpus(wanted)

    def third_job():
        with hold(9) as count:
            seen.append((count, os.environ["CUDA_VISIBLE_DEVICES"]))

    seen, third = [], threading.Thread(target=third_job)
    for_each = []
    with hold(2):
        for_each.append(os.environ["CUDA_VISIBLE_DEVICES"])
        for wanted in (1, 0):
            with hold(wanted):
                for_each.append(os.environ["CUDA_VISIBLE_DEVICES"])
        third.start()
        third.join(0.2)
        assert not seen
    third.join()
    assert for_each == ["3,5", "6", ""]
    assert seen == [(3, "3,5,6")]


def test_jobs_share_a_gpu_only_once_each_has_one(monkeypatch):
    held = []
    with ExitStack() as jobs:
        for _ in range(4):
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
            jobs.enter_context(holding_gpus(1, {"jobs_per_gpu": 2}))
            held.append(os.environ["CUDA_VISIBLE_DEVICES"])
    assert held == ["3", "5", "3", "5"]


def network(**settings):
    corpora = {"one": {"source": "a", "target": "b"}}
    config = {"experiment": "x", "languages": {"source": "de", "target": "en"}, "corpora": corpora}
    experiment = load_experiment(config | {"systems": {"baseline": None}} | settings)
    return network_of(experiment.systems["baseline"], experiment, 1)


def test_how_an_update_is_computed_is_no_part_of_a_network():
    assert (
        network(training={"gpus": 4, "device_tokens": 100, "checkpoint_seconds": 1}).key() == network().key()
    )
    assert network(training={"batch_tokens": 100}).key() != network().key()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that finds no GPU")
def test_only_a_job_that_holds_a_gpu_may_not_fall_back_to_the_cpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    with holding_gpus(1), pytest.raises(NamesakeError, match=r"given a GPU.*--resources gpu=0"):
        best_device()
    with holding_gpus(0):
        assert best_device().type == "cpu"
    assert best_device().type == "cpu"


def test_a_slurm_job_that_asked_for_no_gpu_takes_none_of_its_nodes(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr("namesake.runtime.gpu_access._installed_gpus", lambda: 2)
    assert visible_gpus() == ["0", "1"]
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    assert visible_gpus() == []


def test_the_hardware_of_every_job_of_a_training_is_recorded(tmp_path):
    for device, processes in [("A100", 4), ("A100", 4), ("V100", 1)]:
        note_hardware(tmp_path, device, processes)
    assert noted_hardware(tmp_path) == "4 × A100, then V100"
