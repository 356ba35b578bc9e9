"""A sentence as a pretrained model reads it, and the way back from its answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate

import regex

from namesake.backends.spelling import read_masks, spell_masks, spelt_masks
from namesake.protect.interface import Output, Sentence
from namesake.protect.masks import GENERIC
from namesake.text.spans import MARK, Marked, Span, between, replace

QUOTE = '"'
WORD = regex.compile(r"\w+")


@dataclass(frozen=True)
class Shown:
    sentence: Sentence
    spelling: str
    written_out: Mapping[int, str]
    masks: list[int]  # Those of the sentence's masks that the model sees as masks.
    source: Marked  # With a mark for each of them.
    text: str

    @classmethod
    def of(cls, sentence: Sentence, spelling: str, written_out: Mapping[int, str]) -> "Shown":
        """`written_out` has the text that stands in place of some masks."""
        texts = [written_out.get(index, MARK) for index in range(len(sentence.masks))]
        text, places = replace(sentence.source.text, sentence.source.marks, texts)
        masks = [index for index in range(len(texts)) if index not in written_out]
        source = Marked(text, [places[index] for index in masks])
        return cls(sentence, spelling, written_out, masks, source, spell_masks(source, spelling))

    def read(self, answer: str) -> Output:
        text, matches, _ = read_masks(answer, self.source, self.spelling, expected=True)
        gaps, source_gaps = list(between(*text)), list(between(*self.source))
        for at, match in enumerate(matches):
            if match is not None:
                mask = self.sentence.masks[self.masks[match]]
                is_lone_tag = mask.is_markup and not mask.role
                gaps[at] = _rejoined(gaps[at][::-1], source_gaps[match][::-1], is_lone_tag)[::-1]
                gaps[at + 1] = _rejoined(gaps[at + 1], source_gaps[match + 1], is_lone_tag)
        return with_gaps(Output(text, [None if one is None else self.masks[one] for one in matches]), gaps)

    def spelt(self, output: Output) -> str:
        """The answer that would be read as this output. A tag shown as a quotation mark is one here."""
        spelt = dict(zip(self.masks, spelt_masks(self.source, self.spelling), strict=True))
        first, *rest = between(*output.text)
        gaps, masks = [first], []
        for match, gap in zip(output.matches, rest, strict=True):
            assert match is not None
            if match in spelt:
                gaps.append(gap)
                masks.append(spelt[match])
            elif self.sentence.masks[match].role == "open":
                gaps[-1] = f"{gaps[-1].rstrip()} {QUOTE}{gap.lstrip()}"
            else:
                gaps[-1] = f"{gaps[-1].rstrip()}{QUOTE}{' ' * gap[:1].isalnum()}{gap}"
        return spell_masks(with_gaps(output, gaps).text, self.spelling, masks)

    def with_quotes(self, tags: Iterable[int]) -> "Shown":
        """A model knows where quotation marks belong in a translation far better than where masks do."""
        return Shown.of(self.sentence, self.spelling, {**self.written_out, **dict.fromkeys(tags, QUOTE)})

    def without_remains(self, output: Output) -> Output:
        """A model that loses a mask may still write its letters, as `X` for `X1`."""
        letters = self.spelling.strip("#")
        remains = regex.compile(rf" ?(?<!\w){regex.escape(letters)}(?!\w)")
        if not letters.isalpha() or not self.masks or remains.search(self.source.text):
            return output
        return with_gaps(output, [remains.sub("", gap) for gap in between(*output.text)])


def _rejoined(gap: str, source_gap: str, any_word: bool) -> str:
    """Take out the space that spelling put beside a mask, where the word is the same: `{n}px`, `m²`."""
    word, found = WORD.match(source_gap), WORD.match(gap, 1)
    return gap[1:] if word and found and gap[0] == " " and (any_word or found[0] == word[0]) else gap


def with_gaps(output: Output, gaps: list[str]) -> Output:
    """The same masks, with other text around them."""
    ends = list(accumulate(len(gap) + 1 for gap in gaps[:-1]))
    return output._replace(text=Marked(MARK.join(gaps), [Span(end - 1, end, GENERIC) for end in ends]))
