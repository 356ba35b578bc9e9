"""Markdown. Headings, paragraphs and cells are translated, and all else keeps its bytes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from markdown_it.common.utils import normalizeReference

from namesake.formats.archives import InputFile
from namesake.formats.entries import Edit, edited
from namesake.formats.keyed import PairedFiles, training_pairs
from namesake.formats.markdown_blocks import Block, Piece, parser, read_blocks
from namesake.formats.markdown_pairs import Stretch, stretches
from namesake.formats.units import Gap, LanguagePair, Rejected, Unit, shortened

_CODE = r"(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"
_REFERENCE = re.compile(
    rf"\\.|{_CODE}|(?P<note>\[\^[^\[\]\s]++\])"
    r"|(?P<open>!?\[)(?P<text>[^\[\]]++)\](?:\[(?P<label>[^\[\]]*+)\]|(?!\())"
)
_NO_WORDS = re.compile(rf"{_CODE}|\]\([^()]*+\)|<[^<>]*+>|\b\w++://\S++")
_WORD = re.compile(r"[^\W\d_]{2,}+")
# A shorter text, such as the heading `Installation`, may well be its own translation.
_WORDS_OF_A_COPY = 4


class MarkdownDocument(PairedFiles):
    def __init__(self, source: InputFile, target: InputFile | None = None) -> None:
        super().__init__(source, target)
        self._definitions: dict[str, Any] = {}
        self._blocks = read_blocks(self.source, self._definitions)
        self._stretches = list(stretches(self._blocks, read_blocks(self.target, {}) if self.target else []))
        self._edits: list[Edit] = []
        self._parser = parser()

    @classmethod
    def read(
        cls, source: InputFile, target: InputFile, languages: LanguagePair, layout: object
    ) -> Iterator[Unit]:
        document = cls(source, target)
        sure = (one for one in document._stretches if len(one.source) == len(one.target) == 1)
        return training_pairs(unit for stretch in sure for unit in document._units(stretch))

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        return (unit for stretch in self._stretches for unit in self._units(stretch))

    def gaps(self, target_language: str) -> Iterator[Gap]:
        if not self.target:
            for block in self._blocks:
                yield from (
                    self._gap([(block, piece)], piece.start, self._edits.extend) for piece in _prose(block)
                )
            return
        after, position = 0, 0
        for source, target in self._stretches:
            pieces = [(block, piece) for block in source for piece in _prose(block)]
            if pieces and not target:
                yield self._gap(
                    pieces, source[0].start, partial(self._insert, after, source[-1].end, position)
                )
            elif pieces and len(source) > len(target):
                line = self.target.line(target[0].start)
                yield self._gap(pieces, source[0].start, partial(_refuse, line))._replace(texts=[])
            elif len(source) == len(target) == 1 and _is_copy(source[0].text, target[0].text):
                copied = [(target[0], piece) for piece in _prose(target[0])]
                yield self._gap(copied, source[0].start, self._edits.extend)
            after, position = source[-1].end if source else after, target[-1].end if target else position

    def content(self) -> bytes:
        file = self.target or self.source
        return file.encoded(edited(file.text, self._edits))

    def _units(self, stretch: Stretch) -> Iterator[Unit]:
        if not (self.target and stretch.target):
            texts = (block.text for block in stretch.source if _prose(block))
            yield from (Unit(text, "", "untranslated", _key(text)) for text in texts)
        elif any(map(_prose, stretch.source)):
            # Blocks that cannot be told apart are checked as one text.
            old, new = ("\n".join(block.text for block in blocks if block.pieces) for blocks in stretch)
            new = "" if _is_copy(old, new) else new
            line = self.target.line(stretch.target[0].start)
            yield Unit(old, new, "translated" if new else "untranslated", _key(old), line)

    def _gap(
        self, pieces: Sequence[tuple[Block, Piece]], start: int, store: Callable[[list[Edit]], None]
    ) -> Gap:
        masked = [self._masked(piece.text) for _, piece in pieces]

        def fill(translations: list[str]) -> None:
            texts = zip(pieces, translations, masked, strict=False)
            store([(p.start, p.end, self._spelt(new, tags, b, p)) for (b, p), new, (_, tags) in texts])

        text, line = pieces[0][1].text, self.source.line(start)
        return Gap(Unit(text, "", "untranslated", _key(text), line), [text for text, _ in masked], fill)

    def _insert(self, start: int, end: int, position: int, edits: list[Edit]) -> None:
        """The source from the end of one block to that of another goes to a position in the target."""
        assert self.target
        new = edited(self.source.text, edits, start, end)
        new = new.lstrip("\r\n") + "\n\n" if not position else new if start else "\n\n" + new
        self._edits.append((position, position, self.target.with_newlines(new)))

    def _masked(self, text: str) -> tuple[str, dict[str, str]]:
        """Links by reference and footnotes become tags, as only their definitions tell them from text."""
        tags: dict[str, str] = {}

        def mask(found: re.Match[str]) -> str:
            number, label = len(tags) + 1, found["label"] or found["text"]
            if found["note"]:
                tags[f"<x{number}/>"] = found[0]
                return f"<x{number}/>"
            if not label or normalizeReference(label) not in self._definitions.get("references", ()):
                return found[0]
            tags.update({f"<g{number}>": found["open"], f"</g{number}>": f"][{label}]"})
            return f"<g{number}>{found['text']}</g{number}>"

        return _REFERENCE.sub(mask, text), tags

    def _spelt(self, translation: str, tags: dict[str, str], block: Block, piece: Piece) -> str:
        text = re.sub(r"</?[gx]\d+/?>", lambda tag: tags.get(tag[0], tag[0]), translation)
        text = re.sub(r"\s*[\r\n]\s*", " ", text.strip())
        if block.kind.endswith("tr"):
            text = re.sub(r"(?<!\\)\|", r"\\|", text)
        elif block.kind.endswith("p") and self._parser.parse(text, {})[0].type != "paragraph_open":
            # `3. Mai` would start a list.
            text = re.sub(r"\A(\d*)(\W)", r"\1\\\2", text)
        if self._marks(text) != self._marks(piece.text):
            raise Rejected("the translation changed its links, code or marks")
        return text

    def _marks(self, text: str) -> Counter[tuple[str, object]]:
        tokens = self._parser.parseInline(text, self._definitions)[0].children or []
        return Counter(
            (
                token.type,
                token.content
                if token.type == "code_inline"
                else token.attrGet("href") or token.attrGet("src"),
            )
            for token in tokens
            if token.type != "text"
        )


def _refuse(line: int, edits: list[Edit]) -> None:
    raise Rejected(
        f"the output has fewer blocks from its line {line} on, and nothing tells which it lacks. "
        "Copy the new ones there from the source, and run again"
    )


def _words(text: str) -> list[str]:
    return _WORD.findall(_NO_WORDS.sub(" ", text))


def _prose(block: Block) -> list[Piece]:
    return [piece for piece in block.pieces if _words(piece.text)]


def _is_copy(source: str, target: str) -> bool:
    return source == target and len(_words(source)) >= _WORDS_OF_A_COPY


def _key(text: str) -> str:
    return f'"{shortened(text)}"'
