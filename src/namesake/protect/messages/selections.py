"""Plural, select and choice messages as whole sentences, one for each branch that the target needs.

`You have {n, plural, one {# file} other {# files}}.` becomes `You have {n} file.` and `You have {n} files.`,
and its translation has a whole sentence in each branch. Where the branches would be too many, or the text
around them cannot move, the selection is a placeholder in its sentence, and its branches go apart.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from namesake.check.variants import Piece, Variant
from namesake.find.dialects import readings
from namesake.find.messages import Argument, Branch, Count, Part, Selection, Text, walk
from namesake.find.structure import is_ordered
from namesake.protect.messages import expansion
from namesake.protect.messages.branching import Case, Number, branch_parts, cases, chosen, selections, subject
from namesake.protect.messages.expansion import Expansion, Line, Setting
from namesake.protect.messages.syntaxes import Message, read_message
from namesake.text.sentence_ends import sentence_gaps

# Arabic needs 108 for two counts and a gender. The check compares up to 500 branches.
MOST_FOR_A_SENTENCE, MOST_FOR_A_UNIT = 120, 300
MOST_CHARACTERS = 200_000

_SPACE = re.compile(r"\s++")
# What a model would take for syntax. Some libraries read a `#` at any depth as the count.
_LITERAL = re.compile(r"(\{[^{}\s]*\}|[{}]+|(?<![\w\"'&/=])#(?![\w{]))")

# From a translation of each of the unit's sentences to the parts of some stretch of the message.
Build = Callable[[Sequence[str]], list[Part]]
Counts = tuple[tuple[Selection, int], ...]


class _TooLarge(Exception):
    pass


def whole_sentences(line: Line, setting: Setting) -> Expansion | None:
    if not (message := read_message(line, setting)):
        return None
    expander = _Expander(line, message, setting)
    try:
        builds = [expander.stretch(parts) for parts in _sentences(message, setting)]
    except _TooLarge:
        return Expansion([], lambda _: None)
    return Expansion(
        expander.parts, lambda texts: message.written([part for build in builds for part in build(texts)])
    )


class _Expander:
    def __init__(self, line: Line, message: Message, setting: Setting) -> None:
        self._line, self._message, self._setting = line, message, setting
        self.parts: list[expansion.Part] = []
        self._limit, self._characters = MOST_FOR_A_UNIT, 0

    def stretch(self, parts: Sequence[Part]) -> Build:
        if all(isinstance(part, Text) and part.value.isspace() for part in parts) and not any(
            map(self._message.is_literal, parts)
        ):
            return lambda _: list(parts)
        before, characters = len(self.parts), self._characters
        if self._may_move(parts):
            self._limit = min(before + MOST_FOR_A_SENTENCE, MOST_FOR_A_UNIT)
            try:
                return self._whole(parts, None, ())
            except _TooLarge:
                del self.parts[before:]
        self._limit, self._characters = MOST_FOR_A_UNIT, characters
        return self._sentence(parts, None, ())

    def _may_move(self, parts: Sequence[Part]) -> bool:
        """Whether the text around the selections can be repeated in their branches."""
        message, outside = self._message, "".join(part.value for part in parts if isinstance(part, Text))
        if message.syntax == "mixed" or is_ordered(outside) or readings(message.text, message.dialects):
            return False
        if message.syntax != "java":
            return True
        # Java quotes a choice's signs again at each depth, and a reader must know that it is Java.
        raw = "".join(message.text[p.start : p.end] for p in parts if not isinstance(p, Selection))
        is_single = len(set(map(subject, selections(parts)))) <= 1
        return is_single and (message.is_declared or not re.search("[<#|≤']", raw))

    def _whole(self, parts: Sequence[Part], within: Selection | None, counts: Counts) -> Build:
        if not (selection := _outermost(parts)):
            return self._sentence(parts, within, counts)
        same = [one for one in selections(parts) if subject(one) == subject(selection)]

        def branch(case: Case, counts: Counts) -> Build:
            return self._whole(list(chosen(parts, selection, case, self._setting.source)), selection, counts)

        return self._selection(same, branch, counts)

    def _apart(self, selection: Selection, counts: Counts) -> Build:
        def branch(case: Case, counts: Counts) -> Build:
            return self._sentence(branch_parts(selection, case, self._setting.source), selection, counts)

        return self._selection([selection], branch, counts)

    def _selection(
        self, same: Sequence[Selection], branch: Callable[[Case, Counts], Build], counts: Counts
    ) -> Build:
        first, setting = same[0], self._setting

        def spans(case: Case) -> list[str]:
            text = "".join(map(_outline, chosen(same, first, case, setting.source)))
            return [span.text(text) for span in setting.finder.patterns.find(text)]

        builds = {
            case.selector: branch(case, counts if case.sample is None else (*counts, (first, case.sample)))
            for case in cases(same, (setting.source, setting.target), spans)
        }
        return lambda texts: [
            replace(first, branches=[Branch(selector, build(texts)) for selector, build in builds.items()])
        ]

    def _sentence(self, parts: Sequence[Part], within: Selection | None, counts: Counts) -> Build:
        """One line, with a placeholder for all that is not text."""
        is_raw = self._message.syntax == "mixed" and not within
        parts = parts if is_raw else [piece for part in parts for piece in self._with_literals(part)]
        words = "".join(part.value for part in parts if isinstance(part, Text))
        slots: dict[str, Build] = {}
        pieces, samples = [], []
        for part in parts:
            if isinstance(part, Text) and not isinstance(part, _Literal):
                pieces.append(Piece(part.value, part.start, part.end))
                continue
            name = re.sub(r"\W", "", getattr(part, "name", ""), flags=re.ASCII) or "text"
            names = (f"{{{name}_{number}}}" if number > 1 else f"{{{name}}}" for number in count(1))
            placeholder = next(one for one in names if one not in slots and one not in words)
            slots[placeholder] = self._slot(part, within, counts)
            pieces.append(Piece(placeholder, part.start, part.end))
            samples += [(placeholder, sample) for selection, sample in counts if _shows(part, selection)]
        variant, index = Variant(self._line.text, pieces), len(self.parts)
        line = self._line._replace(text=variant.text, dialects=self._message.dialects, counts=tuple(samples))
        self.parts.append(expansion.Part(line, variant.in_message))
        self._characters += len(line.text)
        if len(self.parts) > self._limit or self._characters > MOST_CHARACTERS:
            raise _TooLarge
        pattern = f"({'|'.join(map(re.escape, slots)) or '(?!)'})"
        return lambda texts: [
            part
            for place, piece in enumerate(re.split(pattern, texts[index]))
            if piece
            for part in (slots[piece](texts) if place % 2 else [Text(piece)])
        ]

    def _slot(self, part: Part, within: Selection | None, counts: Counts) -> Build:
        if isinstance(part, Selection):
            return self._apart(part, counts)
        if isinstance(part, Number) and not (within and within.kind != "select" and _shows(part, within)):
            if part.offset:
                raise _TooLarge  # Only a `#` in its own selection shows a count less its offset.
            part = Argument(part.name, "number")
        return lambda _: [part]

    def _with_literals(self, part: Part) -> Iterator[Part]:
        if not isinstance(part, Text):
            yield part
        elif self._message.is_literal(part):
            yield _Literal(part.value, start=part.start, end=part.end)
        else:
            start = part.start
            for index, text in enumerate(_LITERAL.split(part.value)):
                end = min(start + len(text), part.end)
                yield (_Literal if index % 2 else Text)(text, start=start, end=end)
                start = end


class _Literal(Text):
    """Text that is kept as it is."""


def _outermost(parts: Sequence[Part]) -> Selection | None:
    """As ICU advises, a select comes before a plural. One with an offset comes last, to keep its `#`."""
    top = sorted(
        (part for part in parts if isinstance(part, Selection)), key=lambda one: one.kind != "select"
    )
    return next((one for one in (*top, *selections(parts)) if not one.offset), top[0] if top else None)


def _shows(part: Part, selection: Selection) -> bool:
    """Whether the part is the number by which the selection's category is chosen."""
    if isinstance(part, Number):
        return (part.name, part.offset) == (selection.name, selection.offset)
    is_plain = isinstance(part, Argument) and part.kind in ("", "number") and not selection.offset
    return is_plain and getattr(part, "name", None) == selection.name


