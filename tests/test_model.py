import math

import pytest
import torch
from torch.nn.functional import cross_entropy, kl_div, scaled_dot_product_attention

from namesake.network import layers
from namesake.network.layers import Dropout
from namesake.network.loss import Batch, Objective, batch_loss
from namesake.network.output_loss import output_loss
from namesake.network.transformer import EOS, PAD, Architecture, Transformer

BATCH = Batch.of(
    source=torch.tensor([[5, 6, 7, 8, EOS], [9, 2, EOS, PAD, PAD]]),
    factors=torch.tensor([[0, 1, 2, 0, 0], [0, 1, 0, 0, 0]]),
    source_tags=torch.tensor([[1, 2, 0, 0, 0], [0, 1, 0, 0, 0]]),
    previous=torch.tensor([[EOS, 4, 10], [EOS, 2, PAD]]),
    target=torch.tensor([[4, 10, EOS], [2, EOS, PAD]]),
    target_tags=torch.tensor([[1, 2, 0], [0, 0, 0]]),
)


def network(**settings):
    torch.manual_seed(0)
    return Transformer(Architecture(12, width=16, heads=2, feed_forward=32, **settings))


@pytest.mark.parametrize(("gamma", "mask_weight"), [(1.0, 1.0), (2.0, 3.0), (0.0, 1.0), (None, 1.0)])
def test_the_loss_is_xie_equations_1_to_4(gamma, mask_weight):
    model = network(entity_features=True, source_tags=3, target_tags=3)
    alpha, beta, smoothing = 0.3, 0.7, 0.1
    seen = {}
    model.encoder_norm.register_forward_hook(lambda _, __, output: seen.update(h_src=output))
    objective = Objective(smoothing, alpha, beta, gamma, mask_weight, range(2, 4))
    loss = batch_loss(model, BATCH, objective)

    h_ne = (seen["h_src"] @ model.entity_projection.weight.T).relu()
    bias = torch.where(BATCH.source == PAD, -math.inf, 0.0)[:, None, None]
    h_tgt = model.decode(BATCH.previous, seen["h_src"] + h_ne, bias)
    source_tags = (h_ne @ model.source_tagger.weight.T).softmax(-1)
    w_tgt, _, e_tgt = model.target_tagger
    target_tags = ((h_tgt @ w_tgt.weight.T).relu() @ e_tgt.weight.T).softmax(-1)
    words = (h_tgt @ model.embedding.weight.T).softmax(-1)
    expected = 0
    for i, j in (BATCH.source != PAD).nonzero().tolist():
        expected -= alpha * source_tags[i, j, BATCH.source_tags[i, j]].log() / 8
    for i, j in (BATCH.target != PAD).nonzero().tolist():
        weight = 1 if gamma is None else 1 + (1 - target_tags[i, j, 0].item()) ** gamma
        weight *= mask_weight if BATCH.target[i, j] == 2 else 1
        smoothed = (1 - smoothing) * words[i, j, BATCH.target[i, j]].log() + smoothing * words[
            i, j
        ].log().mean()
        expected -= (weight * smoothed + beta * target_tags[i, j, BATCH.target_tags[i, j]].log()) / 5

    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)
    parameters = list(model.parameters())
    gradients = torch.autograd.grad(loss, parameters, retain_graph=True)
    torch.testing.assert_close(gradients, torch.autograd.grad(expected, parameters), atol=1e-5, rtol=1e-4)


def test_the_loss_of_a_model_that_knows_nothing():
    model = network(entity_features=True, source_tags=3, target_tags=3)
    for parameter in model.parameters():
        parameter.data.zero_()
    # Uniform over 12 words and 3 tags, so each token is an entity with probability 2/3.
    expected = (1 + 2 / 3) * math.log(12) + (0.5 + 0.5) * math.log(3)
    assert batch_loss(model, BATCH, Objective(0.1, 0.5, 0.5, 1.0)).item() == pytest.approx(expected)


@pytest.mark.parametrize(("bf16", "tolerance"), [(False, 1e-4), (True, 2e-2)])
def test_the_blockwise_output_loss_equals_torch(bf16, tolerance):
    torch.manual_seed(0)
    states, embedding = torch.randn(300, 8, requires_grad=True), torch.randn(9000, 8, requires_grad=True)
    target, weights = torch.randint(9000, (300,)), torch.rand(300)
    with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        ours = output_loss(states, embedding, target, weights, 0.1)
    theirs = cross_entropy(states @ embedding.T, target, label_smoothing=0.1, reduction="none") @ weights
    results = [(loss, *torch.autograd.grad(loss, [states, embedding])) for loss in (ours, theirs)]
    for one, other in zip(*results, strict=True):
        assert (one - other).norm() <= tolerance * other.norm()


