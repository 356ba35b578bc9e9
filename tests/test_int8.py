import platform

import pytest
import torch
from crowded import crowded_lines
from torch import nn
from toy import untrained_model

from namesake import Translator
from namesake.backends.fairseq.imported import ImportedArchitecture, ImportedTransformer
from namesake.check.checker import Checker
from namesake.network.int8 import LEAST_WIDTH, Int8Linear, to_int8
from namesake.network.transformer import Architecture, Transformer

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="int8 is used only on x86 CPUs")


@pytest.mark.parametrize("signs_only", [False, True], ids=["normal", "extreme"])
def test_products_are_close_to_float32_and_each_row_stands_alone(signs_only):
    torch.manual_seed(0)
    layer, states = nn.Linear(256, 64).requires_grad_(False), torch.randn(3, 7, 256)
    if signs_only:
        # The largest values, which would overflow a sum of 16 bits.
        layer.weight.copy_(layer.weight.sign())
        states = states.sign()
    states[0] *= 1000
    states[1, 0] = 0
    rounded, expected = Int8Linear(layer.weight, layer.bias), layer(states)
    assert ((rounded(states) - expected).norm(dim=-1) < 0.02 * expected.norm(dim=-1)).all()
    assert torch.equal(rounded(states[2, 3:4]), rounded(states)[2, 3:4])


@pytest.mark.parametrize("tied", [True, False])
def test_the_output_layer_is_rounded_from_the_weights_that_it_had(tied):
    torch.manual_seed(0)
    shape = {"vocabulary": 50, "encoder_layers": 1, "decoder_layers": 1, "width": 64, "heads": 2}
    shape |= {"feed_forward": 64, "dropout": 0.0, "norm": "pre"}
    untied = ImportedArchitecture(**shape, source_vocabulary=40, positions=8, activation="relu")
    model = Transformer(Architecture(**shape)) if tied else ImportedTransformer(untied)
    states = torch.randn(5, 64)
    expected = model.logits(states).detach()
    to_int8(model)
    assert 0 < (model.logits(states) - expected).norm() < 0.02 * expected.norm()


def test_a_wide_network_decodes_in_int8_unless_told_not_to_and_keeps_the_guarantee(
    tmp_path, subwords, monkeypatch
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    model, lines = untrained_model(tmp_path, subwords, width=LEAST_WIDTH), list(crowded_lines(40, seed=5))
    calls, forward = [], Int8Linear.forward
    monkeypatch.setattr(Int8Linear, "forward", lambda *given: calls.append(1) or forward(*given))
    Translator.load(model, precision="float32").translate(lines[:2])
    assert not calls
    translations = Translator.load(model).translate(lines)
    assert calls and all(verdict.intact for verdict in map(Checker("de", "en").check, lines, translations))
