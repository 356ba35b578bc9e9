"""The subwords that a search may not write, from the start and after a broken attempt."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache

import torch
from torch import Tensor

from namesake.check.checker import Problem
from namesake.network.search import Hypothesis
from namesake.network.subwords.vocabulary import PAD, UNWRITTEN, Vocabulary

# Even alone, one of these can break a format string, so the model may write only those in the source's text.
SYNTAX = "%{}<>$\\"


class Bans:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._shared_penalties = lru_cache(maxsize=256)(self._penalties)
        # A ban reads the whole vocabulary, so each is made once, whichever others it meets.
        self._shared_ban = cache(self._ban)

    def penalties(self, characters: str, letters_only: bool, ids: Collection[int]) -> Tensor:
        """For each id, minus infinity if it is banned, and else 0."""
        penalties = self._shared_penalties(characters, letters_only)
        return penalties.index_fill(0, torch.tensor(sorted(ids)), -math.inf) if ids else penalties

    def beside_masks(self, hypothesis: Hypothesis, masks: Collection[int]) -> set[int]:
        """The subwords beside these source masks. One can change a number's value, as `million` does."""
        vocabulary = self._vocabulary
        ids = [token for token in hypothesis.ids if vocabulary.spellings[token] != b" "]
        places = (at for at, token in enumerate(ids) if token in vocabulary.mask_ids)
        bound = zip(places, hypothesis.placement.matches, strict=True)
        beside = {token for at, mask in bound if mask in masks for token in ids[max(at - 1, 0) : at + 2]}
        return {token for token in beside if token not in vocabulary.mask_ids}

    def in_invented_spans(self, ids: Sequence[int], problems: Sequence[Problem]) -> set[int]:
        """The signs and digits of such spans if they have any, or else their letters."""
        spelt = {token: self._vocabulary.spellings[token].strip() for token in ids}
        banned: set[int] = set()
        for problem in problems:
            if problem.kind == "invented":
                text = problem.text.encode()
                parts = {token for token, part in spelt.items() if part and (part in text or text in part)}
                signs = {token for token in parts if not spelt[token].decode(errors="replace").isalpha()}
                banned |= signs or parts
        return banned

    def _penalties(self, characters: str, letters_only: bool) -> Tensor:
        tests = [_is_not_letters] if letters_only else [UNWRITTEN.search, *map(_holding, characters)]
        penalties = torch.stack(list(map(self._shared_ban, tests))).sum(0)
        penalties[PAD] = -math.inf
        return penalties

    def _ban(self, is_banned: Callable[[bytes], object]) -> Tensor:
        banned = [bool(spelling and is_banned(spelling)) for spelling in self._vocabulary.spellings]
        return torch.where(torch.tensor(banned), -math.inf, 0.0)


@cache
def _holding(character: str) -> Callable[[bytes], object]:
    return re.compile(re.escape(character.encode())).search


def _is_not_letters(spelling: bytes) -> bool:
    return not spelling.decode(errors="replace").removeprefix(" ").isalpha()