@pytest.mark.parametrize("size", [4, None], ids=["concat", "sum"])
def test_each_factor_reaches_the_network(size):
    model = network(factors=2, factor_size=size)
    assert model.factor_embedding.weight.shape == (4, size or 16)
    memories = [model.encode(BATCH.source, torch.full_like(BATCH.source, bits))[0] for bits in range(4)]
    assert len({round(memory[0, 0, 0].item(), 5) for memory in memories}) == 4
    batch_loss(model, BATCH, Objective()).backward()
    assert model.factor_embedding.weight.grad.abs().sum(1).min() > 0


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_cached_steps_equal_one_pass_and_average_all_layers_and_heads(norm, monkeypatch):
    model = network(norm=norm, factors=2, entity_features=True).eval()
    memory, bias, _ = model.encode(BATCH.source, BATCH.factors)
    weights = []

    def recording(queries, keys, values, given):
        if given is bias:
            weights.append((queries @ keys.mT / 8**0.5 + bias).softmax(-1))
        return scaled_dot_product_attention(queries, keys, values, given)

    monkeypatch.setattr(layers, "plain_attention", recording)
    states = model.decode(BATCH.previous, memory, bias)
    expected = model.logits(states).log_softmax(-1), torch.stack(weights).mean((0, 2))
    torch.testing.assert_close(stepwise(model), expected)


@torch.no_grad()
def stepwise(model):
    cache = model.start(BATCH.source, BATCH.factors)
    steps = [model.step(BATCH.previous[:, :length], cache) for length in (1, 2, 3)]
    return tuple(torch.stack(part, 1) for part in zip(*steps, strict=True))


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_the_fused_attention_of_gpus_equals_the_plain_one(norm, monkeypatch):
    model = network(norm=norm)
    results = []
    for attend in (layers.plain_attention, scaled_dot_product_attention):
        monkeypatch.setattr(layers, "plain_attention", attend)
        loss = batch_loss(model, BATCH, Objective(0.1))
        results.append([loss, *torch.autograd.grad(loss, list(model.parameters()))])
    torch.testing.assert_close(*results)


def test_with_a_pointer_the_steps_sum_to_one_and_agree_with_the_loss():
    model = network(pointer=True).eval()
    scores, _ = stepwise(model)
    torch.testing.assert_close(scores.exp().sum(-1), torch.ones(2, 3))
    right = scores.gather(2, BATCH.target.unsqueeze(2)).squeeze(2)[BATCH.target != PAD]
    assert batch_loss(model, BATCH, Objective()).item() == pytest.approx(-right.mean().item(), rel=1e-5)


def test_the_alignment_term_is_the_cross_entropy_of_the_taught_place():
    model = network(pointer=True)
    for parameter in model.pointer.parameters():
        parameter.data.zero_()
    model.pointer.query.bias.data[-1] = math.log(2)
    batch = BATCH._replace(copies=torch.tensor([[0, 0, 0], [2, 0, 0]]))
    taught, untaught = (batch_loss(model, batch, Objective(alignment_weight=weight)) for weight in (0.5, 0))
    # The sentinel counts twice, beside five places in the first sentence and three in the second.
    expected = -0.5 * (3 * math.log(2 / 7) + math.log(1 / 5) + math.log(2 / 5)) / 5
    assert (taught - untaught).item() == pytest.approx(expected, rel=1e-4)


def test_r_drop_adds_the_divergence_between_two_passes():
    model, real = network(dropout=0.3), BATCH.target != PAD
    torch.manual_seed(1)
    loss = batch_loss(model, BATCH, Objective(0.1, r_drop=5.0))
    torch.manual_seed(1)
    one, other = (
        model.logits(model.decode(BATCH.previous, *model.encode(BATCH.source)[:2]))[real].log_softmax(-1)
        for _ in range(2)
    )
    translation = sum(cross_entropy(side, BATCH.target[real], label_smoothing=0.1) for side in (one, other))
    divergence = sum(
        kl_div(*pair, reduction="batchmean", log_target=True) for pair in ((one, other), (other, one))
    )
    assert divergence > 0.01
    assert loss.item() == pytest.approx((translation + 5 / 2 * divergence).item() / 2, rel=1e-4)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_dropout_drops_its_share_keeps_the_mean_and_follows_the_seed(dtype):
    dropout, ones = Dropout(0.3), torch.ones(301, 333, dtype=dtype)
    torch.manual_seed(1)
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean().item() == pytest.approx(0.3, abs=0.01)
    assert first.float().mean().item() == pytest.approx(1, abs=0.01)
    torch.manual_seed(1)
    assert dropout(ones).equal(first) and not first.equal(second)
    assert dropout.eval()(ones).equal(ones)


def test_the_blockwise_loss_with_a_pointer_equals_the_plain_formula():
    torch.manual_seed(0)
    inputs = states, embedding, copied = [
        torch.randn(size, requires_grad=True) for size in ((50, 8), (20, 8), 50)
    ]
    target, weights = torch.randint(20, (50,)), torch.rand(50)
    words = (states @ embedding.T).log_softmax(1)
    plain = -weights @ (0.9 * torch.logaddexp(words[range(50), target], copied) + 0.1 * words.mean(1))
    fused = output_loss(states, embedding, target, weights, 0.1, copied)
    torch.testing.assert_close(*([loss, *torch.autograd.grad(loss, inputs)] for loss in (fused, plain)))
