"""Several processes against one. The launcher runs this file as their program."""

import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from reversal import SMALL, dataset, sequences

from namesake.errors import NamesakeError
from namesake.network.loss import Objective
from namesake.network.transformer import Transformer
from namesake.training.learner import Learner
from namesake.training.recipe import Recipe, Run
from namesake.training.trainer import train
from namesake.training.world import World, launch, work_in_world

NETWORK = replace(SMALL, entity_features=True, source_tags=3, target_tags=3)
OBJECTIVE = Objective(0.1, 0.5, 0.5, 1.0)
RECIPE = Recipe(12, batch_tokens=100, warmup=2, validate_every=4, precision="float32")
# Targets of very different lengths, so that no two shares have the same number of tokens.
PAIRS = dataset(sequences(60, 1), lambda row: row * (row[0] % 4) + [4])
UPDATES = {"uneven": np.arange(9), "one pair for two processes": np.arange(1)}
ALONE = World(torch.device("cpu"))


def gradients(pairs, device_tokens, world):
    torch.manual_seed(0)
    learner = Learner(Transformer(NETWORK), OBJECTIVE, RECIPE, world)
    loss = learner.add_gradients(1, PAIRS.share(pairs, device_tokens, world.rank, world.size))
    return [world.total(loss), *(weight.grad for weight in learner.model.parameters())]


def results(world, device_tokens):
    model, history = train(NETWORK, OBJECTIVE, RECIPE, PAIRS, PAIRS, Run("world", device_tokens), world=world)
    found = {name: gradients(pairs, device_tokens, world) for name, pairs in UPDATES.items()}
    losses = [[one["train_loss"], one["valid_loss"]] for one in history.validations]
    return found, losses, model.embedding.weight.detach()


def assert_same(found, expected):
    torch.testing.assert_close(found[0], expected[0], atol=1e-6, rtol=1e-4)
    torch.testing.assert_close(found[1:], expected[1:], atol=1e-4, rtol=1e-4)


def test_accumulated_gradients_equal_those_of_the_whole_batch():
    assert len(PAIRS.share(UPDATES["uneven"], 20).batches) > 2
    assert_same(results(ALONE, 20), results(ALONE, 1000))


def test_two_processes_give_the_update_of_one_and_end_together(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    shares = [PAIRS.share(UPDATES["uneven"], 1000, rank, 2).batches[0] for rank in range(2)]
    assert len(shares[0].target_places) != len(shares[1].target_places)
    with pytest.raises(NamesakeError, match=r"^The first process gives up\.$"):
        launch([__file__, str(tmp_path / "results")], 2)
    messages = capsys.readouterr().err
    assert messages.count("world: update 12,") == 1
    assert "Traceback" not in messages
    assert_same(torch.load(tmp_path / "results"), results(ALONE, 1000))


def test_a_process_that_dies_ends_the_others():
    program = "import os, time; os._exit(7) if os.environ['RANK'] == '1' else time.sleep(1000)"
    with pytest.raises(NamesakeError, match="status 7"):
        launch(["-c", program], 2)


def work(world):
    torch.set_num_threads(1)
    found = results(world, 30)
    if world.leads:
        torch.save(found, sys.argv[1])
        raise NamesakeError("The first process gives up.")
    world.any(False)


if __name__ == "__main__":
    work_in_world(work)
