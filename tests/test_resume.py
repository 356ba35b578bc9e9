"""Training that is killed, stopped, or runs out of disk."""

import multiprocessing
import os
import random
import resource
import signal
import threading
from dataclasses import replace

import pytest
import torch
from reversal import SMALL, dataset, reverse, sequences

from namesake.errors import NamesakeError
from namesake.network.loss import Objective
from namesake.training.learner import Learner
from namesake.training.recipe import Recipe, Run
from namesake.training.trainer import train

PAIRS, VALID = dataset(sequences(150, 1), reverse), dataset(sequences(10, 2), reverse)
# Dropout, several epochs, accumulation and averaging, so that every part of a checkpoint matters.
NETWORK = replace(SMALL, dropout=0.2)
RECIPE = Recipe(120, batch_tokens=60, warmup=10, validate_every=7, average=3, weight_decay=0.01)


def trained(folder=None, recipe=RECIPE, pairs=PAIRS, seconds=0.0):
    run = Run(device_tokens=40, checkpoint=folder and str(folder / "last.pt"), checkpoint_seconds=seconds)
    model, history = train(NETWORK, Objective(0.1), recipe, pairs, VALID, run)
    return {key: weight.tolist() for key, weight in model.state_dict().items()}, history


def at_update(monkeypatch, wanted, action):
    update = Learner.update

    def watched(self, number, *rest):
        if number >= wanted:
            action(self)
        return update(self, number, *rest)

    monkeypatch.setattr(Learner, "update", watched)


def stop_at(monkeypatch, folder, update):
    with monkeypatch.context() as patch, pytest.raises(NamesakeError, match=f"at update {update}, and saved"):
        at_update(patch, update, lambda _: signal.raise_signal(signal.SIGTERM))
        trained(folder, seconds=1e6)


def saved_update(folder):
    return torch.load(folder / "last.pt", weights_only=True)["standing"]["update"]


@pytest.fixture(scope="module")
def unbroken():
    return trained()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_ten_kills_one_of_them_during_a_save_change_nothing(tmp_path, monkeypatch, unbroken, capsys):
    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    def die_half_way(descriptor):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        die()

    def victim(update, delay):
        if delay is None:
            at_update(monkeypatch, update, lambda _: monkeypatch.setattr(os, "fsync", die_half_way))
        else:
            at_update(monkeypatch, update, lambda _: threading.Timer(delay, die).start())
        trained(tmp_path)

    chance = random.Random(1)
    for index, update in enumerate(sorted(chance.sample(range(2, 90), 10))):
        delay = None if index == 4 else chance.uniform(0, 0.03)
        process = multiprocessing.get_context("fork").Process(target=victim, args=(update, delay))
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        assert saved_update(tmp_path) >= update - 1
        assert delay is not None or (tmp_path / "last.part").exists()
    assert trained(tmp_path) == unbroken
    assert "going on from the checkpoint" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["last.pt"]


def test_sigterm_saves_and_a_rerun_goes_on(tmp_path, monkeypatch, unbroken, capsys):
    stop_at(monkeypatch, tmp_path, 100)
    assert trained(tmp_path, seconds=1e6) == unbroken
    assert "going on from the checkpoint at update 100" in capsys.readouterr().err
    # A job that is killed after its last update has nothing left to train.
    at_update(monkeypatch, 0, pytest.fail)
    assert trained(tmp_path) == unbroken


@pytest.mark.parametrize("change", ["settings", "data"])
def test_a_checkpoint_of_other_data_or_settings_is_not_used(tmp_path, monkeypatch, change):
    stop_at(monkeypatch, tmp_path, 5)
    changed = {
        "settings": {"recipe": replace(RECIPE, seed=2)},
        "data": {"pairs": dataset(sequences(150, 1), sorted)},
    }
    with monkeypatch.context() as patch, pytest.raises(NamesakeError, match="at update 1,"):
        at_update(patch, 1, lambda _: signal.raise_signal(signal.SIGTERM))
        trained(tmp_path, **changed[change])


@pytest.mark.parametrize("part", ["weight", "gradient"])
def test_a_loss_that_is_not_finite_stops_and_keeps_the_last_good_checkpoint(tmp_path, monkeypatch, part):
    def spoil(learner):
        weight = learner.model.embedding.weight
        weight.data.fill_(torch.inf) if part == "weight" else weight.register_hook(lambda g: g * torch.nan)

    at_update(monkeypatch, 10, spoil)
    with pytest.raises(NamesakeError, match=r"not finite at update 10.*last\.pt"):
        trained(tmp_path)
    assert saved_update(tmp_path) == 9


def test_a_failed_write_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    stop_at(monkeypatch, tmp_path, 5)
    before, limits = (tmp_path / "last.pt").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        with pytest.raises(NamesakeError, match=r"Cannot save .*last\.pt"):
            trained(tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"last.pt": before}


@pytest.mark.parametrize("keep", [0, 10, 5000])
def test_a_damaged_checkpoint_is_reported_and_left(tmp_path, monkeypatch, keep):
    stop_at(monkeypatch, tmp_path, 1)
    os.truncate(tmp_path / "last.pt", keep)
    with pytest.raises(NamesakeError, match="Cannot read the checkpoint"):
        trained(tmp_path)
    assert (tmp_path / "last.pt").stat().st_size == keep
