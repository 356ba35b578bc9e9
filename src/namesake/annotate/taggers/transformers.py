"""A tagger from any token-classification model of the transformers library."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging

from namesake.annotate.taggers.labels import OUTSIDE, spans_from_tags
from namesake.annotate.taggers.windows import Window, windows
from namesake.errors import NamesakeError
from namesake.progress import Tally
from namesake.runtime.hardware import best_device, has_bf16
from namesake.runtime.int8 import has_int8, with_int8_layers
from namesake.text.files import chunked
from namesake.text.spans import Span
from namesake.text.words import words

LINES_PER_CHUNK = 32_768
PIECES_PER_BATCH = {"cpu": 1024, "cuda": 16_384}
LONGEST_INPUT = 512
# The classifier stays in float32.
LEAST_INT8_WIDTH = 256
# Other families may read a layer's weights themselves, or have not been tried.
INT8_FAMILIES = ("bert", "distilbert")


class TransformersTagger:
    def __init__(self, model: str, threads: int | None = None, precision: str = "auto") -> None:
        if threads:
            torch.set_num_threads(threads)
        self.device = best_device()
        in_bf16 = precision == "auto" and has_bf16(self.device)
        self.tokenizer, network = _load(model, torch.bfloat16 if in_bf16 else torch.float32)
        self.network = network.to(self.device).eval()
        self._parameters = sum(weight.numel() for weight in network.parameters())
        if (
            precision == "auto"
            and not in_bf16
            and has_int8(self.device)
            and network.config.model_type in INT8_FAMILIES
        ):
            with_int8_layers(network, LEAST_INT8_WIDTH)
        framed = self.tokenizer("a", return_special_tokens_mask=True)
        text_places = [place for place, special in enumerate(framed["special_tokens_mask"]) if not special]
        self.opening: list[int] = framed["input_ids"][: text_places[0]]
        self.closing: list[int] = framed["input_ids"][text_places[-1] + 1 :]
        positions = getattr(network.config, "max_position_embeddings", LONGEST_INPUT)
        longest = min(LONGEST_INPUT, self.tokenizer.model_max_length, positions)
        self.window_size = longest - len(self.opening) - len(self.closing)

    def tag(self, lines: Iterable[str]) -> Iterator[list[Span]]:
        tally = Tally("Tagging names")
        for chunk in chunked(lines, LINES_PER_CHUNK):
            distinct = list(dict.fromkeys(chunk))
            found = dict(zip(distinct, self._tag_chunk(distinct, tally), strict=True))
            yield from (list(found[line]) for line in chunk)

    def count_parameters(self) -> int | None:
        return self._parameters

    def _tag_chunk(self, lines: list[str], tally: Tally) -> Iterator[list[Span]]:
        encoded = self.tokenizer(
            lines,
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            return_attention_mask=False,
            return_token_type_ids=False,
            verbose=False,
        )
        pieces = encoded["input_ids"]
        tags = [[OUTSIDE] * len(ids) for ids in pieces]
        for (line, window), found in tally.over(self._tag_windows(pieces)):
            for place in window.believed:
                tags[line][place] = found[place - window.read.start]
        return map(_whole_word_spans, lines, encoded["offset_mapping"], tags)

    def _tag_windows(self, pieces: list[list[int]]) -> Iterator[tuple[tuple[int, Window], list[str]]]:
        # A batch holds windows of one length, so no time goes on padding.
        by_length: dict[int, list[tuple[int, Window]]] = defaultdict(list)
        for line, ids in enumerate(pieces):
            for window in windows(len(ids), self.window_size, self.window_size // 8):
                by_length[len(ids[window.read])].append((line, window))
        for length, alike in sorted(by_length.items()):
            rows = PIECES_PER_BATCH[self.device.type] // (len(self.opening) + length + len(self.closing))
            for batch in chunked(alike, rows):
                inputs = [pieces[line][window.read] for line, window in batch]
                yield from zip(batch, self._predict(inputs), strict=True)

    @torch.inference_mode()
    def _predict(self, inputs: list[list[int]]) -> list[list[str]]:
        ids = torch.tensor([self.opening + row + self.closing for row in inputs], device=self.device)
        best = self.network(input_ids=ids).logits.argmax(-1)[:, len(self.opening) :]
        names = self.network.config.id2label
        return [[names[tag] for tag in row] for row in best.tolist()]


def _whole_word_spans(line: str, offsets: Sequence[tuple[int, int]], tags: Sequence[str]) -> list[Span]:
    """Each word takes the tag of its first piece, which is the one these models are trained on."""
    if all(tag == OUTSIDE for tag in tags):
        return []
    line_words = words(line)
    word_tags = []
    piece = 0
    for word in line_words:
        while piece < len(offsets) and offsets[piece][1] <= word.start:
            piece += 1
        covered = piece < len(offsets) and offsets[piece][0] < word.end
        word_tags.append(tags[piece] if covered else OUTSIDE)
    spans = spans_from_tags(line_words, word_tags)
    return [span for span in spans if any(map(str.isalnum, span.text(line)))]


def _load(model: str, dtype: torch.dtype) -> tuple[Any, Any]:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    # The cache is tried first, so that a run with no network does not wait for it.
    for local in (True, False):
        try:
            network, loaded = AutoModelForTokenClassification.from_pretrained(
                model, dtype=dtype, local_files_only=local, output_loading_info=True
            )
            tokenizer = AutoTokenizer.from_pretrained(model, local_files_only=local)
            # A download that was cut off before the tokenizer's files loads as one with no words.
            if _has_words(tokenizer) or not local:
                break
        except Exception as error:  # The hub, the file formats and the model classes share no base error.
            reason = str(error).strip().partition("\n")[0].rstrip(".")
    else:
        raise NamesakeError(
            f"Cannot load the tagger '{model}': {reason}. "
            "Name a token-classification model on the Hugging Face Hub, or a folder that holds one."
        )
    if loaded["missing_keys"]:
        raise NamesakeError(
            f"The tagger '{model}' has no weights for {min(loaded['missing_keys'])}, and would tag at "
            "random. Name a model that was trained for named entities."
        )
    if not _has_words(tokenizer):
        raise NamesakeError(f"The tagger '{model}' has no vocabulary. Add its tokenizer files to the folder.")
    return tokenizer, network


def _has_words(tokenizer: Any) -> bool:
    return len(tokenizer) > len(tokenizer.all_special_ids)
