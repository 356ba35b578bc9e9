"""A converted model on CTranslate2: search and scoring, from text to tokens."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2

from namesake.backends.pretrained.framing import Frame
from namesake.backends.pretrained.model_info import ModelInfo
from namesake.backends.pretrained.tokeniser import Tokeniser
from namesake.config.system import Decoding
from namesake.errors import NamesakeError
from namesake.progress import Tally, log
from namesake.runtime.gpu_access import refuse_cpu

# By `decoding.precision`. Never float16, in which T5 overflows.
WEIGHTS = {"auto": "int8_float32", "float32": "float32"}
# Source tokens times beam size, in one batch.
BATCH_WORK = {"cpu": 6_000, "cuda": 24_000}
# One search gains little from more threads, so further cores run further searches.
THREADS_PER_SEARCH = 4
# The longest translation, as a factor on the source's tokens and a margin.
LENGTH_LIMIT = (3, 10)
LOOP_TOKENS = 4


class Hypothesis(NamedTuple):
    tokens: list[str]
    ended: bool  # Otherwise it ran into the length limit, most often in a loop.


class Search(NamedTuple):
    decoding: Decoding
    banned: Collection[str] = ()
    no_loops: bool = False


class Network:
    def __init__(self, folder: Path, weights: str, info: ModelInfo, frame: Frame) -> None:
        self.tokeniser, self._info, self._frame = Tokeniser(folder, info), info, frame
        self._before = frame.before + self.tokeniser.split(frame.prefix.strip())
        self.parameters = info.parameters
        self.room = info.positions - len(self._before) - len(frame.after)  # For a sentence's own tokens.
        self._model = self._on_gpu(folder, weights) or _on_cpu(folder, weights)

    def search(self, texts: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        """For each text, the whole beam, best first."""
        decoding, forced = search.decoding, self._frame.target
        sources = [self._source(text) for text in texts]
        limits = [self._limit(source) for source in sources]
        # Marian's padding token only starts the decoder.
        banned = [*search.banned, *([self._info.padding] if self._info.family == "marian" else [])]
        pending: list[tuple[int, Any]] = []
        tally = Tally("search", "sentences")
        for batch in self._batches(sources, decoding.beam):
            results = self._model.translate_batch(
                [sources[index] for index in batch],
                [forced] * len(batch) if forced else None,
                asynchronous=True,
                beam_size=decoding.beam,
                num_hypotheses=decoding.beam,
                length_penalty=decoding.length_penalty,
                disable_unk=decoding.guarantee,
                suppress_sequences=[[token] for token in banned],
                no_repeat_ngram_size=LOOP_TOKENS * search.no_loops,
                max_input_length=0,
                max_decoding_length=len(forced) + limits[batch[0]],
                min_decoding_length=len(forced) + 1 if decoding.guarantee else 0,
            )
            # Handing over a batch waits while the queue is full, so this counts finished work closely.
            pending += tally.over(zip(batch, results, strict=True))
        beams: list[list[Hypothesis]] = [[] for _ in texts]
        for index, result in pending:
            for written in _awaited(result).hypotheses:
                tokens = [token for token in written if token not in forced]
                beams[index].append(Hypothesis(tokens[: limits[index]], len(tokens) < limits[index]))
        return beams

    def scores(self, text: str, translations: Sequence[str]) -> list[float]:
        """The log-probability of each translation of the text."""
        results = self._model.score_batch(
            [self._source(text)] * len(translations),
            [self._frame.target + self.tokeniser.split_target(one) for one in translations],
            max_batch_size=BATCH_WORK[self._model.device] // 4,
            batch_type="tokens",
            max_input_length=self._info.positions - 1,
        )
        return [sum(result.log_probs) for result in results]

    def _source(self, text: str) -> list[str]:
        return self._before + self.tokeniser.encode(text) + self._frame.after

    def _limit(self, source: list[str]) -> int:
        factor, margin = LENGTH_LIMIT
        own = len(source) - len(self._before) - len(self._frame.after)
        return min(factor * own + margin, self._info.positions - len(self._frame.target) - 1)

    def _batches(self, sources: Sequence[list[str]], beam: int) -> Iterator[list[int]]:
        queue, start = sorted(range(len(sources)), key=lambda index: -len(sources[index])), 0
        while start < len(queue):
            size = max(1, BATCH_WORK[self._model.device] // (beam * len(sources[queue[start]])))
            yield queue[start : start + size]
            start += size

    def _on_gpu(self, folder: Path, weights: str) -> ctranslate2.Translator | None:
        if not ctranslate2.get_cuda_device_count():
            refuse_cpu("CTranslate2", "It needs a driver for CUDA 12.")
            return None
        try:
            kind = weights if weights in ctranslate2.get_supported_compute_types("cuda") else "float32"
            model = ctranslate2.Translator(str(folder), "cuda", compute_type=kind)
            # CUDA's libraries are looked for only when they are first used.
            model.score_batch([self._source("a")], [[*self._frame.target, self._info.unknown]])
        except RuntimeError as error:
            refuse_cpu("CTranslate2", f"It needs CUDA 12's cuBLAS, and says: {str(error).rstrip('.')}.")
            log.warning(f"CTranslate2 cannot use the GPU ({error}), so the model runs on the CPU.")
            return None
        return model


def _on_cpu(folder: Path, weights: str) -> ctranslate2.Translator:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(given):
        cores = int(given)
    searches = max(1, cores // THREADS_PER_SEARCH)
    kind = weights if weights in ctranslate2.get_supported_compute_types("cpu") else "float32"
    return ctranslate2.Translator(
        str(folder),
        "cpu",
        compute_type=kind,
        inter_threads=searches,
        intra_threads=cores // searches,
        max_queued_batches=searches,
    )


def _awaited(result: Any) -> Any:
    try:
        return result.result()
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
        raise NamesakeError("Out of memory. Lower the beam size, or free the GPU.") from None
