"""Run the search on segments: batches, length limits, and the subwords that a segment may not use."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import torch
from torch import Tensor

from namesake.backends.folder import Manifest
from namesake.errors import NamesakeError
from namesake.network.int8 import int8_pays, to_int8
from namesake.network.placements import Rules
from namesake.network.search import Hypothesis, Request, search
from namesake.network.subwords.vocabulary import EOS, PAD, Vocabulary
from namesake.network.transformer import Transformer
from namesake.protect.interface import Segment
from namesake.runtime.hardware import is_out_of_memory

# Source tokens times beam size, in one batch.
BATCH_WORK = {"cpu": 8_000, "cuda": 100_000}
MOST_HYPOTHESES = {"cpu": 400, "cuda": 4_000}
# Output limits, as a factor on the expected length and a margin. The second holds for the search by banks,
# which must not write on and on in the hope of placing a mask.
FREE_LIMIT, BANKED_LIMIT = (2.0, 10), (1.3, 4)
BANKED_BEAM = 10
# Control characters, line separators and the edges of a hint.
LAYOUT = re.compile(rb"[\x00-\x1f\x7f\xfd\xfe]|\xc2\x85|\xe2\x80[\xa8\xa9]")


@dataclass
class Job:
    """A segment to translate, and the limits on its output."""

    segment: Segment
    rules: Rules | None = None
    banned_characters: str = ""
    banned_ids: set[int] = field(default_factory=set)
    letters_only: bool = False
    result: Hypothesis | None = None


class Engine:
    def __init__(self, model: Transformer, vocabulary: Vocabulary, manifest: Manifest):
        self.vocabulary = vocabulary
        self.parameters = sum(parameter.numel() for parameter in model.parameters())
        if manifest.decoding.precision == "auto" and int8_pays(model):
            to_int8(model)
        self._model, self._decoding, self._length_ratio = model, manifest.decoding, manifest.length_ratio
        self._tag_weight = manifest.beta if manifest.decoding.tag_loss else 0.0
        self._shared_penalties = lru_cache(maxsize=256)(self._penalties_for)
        # A ban reads the whole vocabulary, so each is made once, whichever others it meets.
        self._shared_ban = cache(self._ban)

    def run(self, jobs: Sequence[Job], banks: bool = False) -> None:
        """Fill in each job's result and its segment's output."""
        beam = max(self._decoding.beam, BANKED_BEAM) if banks else self._decoding.beam
        for batch in self._batches(jobs, beam):
            for job, hypothesis in zip(batch, self._search(batch, beam, banks), strict=True):
                job.result = hypothesis
                job.segment.steps = len(hypothesis.ids) + 1
                job.segment.output = self.vocabulary.decode(hypothesis.ids)
                job.segment.attention = list(hypothesis.trail.attention)
                job.segment.bindings = list(hypothesis.trail.bindings) if job.rules else None

    def _search(self, jobs: Sequence[Job], beam: int, banks: bool) -> list[Hypothesis]:
        """A batch that does not fit the device is halved."""
        requests = [self._request(job, banks) for job in jobs]
        masks, length_penalty = self.vocabulary.mask_ids, self._decoding.length_penalty
        try:
            return search(
                self._model,
                requests,
                masks,
                beam,
                length_penalty,
                banks,
                tag_weight=self._tag_weight,
                prune=self._decoding.prune,
            )
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        if len(jobs) == 1:
            raise NamesakeError(f"Out of memory for one sentence. Lower `decoding.beam` from {beam}.")
        half = len(jobs) // 2
        return self._search(jobs[:half], beam, banks) + self._search(jobs[half:], beam, banks)

    def _batches(self, jobs: Sequence[Job], beam: int) -> Iterable[Sequence[Job]]:
        device = self._model.embedding.weight.device.type
        queue, start = sorted(jobs, key=lambda job: -len(job.segment.ids)), 0
        while start < len(queue):
            hypotheses = min(
                BATCH_WORK[device] // (len(queue[start].segment.ids) + 1), MOST_HYPOTHESES[device]
            )
            size = max(1, hypotheses // beam)
            yield queue[start : start + size]
            start += size

    def _request(self, job: Job, banks: bool) -> Request:
        segment = job.segment
        factor, margin = BANKED_LIMIT if banks else FREE_LIMIT
        masks = len(segment.source.marks)
        words = math.ceil(factor * self._length_ratio * (len(segment.ids) - masks))
        penalties = self._shared_penalties(job.banned_characters, job.letters_only)
        if job.banned_ids:
            penalties = penalties.index_fill(0, torch.tensor(sorted(job.banned_ids)), -math.inf)
        return Request(
            [*segment.ids, EOS], [*segment.factors, 0], words + masks + margin, penalties, job.rules
        )

    def _penalties_for(self, characters: str, letters_only: bool) -> Tensor:
        tests = [_is_not_letters] if letters_only else [LAYOUT.search, *map(_holding, characters)]
        penalties = torch.stack(list(map(self._shared_ban, tests))).sum(0)
        penalties[PAD] = -math.inf
        return penalties

    def _ban(self, is_banned: Callable[[bytes], object]) -> Tensor:
        banned = [bool(spelling and is_banned(spelling)) for spelling in self.vocabulary.spellings]
        return torch.where(torch.tensor(banned), -math.inf, 0.0)


@cache
def _holding(character: str) -> Callable[[bytes], object]:
    return re.compile(re.escape(character.encode())).search


def _is_not_letters(spelling: bytes) -> bool:
    return not spelling.decode(errors="replace").removeprefix(" ").isalpha()