def _outline(part: Part) -> str:
    """As it reads with the last branch of each selection."""
    if isinstance(part, Selection):
        return "".join(map(_outline, part.branches[-1].parts))
    return part.value if isinstance(part, Text) else "{n}" if isinstance(part, Count) else f"{{{part.name}}}"


def _sentences(message: Message, setting: Setting) -> Iterator[list[Part]]:
    """The sentences and the space around them, so that no sentence's branches multiply another's."""
    outlines = list(map(_outline, message.parts))
    text = "".join(outlines)
    spaces = _SPACE.finditer(text)
    gaps = [
        one.span() for one in spaces if not one.start() or one.end() == len(text) or one[0].count("\n") > 1
    ]
    if any(isinstance(part, Selection) for part in walk(message.parts)):
        gaps += sentence_gaps(text, setting.source, setting.finder.patterns.find(text))
    cuts = sorted({place for gap in gaps for place in gap}, reverse=True)
    stretch: list[Part] = []
    position = 0
    for part, outline in zip(message.parts, outlines, strict=True):
        is_text, done = isinstance(part, Text) and not message.is_literal(part), 0
        while cuts and cuts[-1] <= position + len(outline) - (not is_text):
            cut = cuts.pop() - position
            if is_text or not cut:
                if stretch := stretch + _slice(part, outline, done, cut):
                    yield stretch
                stretch, done = [], cut
        stretch += _slice(part, outline, done, len(outline)) if is_text else [part]
        position += len(outline)
    if stretch:
        yield stretch


def _slice(part: Part, text: str, start: int, end: int) -> list[Part]:
    first, last = (min(part.start + place, part.end) for place in (start, end))
    return [Text(text[start:end], start=first, end=last)] if start < end else []
