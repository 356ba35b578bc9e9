"""Namesake's own network and search, whose last attempts cannot lose a mask."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from safetensors.torch import load_file

from namesake.backends.bans import SYNTAX, Bans
from namesake.backends.folder import WEIGHTS, Manifest, finite
from namesake.backends.trained import LENGTH_LIMIT, EncodedSource, TrainedBackend
from namesake.errors import NamesakeError
from namesake.find.patterns import Patterns
from namesake.network.int8 import int8_pays, to_int8
from namesake.network.search import Hypothesis, Request, search
from namesake.network.steps import TokenIds, TransformerSteps
from namesake.network.subwords.vocabulary import EOS
from namesake.network.transformer import Architecture, Transformer
from namesake.protect.interface import Attempt, Output, Sentence
from namesake.protect.mask_order import MaskOrder
from namesake.runtime.hardware import avoid_plans_by_shape, best_device, is_out_of_memory, keep_freed_memory

# EncodedSource tokens times beam size, in one batch.
BATCH_WORK = {"cpu": 8_000, "cuda": 100_000}
MOST_HYPOTHESES = {"cpu": 400, "cuda": 4_000}
# The search by banks must not write on and on in the hope of placing a mask.
BANKED_LIMIT, BANKED_BEAM = (1.3, 4), 10
# Each retry bans more subwords. In the plain ones, the model has letters only.
RETRIES = PLAIN_RETRIES = 3


@dataclass
class _Job:
    """A sentence's search, which is kept from one attempt to the next."""

    sentence: Sentence
    source: EncodedSource
    order: MaskOrder | None = None
    banned_characters: str = ""
    banned_ids: set[int] = field(default_factory=set)
    result: Hypothesis = field(init=False)


class NativeBackend(TrainedBackend):
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder, manifest)
        self._bans = Bans(self.vocabulary)
        self._ids = TokenIds(EOS, EOS, [(token, token + 1) for token in self.vocabulary.mask_ids[::2]])
        self._loaded: dict[str, tuple[Transformer, int]] = {}  # By precision. All copies share it.

    def load_network(self) -> Transformer:
        """In float32, on the CPU."""
        network = self.new_network()
        network.load_state_dict(finite(load_file(self.folder / WEIGHTS)))
        return network.eval()

    def new_network(self) -> Transformer:
        return Architecture(**self.manifest.architecture).build()

    def prepare_search(self) -> None:
        if (precision := self.decoding.precision) not in self._loaded:
            keep_freed_memory()
            avoid_plans_by_shape()
            network = self.load_network().to(best_device())
            self._loaded[precision] = network, sum(weight.numel() for weight in network.parameters())
            if precision == "auto" and int8_pays(network):
                to_int8(network)
        self._network, self.parameters = self._loaded[precision]

    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        (first,) = super().attempts(patterns)
        return [first] * (1 + RETRIES) + [Attempt(first.masking, plain=True)] * PLAIN_RETRIES

    def translate(self, sentences: Sequence[Sentence], attempt: Attempt) -> list[Output]:
        retried = [self._tightened(sentence) for sentence in sentences if sentence.state]
        new = [self._new_job(sentence) for sentence in sentences if not sentence.state]
        self._run(new)
        if self.decoding.guarantee:
            self._run([*retried, *(job for job in new if not job.result.complete)], banks=True)
            blank = [job for job in new if not self.vocabulary.decode(job.result.ids).text.strip()]
            for job in blank:
                job.sentence.plain = True
            self._run(blank)
        return [self._output(sentence.state) for sentence in sentences]

    def _new_job(self, sentence: Sentence) -> _Job:
        job = sentence.state = _Job(sentence, self.encode(sentence))
        if self.decoding.guarantee:
            job.order = MaskOrder(sentence.line, [mask.span for mask in sentence.masks])
            job.banned_characters = "".join(sign for sign in SYNTAX if sign not in sentence.source.text)
        return job

    def _tightened(self, sentence: Sentence) -> _Job:
        job: _Job = sentence.state
        job.banned_ids |= self._bans.in_invented_spans(job.result.ids, sentence.problems)
        job.banned_ids |= self._bans.beside_masks(job.result, sentence.harmed)
        return job

    def _output(self, job: _Job) -> Output:
        placement = job.result.placement
        return self.decode(
            job.source, job.result.ids, placement.attention, placement.matches if job.order else None
        )

    def _run(self, jobs: Sequence[_Job], banks: bool = False) -> None:
        beam = max(self.decoding.beam, BANKED_BEAM) if banks else self.decoding.beam
        for batch in self._batches(jobs, beam):
            for job, hypothesis in zip(batch, self._search(batch, beam, banks), strict=True):
                job.result = hypothesis

    def _batches(self, jobs: Sequence[_Job], beam: int) -> Iterator[Sequence[_Job]]:
        device = self._network.embedding.weight.device.type
        queue, start = sorted(jobs, key=lambda job: -len(job.source.ids)), 0
        while start < len(queue):
            hypotheses = min(
                BATCH_WORK[device] // (len(queue[start].source.ids) + 1), MOST_HYPOTHESES[device]
            )
            size = max(1, hypotheses // beam)
            yield queue[start : start + size]
            start += size

    def _search(self, jobs: Sequence[_Job], beam: int, banks: bool) -> list[Hypothesis]:
        """A batch that does not fit the device is halved."""
        options, requests = self.decoding, [self._request(job, banks) for job in jobs]
        factors, tag_weight = (
            [[*job.source.factors, 0] for job in jobs],
            self.manifest.beta * options.tag_loss,
        )
        try:
            steps = TransformerSteps(self._network, [one.source for one in requests], factors, tag_weight)
            return search(steps, requests, self._ids, beam, options.length_penalty, banks, options.prune)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        if len(jobs) == 1:
            raise NamesakeError(f"Out of memory for one sentence. Lower `decoding.beam` from {beam}.")
        half = len(jobs) // 2
        return self._search(jobs[:half], beam, banks) + self._search(jobs[half:], beam, banks)

    def _request(self, job: _Job, banks: bool) -> Request:
        factor, margin = BANKED_LIMIT if banks else LENGTH_LIMIT
        ids, masks = job.source.ids, len(job.sentence.masks)
        words = math.ceil(factor * self.manifest.length_ratio * (len(ids) - masks))
        penalties = self._bans.penalties(job.banned_characters, job.sentence.plain, job.banned_ids)
        return Request([*ids, EOS], words + masks + margin, penalties, job.order)
