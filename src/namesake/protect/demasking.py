"""From a line's translated sentences to its text."""

from collections.abc import Callable, Iterator

from namesake.protect.interface import Sentence
from namesake.protect.masking import MaskedLine
from namesake.protect.restore import SPACED_LETTER, capitalisable, restore
from namesake.text.spans import Marked, Span, between, replace


def demask_sentence(sentence: Sentence) -> str:
    assert sentence.output is not None
    text, matches, _ = sentence.output
    # Where a directive is not behind a mask, the model's text cannot be told from it.
    harmless = {i for i in sentence.shown if sentence.escape(shown := sentence.masks[i].text) == shown}
    is_masked = len({*matches, *harmless} - {None}) == len(sentence.masks)
    if is_masked and sentence.escape(sentence.source.text) == sentence.source.text:
        text = _escaped(text, sentence.escape)
    terms = capitalisable(sentence.line, sentence.start, sentence.masks)
    return restore(sentence.source, sentence.masks, text, matches, sentence.set_apart, terms)


def demask(line: MaskedLine) -> str:
    """What lies between the sentences is copied."""
    parts: list[str] = []
    position = 0
    for sentence in line.sentences:
        text, gap = demask_sentence(sentence), line.text[position : sentence.start]
        if parts and not gap and (sentence.set_apart or _needs_space(parts[-1], text)):
            gap = " "
        parts += [gap, text]
        position = sentence.end
    return "".join(parts) + line.text[position:]


def emitted_masks(line: MaskedLine) -> Iterator[tuple[str, int | None]]:
    """Each mask of the output: its label, and which of the line's masks it stands for."""
    numbers = {mask: number for number, mask in enumerate(line.masks)}
    done = 0
    for sentence in line.sentences:
        assert sentence.output is not None
        while done < len(line.masks) and line.masks[done].span.start < sentence.start:
            yield line.masks[done].span.label, done  # It lies between sentences, and was copied.
            done += 1
        for written, match in zip(sentence.output.text.marks, sentence.output.matches, strict=True):
            if match is None:
                yield written.label, None
            else:
                yield sentence.masks[match].span.label, numbers[sentence.masks[match]]
        yield from (
            (sentence.masks[i].span.label, numbers[sentence.masks[i]]) for i in sorted(sentence.shown)
        )
        done = numbers[sentence.masks[-1]] + 1 if sentence.masks else done
    yield from ((mask.span.label, numbers[mask]) for mask in line.masks[done:])


def _escaped(output: Marked, escape: Callable[[str], str]) -> Marked:
    if escape(output.text) == output.text:
        return output
    edges = [0, *(place for mark in output.marks for place in mark[:2]), len(output.text)]
    old = [Span(start, end, "") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    text, new = replace(output.text, old, map(escape, between(*output)))
    return Marked(
        text, [Span(gap.end, gap.end + 1, m.label) for gap, m in zip(new, output.marks, strict=False)]
    )


def _needs_space(before: str, after: str) -> bool:
    """Between sentences that had none, as in Japanese."""
    return any(SPACED_LETTER.match(edge) or (edge.isascii() and edge) for edge in (before[-1:], after[:1]))
