"""A Markdown file as a list of blocks, each with the places of its text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from namesake.formats.entries import MAX_DEPTH, FileText

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?!\s*\n)(?s:.*?)^(?:\1|\.\.\.)[ \t]*\r?$", re.MULTILINE)
# What sites add to Markdown: admonitions, template tags, attributes and tables of contents.
_DIRECTIVE = re.compile(r"(?::::|!!!|\?\?\?).*|\[!\w+\]|\{[%{:].*\}|\[\[?_?(?i:toc)_?\]\]?")
_NO_PROSE = re.compile(r"\$\$|import\s.*\sfrom\s+['\"]|export\s+(?:const|default|function)\s")
_MARK = re.compile(r"\[[ xX]\] +|\[\^[^\]\s]+\]: *|: +")
_HEADING_ID = re.compile(r"\{[#:][^{}]*+\}\Z")
_CELL = re.compile(r"(?:\\.|[^|\\]|\\\Z)++")


class Piece(NamedTuple):
    """A heading, a cell, or a paragraph up to a hard line break. Its wrapped lines are joined."""

    start: int
    end: int
    text: str


class Block(NamedTuple):
    """A heading, a paragraph, a table's row, or something with no text, such as code. It has whole lines."""

    kind: str
    start: int
    end: int
    pieces: list[Piece]

    @property
    def text(self) -> str:
        return (" | " if "tr" in self.kind.split() else " ").join(piece.text for piece in self.pieces)


def parser() -> MarkdownIt:
    """CommonMark, with GitHub's tables and strikethrough."""
    options = {"maxNesting": 2 * MAX_DEPTH, "inline_definitions": True}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def read_blocks(file: FileText, definitions: dict[str, Any]) -> list[Block]:
    """`definitions` takes the targets of the links by reference."""
    text, front = file.text, _FRONT_MATTER.match(file.text)
    body = front.end() if front else 0
    lines = [line.span(1) for line in re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)").finditer(text, body)]
    tokens = parser().disable("inline").parse(text[body:], definitions)
    blocks, around = [Block("front matter", 0, body, [])] if front else [], []
    for index, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        if token.level >= MAX_DEPTH:
            raise file.too_deep(lines[first][0])
        if token.type in ("blockquote_open", "list_item_open"):
            around.append(token.tag)
        elif token.type in ("blockquote_close", "list_item_close"):
            around.pop()
        elif token.type in ("heading_open", "paragraph_open", "tr_open") or (
            token.map and not token.nesting and token.type != "inline"
        ):
            own, pieces = lines[first:last], []
            if token.type == "tr_open":
                pieces = list(_cells(text, *own[0], tokens[index + 2], around))
                own = lines[first : last + (tokens[index - 1].type == "thead_open")]
            elif token.nesting:
                pieces = list(_prose(text, own, tokens[index + 1].content))
            kind = " ".join([*around, token.tag or token.type])
            blocks.append(Block(kind, own[0][0], own[-1][1], pieces))
    return blocks


def _cells(text: str, start: int, end: int, first: Token, around: list[str]) -> Iterator[Piece]:
    if around:
        start = end - len(text[start:end].lstrip("> \t"))
    for cell in _CELL.finditer(text, start, end):
        if words := cell[0].strip():
            left = cell.start() + cell[0].index(words)
            yield Piece(left, left + len(words), words)


def _prose(text: str, lines: list[tuple[int, int]], content: str) -> Iterator[Piece]:
    """`content` is the block's lines, without the marks of the quotes and lists that it is in."""
    if _NO_PROSE.match(content):
        return
    run: list[Piece] = []
    for (start, end), line in zip(lines, content.split("\n"), strict=False):
        words = line.strip()
        left = text.rfind(words, start, end)
        if (mark := _MARK.match(words)) or (is_directive := _DIRECTIVE.fullmatch(words)):
            yield from _joined(run)
        if mark:
            left, words = left + mark.end(), words[mark.end() :]
        elif is_directive:
            continue
        is_broken = line.endswith("  ") or (len(words) - len(words.rstrip("\\"))) % 2 == 1
        words = _HEADING_ID.sub("", words[:-1] if is_broken and words.endswith("\\") else words).rstrip()
        if words:
            run.append(Piece(left, left + len(words), words))
        if is_broken:
            yield from _joined(run)
    yield from _joined(run)


def _joined(run: list[Piece]) -> list[Piece]:
    """Empties the run."""
    pieces = [Piece(run[0].start, run[-1].end, " ".join(piece.text for piece in run))] if run else []
    run.clear()
    return pieces
