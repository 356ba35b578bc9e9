"""Fonollosa et al.'s network: what each token sees, and that it learns and decodes."""

from dataclasses import replace

import pytest
import torch
from reversal import SMALL, sequences
from test_config import plan
from workflow import scores, snakemake, tiny

from namesake import NamesakeError, Translator
from namesake.network.int8 import to_int8
from namesake.network.search import Request, search
from namesake.network.steps import TokenIds, TransformerSteps
from namesake.network.transformer import PAD

SOURCE = torch.tensor([[4, 5, 6, 7, 8, 9, 10, 1], [11, 1, *[PAD] * 6]])
TARGET = torch.tensor([[1, 9, 8, 7, 6, 5, 4], [1, 12, 13, 14, 15, 4, 5]])


def network(*windows, norm="pre"):
    torch.manual_seed(1)
    return replace(SMALL, joint_windows=list(windows), norm=norm).build().eval()


def decoded(model, source, target):
    return model.logits(model.decode(target, *model.encode(source)[:2])).log_softmax(-1)


def with_token(ids, place):
    return ids.index_fill(1, torch.tensor([place]), 3)


def test_a_target_token_sees_the_whole_source_and_a_window_of_the_past():
    model = network(3)

    def moved(source, target):
        return (decoded(model, source, target) != decoded(model, SOURCE, TARGET))[0].any(-1).tolist()

    assert moved(SOURCE, with_token(TARGET, 2)) == [False, False, True, True, True, False, False]
    assert all(moved(with_token(SOURCE, 0), TARGET)) and all(moved(with_token(SOURCE, 7), TARGET))


def test_a_source_token_sees_its_neighbours():
    model = network(3, 5)
    before, after = (model.encode(source)[0][1, 0, 0] for source in (SOURCE, with_token(SOURCE, 4)))
    assert (before != after).any(-1).any(0).nonzero().flatten().tolist() == [3, 4, 5]


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_steps_equal_one_pass_and_padding_changes_nothing(norm):
    model = network(3, 5, norm=norm)
    whole, cache = decoded(model, SOURCE, TARGET), model.start(SOURCE)
    torch.testing.assert_close(whole[1:], decoded(model, SOURCE[1:, :2], TARGET[1:]))
    with torch.no_grad():
        steps = [model.step(TARGET[:, : end + 1], cache) for end in range(TARGET.size(1))]
    torch.testing.assert_close(torch.stack([scores for scores, _ in steps], 1), whole)
    assert (steps[-1][1] > 0).tolist() == (SOURCE != PAD).tolist()


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN")
def test_it_decodes_in_int8():
    model = network(3, 5)
    with torch.no_grad():
        exact = decoded(model, SOURCE, TARGET)[:, 0]
        to_int8(model)
        torch.testing.assert_close(model.step(TARGET[:, :1], model.start(SOURCE))[0], exact, atol=0.2, rtol=0)


@pytest.mark.parametrize("part", [{"entities": {}}, {"pointer": {}}, {"backend": "fairseq"}])
def test_parts_that_need_an_encoder_are_refused(part):
    with pytest.raises(NamesakeError, match="joint"):
        plan(systems={"joint-attention": part})


def test_it_learns_the_toy_language_through_the_workflow(tmp_path):
    systems = {"joint-attention": {"model": {"joint_windows": [3, 5]}}}
    config = tiny("config.yaml", tmp_path, ("de", "en")) | {
        "systems": systems,
        "taggers": {},
        "synthetic": None,
    }
    snakemake(tmp_path, config, cores=1)
    results = tmp_path / "results" / "demo"
    assert scores(results)["joint-attention", "test", "bleu"] > 40
    assert not Translator.load(results / "models" / "joint-attention").backend.load_network().encoder


def test_a_sentence_is_searched_alike_alone_and_in_a_batch():
    model = network(3, 5)
    requests = [Request([*row, 1], len(row) + 2, torch.zeros(16)) for row in sequences(5, 1)]

    def found(batch):
        steps = TransformerSteps(model, [one.source for one in batch])
        return [hypothesis.ids for hypothesis in search(steps, batch, TokenIds(1, 1), beam=3)]

    assert found(requests) == [ids for one in requests for ids in found([one])]
