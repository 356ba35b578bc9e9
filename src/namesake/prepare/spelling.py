"""Treated pairs as a pretrained model reads them: masks and hints as text, and its own subwords."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from pathlib import Path

from namesake.backends.pretrained.description import read_description
from namesake.backends.pretrained.framing import frame_of
from namesake.backends.pretrained.model_info import MODEL_INFO, ModelInfo
from namesake.backends.pretrained.tokeniser import Tokeniser, read_vocabularies
from namesake.backends.spelling import spell_masks, spelt_masks
from namesake.errors import NamesakeError
from namesake.network.subwords.encoder import Encoded, EncodedLines
from namesake.prepare.pairs import link_both_sides
from namesake.prepare.records import Treated, packed_cut, treated_pairs
from namesake.progress import log
from namesake.protect.masks import mark
from namesake.text.blocks import ALONE, Division, Rows, write_blocks
from namesake.text.files import read_json
from namesake.text.spans import Marked, Span, between, replace

# An id is a row of the model's embeddings plus this, because 0 and 1 are the trainer's padding and end.
FIRST_ROW = 2
HINT = " (= #)"
UNWRITABLE, TOO_LONG = "whose target it cannot spell", "that are too long for it"


class StartingModel:
    """The folder that names a pretrained model by its commit, and holds its subwords."""

    def __init__(self, folder: Path) -> None:
        description = read_description(folder)
        self.model, self.info = (
            description.model or "",
            ModelInfo.model_validate(read_json(folder / MODEL_INFO)),
        )
        self.tokeniser = Tokeniser(folder, self.info)
        self._frame = frame_of(self.info, description.languages, description.prefix)
        self._before = self._frame.before + self.tokeniser.split(self._frame.prefix.strip())
        # The first mBART starts from the target language's token. Other families write it first.
        self._forced = [] if self.info.family == "mbart" else self._frame.target
        self._source_rows, self._target_rows = (
            {token: row for row, token in enumerate(tokens)} for tokens in read_vocabularies(folder)
        )

    def edges(self) -> tuple[int, int | None, int]:
        """The rows of the source's last token, of any unusual start of the target, and of its last token."""
        start = self._target_rows[self._frame.target[0]] if self.info.family == "mbart" else None
        return self._source_rows[self._frame.after[-1]], start, self._target_rows[self.info.end]

    def source(self, text: str) -> tuple[list[int], list[str]]:
        """The ids of all tokens but the last, and the text of each. Those of the frame have none."""
        tokens, after = self.tokeniser.encode(self.tokeniser.simplified(text)), self._frame.after[:-1]
        unknown = self._source_rows[self.info.unknown]
        ids = [self._source_rows.get(token, unknown) + FIRST_ROW for token in self._before + tokens + after]
        return ids, [""] * len(self._before) + tokens + [""] * len(after)

    def target(self, text: str) -> tuple[list[int], list[str]] | None:
        """The same, or nothing if the model could only learn to write its unknown token."""
        for form in (text, self.tokeniser.simplified(text)):
            if self.tokeniser.writable.issuperset(tokens := self.tokeniser.split_target(form)):
                ids = [self._target_rows[token] + FIRST_ROW for token in self._forced + tokens]
                return ids, [""] * len(self._forced) + tokens
        return None


