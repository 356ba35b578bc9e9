import os
import tempfile
import threading
from contextlib import ExitStack

import pytest

from namesake.config.loading import load_experiment
from namesake.config.parts import network_of
from namesake.pipeline import job
from namesake.pipeline.gpus import holding_gpus, visible_gpus
from namesake.pipeline.resources import MOST_MINUTES, training_memory, training_minutes


@pytest.fixture(autouse=True)
def own_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(job, "SECONDS_BETWEEN_TRIES", 0.01)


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


def test_a_first_try_at_training_has_room_for_the_kernels_of_amx():
    assert training_memory(network(), 1, 1, 1) > 4000


def test_requests_grow_with_the_input_the_network_and_each_retry():
    small, large = network(), network(preset="xie-2022-base")
    assert (
        training_memory(small, 1, 10, 1)
        < training_memory(small, 1, 900, 1)
        < training_memory(large, 1, 900, 1)
    )
    assert training_memory(small, 1, 10, 2) == pytest.approx(2 * training_memory(small, 1, 10, 1), abs=1)
    assert training_minutes(large, 1, 4, 10, 1) < training_minutes(large, 1, 4, 100, 1)
    assert training_minutes(small, 1, 4, 10, 1) < training_minutes(small, 1, 4, 10, 2)
    assert training_minutes(large, 0, 4, 900, 6) == MOST_MINUTES
