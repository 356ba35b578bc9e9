from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
import torch
from reversal import SMALL, dataset, reverse, sequences

from namesake.errors import NamesakeError
from namesake.network.loss import Objective
from namesake.network.search import Request, search
from namesake.network.steps import TokenIds, TransformerSteps
from namesake.network.transformer import EOS, PAD, Transformer
from namesake.training.batches import prefetched
from namesake.training.learner import Learner, Muon, validate
from namesake.training.recipe import Recipe
from namesake.training.trainer import train
from namesake.training.world import World


@pytest.mark.parametrize(("optimiser", "updates", "rate"), [("muon", 600, 0.01), ("adam", 1500, 0.004)])
def test_a_model_learns_to_reverse_unseen_sequences(optimiser, updates, rate):
    unseen = sequences(100, 2)
    pairs = dataset([row for row in sequences(3000, 1) if row not in unseen], reverse)
    recipe = Recipe(updates, batch_tokens=400, optimiser=optimiser, learning_rate=rate, warmup=30)
    model, _ = train(SMALL, Objective(0.1), recipe, pairs, dataset(sequences(50, 3), reverse))
    penalties = torch.zeros(16)
    requests = [Request([*row, EOS], 12, penalties) for row in unseen]
    found = search(
        TransformerSteps(model, [one.source for one in requests]), requests, TokenIds(EOS, EOS), beam=3
    )
    assert sum(h.ids == reverse(row) for h, row in zip(found, unseen, strict=True)) >= 95


def test_training_stops_early_and_keeps_its_best_checkpoint():
    # Validation asks for another task, so it soon gets worse.
    pairs, valid = dataset(sequences(500, 1), reverse), dataset(sequences(50, 2), lambda row: [4] * len(row))
    recipe = Recipe(5000, batch_tokens=400, learning_rate=0.01, warmup=0, validate_every=10, patience=3)
    model, history = train(SMALL, Objective(), recipe, pairs, valid)
    assert history.updates == history.best_update + 30
    assert validate(model, valid, 400) == pytest.approx(min(v["valid_loss"] for v in history.validations))


def test_averaging_keeps_the_mean_of_the_best_validations(monkeypatch):
    seen, weights = [], Learner.weights
    monkeypatch.setattr(Learner, "weights", lambda self: seen.append(weights(self)) or seen[-1])
    pairs = dataset(sequences(100, 1), reverse)
    model, history = train(SMALL, Objective(), Recipe(50, 100, validate_every=10, average=3), pairs, pairs)
    assert history.averaged == [30, 40, 50]
    mean = sum(one["embedding.weight"] for one in seen[2:5]) / 3
    torch.testing.assert_close(model.embedding.weight.detach(), mean)
    assert history.valid_loss == pytest.approx(validate(model, pairs, 100))


def test_an_update_never_reads_a_value_from_the_device(monkeypatch):
    # Tensors on this device hold no values, so whatever would halt the host for a GPU fails here.
    monkeypatch.setattr(torch.optim, "AdamW", lambda *given, fused, **rest: torch.optim.SGD(*given))
    architecture = replace(SMALL, factors=2, entity_features=True, source_tags=3, target_tags=3, dropout=0.1)
    objective = Objective(0.1, 0.5, 0.5, 1.0, 2.0, range(2, 4))
    recipe = Recipe(1, precision="float32")
    learner = Learner(Transformer(architecture), objective, recipe, World(torch.device("meta")))
    share = dataset(sequences(10, 1), reverse).share(np.arange(10), device_tokens=30)
    with pytest.raises(RuntimeError, match="meta"):
        learner.is_finite()
    assert learner.update(1, share, 0.1).is_meta


def test_running_out_of_memory_names_the_setting(monkeypatch):
    monkeypatch.setattr(Transformer, "decode", lambda *_: torch.empty(1 << 50))
    pairs = dataset(sequences(10, 1), reverse)
    with pytest.raises(NamesakeError, match=r"out of memory.*`training.device_tokens` from 2000"):
        train(SMALL, Objective(), Recipe(5), pairs, pairs)


def test_prefetching_keeps_the_order():
    assert list(islice(prefetched(count()), 50)) == list(range(50))


def test_one_seed_gives_one_model():
    pairs = dataset(sequences(100, 1), reverse)
    runs = [train(SMALL, Objective(), Recipe(5, 100, seed=seed), pairs, pairs)[0] for seed in (1, 1, 2)]
    first, again, other = (model.embedding.weight for model in runs)
    assert first.equal(again)
    assert not first.equal(other)


def test_an_epoch_has_each_pair_once_within_the_token_budget():
    sources = sequences(200, 1)
    seen = []
    pairs = dataset(sources, reverse)
    for batch in map(pairs.batch, pairs.shuffled_forever(batch_tokens=40, max_length=6, seed=1)):
        assert batch.source.numel() <= 40
        seen += [[token for token in row if token not in (PAD, EOS)] for row in batch.source.tolist()]
        if len(seen) >= sum(len(row) < 6 for row in sources):
            break
    assert sorted(seen) == sorted(row for row in sources if len(row) < 6)


@pytest.mark.parametrize(
    ("schedule", "update", "plateaus", "rate"),
    [("linear", 5, 0, 0.5), ("linear", 61, 0, 0.5), ("inverse-sqrt", 40, 0, 0.5), ("plateau", 99, 2, 0.49)],
)
def test_schedules(schedule, update, plateaus, rate):
    recipe = Recipe(110, learning_rate=1.0, schedule=schedule, warmup=10)
    assert recipe.rate(update, plateaus) == pytest.approx(rate)


def test_a_length_limit_that_leaves_no_pair_is_an_error():
    pairs = dataset(sequences(10, 1), reverse)
    with pytest.raises(NamesakeError, match="max_length"):
        train(SMALL, Objective(), Recipe(5, max_length=1), pairs, pairs)


def test_muon_equals_torchs_own():
    torch.manual_seed(0)
    start = [torch.randn(shape) for shape in ((8, 8), (8, 8), (24, 8), (8, 24))]
    ours, theirs = ([matrix.clone().requires_grad_() for matrix in start] for _ in range(2))
    optimisers = Muon(ours, 0.1, torch.bfloat16), torch.optim.Muon(theirs, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = other.grad = torch.randn_like(one)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = 0.1
            optimiser.step()
    for one, other, before in zip(ours, theirs, start, strict=True):
        assert (one - other).norm() < 0.05 * (other - before).norm()