def spell_corpus(
    treated: str, start: str, spelling: str | None, output: str, division: Division = ALONE
) -> None:
    """Write what `align_tags` reads. `spelling` is that of the masks, for a system that has them."""
    model = StartingModel(Path(start))

    def spell_block(rows: Rows) -> tuple[bytes, int, Counter[str]]:
        pairs, sources, targets, left_out = [], [], [], Counter[str]()
        for pair in treated_pairs(rows):
            source_text, target_text = spelt_pair(pair, model.tokeniser, spelling)
            source, target = model.source(source_text), model.target(target_text)
            if not target or max(len(source[0]), len(target[0])) >= model.info.positions:
                left_out[TOO_LONG if target else UNWRITABLE] += 1
                continue
            pairs.append(pair)
            # Offsets take time, and only tags need them.
            sources.append(
                Encoded(
                    source[0], _offsets(source[1], pair["source"].text if pair["source_entities"] else "")
                )
            )
            targets.append(
                Encoded(
                    target[0], _offsets(target[1], pair["target"].text if pair["target_entities"] else "")
                )
            )
        if not pairs:
            return b"", 0, left_out
        read = EncodedLines.of(sources, [pair["source"].text for pair in pairs])
        written = EncodedLines.of(targets, [pair["target"].text for pair in pairs])
        return packed_cut(pairs, read, written), len(pairs), left_out

    def blocks() -> Iterator[bytes]:
        kept, left_out = 0, Counter[str]()
        for block, count, dropped in division.map_rows(spell_block, [treated], "subwords"):
            yield block
            kept, left_out = kept + count, left_out + dropped
        reasons = " and ".join(f"{count:,} {reason}" for reason, count in left_out.items())
        if left_out and not kept:
            raise NamesakeError(
                f"{model.model} can learn from no pair of {treated}, which has {reasons}. "
                "Start from a model that knows the target language."
            )
        if left_out:
            log.info(f"{model.model} takes {kept:,} pairs of {treated}, and leaves out {reasons}.")

    write_blocks(output, blocks())


def spelt_pair(record: Treated, tokeniser: Tokeniser, spelling: str | None) -> tuple[str, str]:
    """As the back end shows a sentence, and reads the answer. Each mask of the pair has its own name."""
    source, target = record["source"], record["target"]
    if hints := [(end, hint) for end, hint in record.get("hints", ()) if not tokeniser.harms(hint)]:
        ends = [Span(end, end, "") for end, _ in hints]
        text, written = replace(source.text, ends, (HINT.replace("#", hint) for _, hint in hints))
        source = Marked(text, [_moved(span, ends, written) for span in source.marks])
    if not spelling:
        return source.text, target.text
    source, target = _with_unreadable(source, target, tokeniser)
    masks = dict(zip((span.label for span in source.marks), spelt_masks(source, spelling), strict=True))
    in_target = [masks[span.label] for span in target.marks]
    return spell_masks(source, spelling), spell_masks(target, spelling, in_target)


def _moved(mask: Span, ends: Sequence[Span], hints: Sequence[Span]) -> Span:
    """A mask that touches a name comes after its hint."""
    return mask.shifted(
        sum(hint.end - hint.start for end, hint in zip(ends, hints, strict=True) if end.end <= mask.start)
    )


def _with_unreadable(source: Marked, target: Marked, tokeniser: Tokeniser) -> tuple[Marked, Marked]:
    """What the tokeniser would harm becomes a mask too, where it stands on both sides."""

    def unreadable(side: Marked) -> list[Span]:
        gaps = zip([0, *(span.end for span in side.marks)], between(*side), strict=True)
        return [span.shifted(start) for start, gap in gaps for span in tokeniser.unreadable(gap)]

    def masked(side: Marked, added: Sequence[Span]) -> Marked:
        spans = sorted([*side.marks, *(span._replace(label=str(at)) for at, span in enumerate(added))])
        return mark(side.text, spans, (span.label for span in spans))

    if not (found := unreadable(source)):
        return source, target
    links = link_both_sides(source.text, found, target.text, unreadable(target), str)
    return masked(source, [link.source for link in links]), masked(target, [link.target for link in links])


def _offsets(tokens: Sequence[str], line: str) -> list[tuple[int, int]]:
    """What each token spells of the line. Masks, hints and normalisation make the two texts differ."""
    if not line:
        return [(0, 0)] * len(tokens)
    pieces = [token.replace("▁", " ") for token in tokens]
    blocks = SequenceMatcher(None, "".join(pieces), line, autojunk=False).get_matching_blocks()
    place_of = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    offsets, reached = [], 0
    for start, end in pairwise(accumulate(map(len, pieces), initial=0)):
        places = [place_of[at] for at in range(start, end) if at in place_of and line[place_of[at]] != " "]
        offsets.append((places[0], reached := places[-1] + 1) if places else (reached, reached))
    return offsets
