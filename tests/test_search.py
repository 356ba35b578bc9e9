import math
import random
from itertools import product

import pytest
import torch
from crowded import crowded_lines

from namesake.check.checker import Checker
from namesake.find.patterns import Patterns
from namesake.network.search import Request
from namesake.network.search import search as search_steps
from namesake.network.steps import TokenIds, TransformerSteps
from namesake.network.transformer import EOS, PAD, Architecture, Transformer
from namesake.protect.mask_order import MaskOrder
from namesake.text.spans import Span

MASKS = range(2, 6)
SIZE = 12


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(1)
    model = Transformer(Architecture(SIZE, width=16, heads=2, feed_forward=32)).eval()
    # Small embeddings keep an untrained model from just repeating its last token.
    model.embedding.weight.data.mul_(0.4)
    return model


def request(source, max_length, ruled=False):
    penalties = torch.zeros(SIZE).index_fill(0, torch.tensor(PAD), -math.inf)
    spans = [Span(0, 0, "")] * sum(token in MASKS for token in source)
    rules = MaskOrder("", spans) if ruled else None
    return Request([*source, EOS], max_length, penalties, rules)


def search(model, requests, beam, **options):
    steps = TransformerSteps(model, [one.source for one in requests])
    return search_steps(steps, requests, TokenIds(EOS, EOS, [(2, 3), (4, 5)]), beam, **options)


def sources(count):
    chance = random.Random(1)
    return [chance.choices(range(2, SIZE), k=chance.randint(1, 9)) for _ in range(count)]


@torch.no_grad()
def forced_score(model, source, ids):
    memory, bias, _ = model.encode(torch.tensor([[*source, EOS]]))
    scores = model.logits(model.decode(torch.tensor([[EOS, *ids]]), memory, bias))[0].log_softmax(-1)
    return scores[range(len(ids) + 1), [*ids, EOS]].mean().item()


@pytest.mark.parametrize(("ruled", "banks"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("beam", [1, 4])
def test_batched_decoding_equals_single_decoding_and_scoring(model, beam, ruled, banks):
    requests = [request(source, len(source) + 4, ruled) for source in sources(25)]
    together = search(model, requests, beam, banks=banks)
    assert len({tuple(hypothesis.ids) for hypothesis in together}) > 5
    for one, batched in zip(requests, together, strict=True):
        (alone,) = search(model, [one], beam, banks=banks)
        assert (alone.ids, alone.placement.matches) == (batched.ids, batched.placement.matches)
        assert batched.score == pytest.approx(forced_score(model, one.source[:-1], batched.ids), abs=1e-4)


def test_pruning_with_no_margin_is_greedy_and_with_a_wide_one_changes_nothing(model):
    requests = [request(source, len(source) + 4) for source in sources(25)]
    greedy, full, narrow, wide = (
        [found.ids for found in search(model, requests, beam, prune=prune)]
        for beam, prune in ((1, None), (4, None), (4, 1e-6), (4, 100))
    )
    assert narrow == greedy != full == wide


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("beam", [2, 5])
def test_pruning_does_not_cut_a_sure_translation_short(model, monkeypatch, beam, ruled):
    step, word, words = model.step, SIZE - 1, 12

    def with_ending_as_a_distant_second(tokens, *others):
        scores, attention = step(tokens, *others)
        scores = torch.full_like(scores, -9.0)
        scores[:, EOS] = -4.0
        scores[:, word if tokens.size(1) <= words else EOS] = -0.1
        return scores, attention

    monkeypatch.setattr(model, "step", with_ending_as_a_distant_second)
    (found,) = search(model, [request([word], 20, ruled)], beam, prune=2.0)
    assert found.ids == [word] * words


def test_a_wide_beam_finds_the_best_output_of_all(model):
    for source in sources(3):
        outputs = [list(ids) for length in (1, 2) for ids in product(range(2, SIZE), repeat=length)]
        best = max(outputs, key=lambda ids: forced_score(model, source, ids))
        assert search(model, [request(source, 3)], beam=150)[0].ids == best


def test_banks_bind_every_source_mask_once_even_with_no_room_to_spare(model):
    for source in sources(25):
        masks = [token // 2 for token in source if token in MASKS]
        (found,) = search(model, [request(source, max(len(masks), 1) + 1, ruled=True)], 3, banks=True)
        assert sorted(found.placement.matches) == list(range(len(masks)))
        assert [token // 2 for token in found.ids if token in MASKS] == [
            masks[i] for i in found.placement.matches
        ]


class Renumbered(TransformerSteps):
    """The same network, with its id N known outside as `new[N]`."""

    def __init__(self, model, sources, new):
        super().__init__(model, sources)
        self.old = torch.tensor(new).argsort()

    def step(self, tokens):
        scores, attention = super().step(self.old[tokens])
        return scores[:, self.old], attention


@pytest.mark.parametrize(("ruled", "banks"), [(False, False), (True, False), (True, True)])
def test_the_search_assumes_no_ids(model, ruled, banks):
    new = random.Random(3).sample(range(SIZE), SIZE)
    requests = [request(source, len(source) + 4, ruled) for source in sources(25)]
    steps = Renumbered(model, [one.source for one in requests], new)
    renumbered = [
        Request([new[token] for token in one.source], one.max_length, one.penalties[steps.old], one.order)
        for one in requests
    ]
    ids = TokenIds(new[EOS], new[EOS], [new[2:4], new[4:6]])
    expected = [[new[token] for token in one.ids] for one in search(model, requests, 4, banks=banks)]
    assert [one.ids for one in search_steps(steps, renumbered, ids, 4, banks=banks)] == expected


def test_any_order_that_the_rules_permit_is_complete_and_intact():
    chance, patterns, checker = random.Random(1), Patterns(), Checker("de", "de")
    for line in crowded_lines(400, seed=2, most_spans=12):
        spans = patterns.find(line)
        rules, placed, texts = MaskOrder(line, spans), 0, []
        while permitted := rules.permitted(placed):
            index = chance.choice(permitted)
            placed |= 1 << index
            texts.append(spans[index].text(line))
        assert len(texts) == len(spans)
        assert checker.check(line, " and ".join(texts) or "file").intact


def test_the_rules_leave_free_what_may_move():
    line = "<b>%s</b> <i>{a}</i> %d"
    rules = MaskOrder(line, Patterns().find(line))
    assert rules.permitted(0) == [0, 1, 3, 4]
    assert rules.permitted(1 << 3) == [1, 4, 5]
