"""From a raw line to masked sentences."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from namesake.find.dialects import escape
from namesake.find.finder import Finder
from namesake.find.numbers import localise
from namesake.find.pairs import role_of
from namesake.find.structure import tag_role
from namesake.find.tags import with_angle_brackets
from namesake.find.values.writing import write_values
from namesake.protect.groups import Group, group_values
from namesake.protect.interface import Backend, Masking, Sentence
from namesake.protect.markup import EnclosingMarkup
from namesake.protect.masks import GENERIC, TAG_KINDS, mark, mask_kind
from namesake.protect.names import NameTreatment
from namesake.protect.restore import Mask
from namesake.text.sentence_ends import sentence_gaps
from namesake.text.sentences import Range, SentenceSplitter
from namesake.text.spans import Marked, Span, between, merge, remap, replace


@dataclass
class MaskedLine:
    source: str
    terms: list[tuple[Span, str]]  # Each glossary term in `source`, with its translation.
    text: str  # The source after a treatment of names. Masks and sentences lie in this.
    masks: list[Mask]
    sentences: list[Sentence]
    spans: list[Span]  # All that were found in `text`, masked or not.
    dialects: Sequence[str]


def mask_line(
    source: str,
    finder: Finder,
    backend: Backend,
    masking: Masking,
    names: Sequence[Span] = (),
    dialects: Sequence[str] = (),
) -> MaskedLine:
    """Unlike in training, every match is masked. `names` are the source tagger's."""
    found, terms = finder.find_with_terms(source, dialects)
    guarantee = backend.decoding.guarantee
    if guarantee:
        found = with_angle_brackets(source, found)
    spans = [span for span in found if masking.hides(source, span)] if masking.hides else []
    languages, decoding = backend.languages, backend.decoding
    if masking.hides and guarantee:
        written = write_values(source, found, *languages.both(), separators=decoding.localise_numbers)
        groups, values = group_values(source, spans, written)
    else:
        groups = [Group(span, [span]) for span in spans]
        numbers = (span for span in spans if span.label == "NUMBER" and decoding.localise_numbers)
        values = {span: localise(span.text(source), *languages.both()) for span in numbers}
    if masking.unreadable:
        groups = sorted([*groups, *_unreadable(source, groups, masking.unreadable)])
    translations = values | terms
    text, masks = source, [_mask(source, group, translations, guarantee) for group in groups]
    if masking.names:
        text, masks, found = _with_names(source, masks, found, names, masking.names)

    places = [mask.span for mask in masks]
    marked = mark(text, places, (mask.kind for mask in masks))
    factors = remap((span for span in found if span.label in masking.factor_labels), places, marked.marks)
    sentences = []
    escaped = partial(escape, source=source, dialects=dialects) if dialects else str
    for start, end in _sentence_ranges(text, places, found, marked, backend, masking):
        (raw,) = remap([Span(start, end, "")], marked.marks, places)
        inside = masks[bisect_left(marked.marks, (start,)) : bisect_left(marked.marks, (end,))]
        nearby = factors[max(bisect_left(factors, (start,)) - 1, 0) : bisect_left(factors, (end,))]
        own_factors = [span.shifted(-start) for span in nearby]
        sentences.append(
            Sentence(raw.start, raw.end, marked.cut(start, end), inside, own_factors, text, escaped, dialects)
        )
    return MaskedLine(source, list(terms.items()), text, masks, sentences, found, dialects)


def _unreadable(line: str, groups: Sequence[Group], find: Callable[[str], Iterable[Span]]) -> Iterator[Group]:
    places = [group.whole for group in groups]
    for start, gap in zip([0, *(place.end for place in places)], between(line, places), strict=True):
        yield from (Group(span.shifted(start), []) for span in find(gap))


def _mask(line: str, group: Group, translations: Mapping[Span, str], guarantee: bool) -> Mask:
    whole, parts = group
    texts = [translations.get(part) or part.text(line) for part in parts]
    text, _ = replace(whole.text(line), [part.shifted(-whole.start) for part in parts], texts)
    # Marks, and the codes that stand for tags, are shown as the tags that a model knows.
    if guarantee and parts == [whole] and (role := role_of(whole.label, text)) and not tag_role(text):
        return Mask(whole, TAG_KINDS[role], text, True, role)
    if whole.label != "MARKUP":
        return Mask(whole, mask_kind(whole.label, text), text)
    if parts == [whole]:
        return Mask(whole, mask_kind(whole.label, text), text, True, tag_role(text))
    return Mask(whole, GENERIC, text)


def _with_names(
    line: str, masks: list[Mask], found: list[Span], names: Sequence[Span], treatment: NameTreatment
) -> tuple[str, list[Mask], list[Span]]:
    """The line, its masks and its spans once the names are treated. Patterns and terms win over names."""
    taken = [mask.span for mask in masks]
    old = sorted(set(merge(taken, names)) - set(taken))
    line, new = treatment.rewrite(line, old)
    masks = [mask._replace(span=remap([mask.span], old, new)[0]) for mask in masks]
    for span in (span for name in new for span in treatment.masks(name)):
        if text := span.text(line):
            masks.append(Mask(span, span.label, treatment.translate(text)))
        else:  # A bracket, such as OPEN_PERSON.
            masks.append(Mask(span, span.label, "", True, span.label.partition("_")[0].lower()))
    return line, sorted(masks), remap(found, old, new)


def _sentence_ranges(
    line: str,
    places: Sequence[Span],
    found: Sequence[Span],
    marked: Marked,
    backend: Backend,
    masking: Masking,
) -> Iterator[Range]:
    language, gaps = backend.languages.source, None
    # With the guarantee each sentence goes by itself, as a model may drop one of several.
    if backend.decoding.guarantee:
        raw = [Span(*gap, "") for gap in sentence_gaps(line, language, merge(places, found))]
        gaps = [(gap.start, gap.end) for gap in remap(raw, places, marked.marks)]
    splitter = SentenceSplitter(language, masking.split_above, masking.max_length, gaps)
    starts = backend.token_starts(marked)

    def size(start: int, end: int) -> int:
        return bisect_left(starts, end) - bisect_left(starts, start)

    if not backend.decoding.guarantee:
        yield from splitter.split(marked.text, size)
        return
    markup = EnclosingMarkup(line, places, marked)
    for block in markup.blocks(masking.lists):
        for sentence in splitter.split(marked.text, size, *block):
            start, end = markup.stripped(*sentence)
            if start < end:
                yield start, end
