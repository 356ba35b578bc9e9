"""JSON as a tree of entries. Comments and a comma after the last member are read too, as editors allow them.

The `json` module decodes each string, but gives no offsets and takes no comments.
"""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from namesake.errors import NamesakeError
from namesake.formats.entries import MAX_DEPTH, Edit, Entry, FileText

Tree = dict[str, Any]

_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_SPACE = re.compile(rf"(?:[ \t\r\n]++|{_COMMENT})*+")
_COMMENT_ON_LINE = re.compile(rf"(?:[ \t]*+(?:{_COMMENT}))*+")
_CONSTANT = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


def parse_json(file: FileText) -> Entry:
    """A list's items are named by their index. `null` reads as an empty message."""
    root = _value(file, "", start := _skip(file, 0), start, 0)
    if (rest := _skip(file, root.stop)) < len(file.text):
        raise _invalid(file, rest, "the end of the file")
    return root


def member(group: Entry | None, *path: str) -> Entry | None:
    for name in path:
        members = (group.children if group else None) or []
        group = next((child for child in reversed(members) if child.name == name), None)
    return group


def plain(entry: Entry | None, file: FileText) -> Any:
    """The entry's value, as `json.loads` gives it."""
    if entry is None or entry.children is None:
        return entry and json.loads(file.text[slice(*entry.value)])
    if file.text[entry.stop - 1] == "]":
        return [plain(child, file) for child in entry.children]
    return {child.name: plain(child, file) for child in entry.children}


def additions(group: Entry, tree: Tree, file: FileText, margin: str = "\n  ") -> Iterator[Edit]:
    """The edits that put the tree's values into an object, sorted and laid out as Xcode does it."""
    members, inner = group.children or [], margin + "  "
    present, names = {one.name: one for one in members}, [one.name for one in members]

    def spelt(value: Any) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=2, separators=(",", " : "), sort_keys=True)
        return file.with_newlines(text.replace("\n", inner))

    new, line = defaultdict(list), file.with_newlines(inner)
    for name, value in sorted(tree.items()):
        if not (old := present.get(name)):
            new[bisect_left(names, name)].append(f"{spelt(name)} : {spelt(value)}")
        elif old.children is not None and isinstance(value, dict):
            yield from additions(old, value, file, inner)
        else:
            yield *old.value, spelt(value)
    for index, pairs in new.items():
        text = f",{line}".join(pairs)
        if not members:
            yield *group.value, line + text + file.with_newlines(margin)
        elif index:
            yield members[index - 1].stop, members[index - 1].stop, f",{line}{text}"
        else:
            yield members[0].start, members[0].start, f"{text},{line}"


def _value(file: FileText, name: str, start: int, position: int, depth: int) -> Entry:
    text = file.text
    if text.startswith('"', position):
        string, stop = _string(file, position)
        return Entry(name, start, (position, stop), stop, stop, string)
    if constant := _CONSTANT.match(text, position):
        stop = constant.end()
        return Entry(name, start, constant.span(), stop, stop, "" if constant[0] == "null" else None)
    if not text.startswith(("{", "["), position):
        raise _invalid(file, position, "a value")
    if depth == MAX_DEPTH:
        raise file.too_deep(position)
    is_list, inside = text[position] == "[", position + 1
    closing = "]" if is_list else "}"
    children: list[Entry] = []
    position = _skip(file, inside)
    while not text.startswith(closing, position):
        if children and children[-1].comma is None:
            raise _invalid(file, position, f"a comma or {closing}")
        key, value = (str(len(children)), position) if is_list else _key(file, position)
        children.append(child := _value(file, key, position, value, depth + 1))
        if text.startswith(",", after := _skip(file, child.stop)):
            child.comma, child.end = after, after + 1
        child.end = _skip(file, child.end, _COMMENT_ON_LINE)
        position = _skip(file, child.end)
    return Entry(
        name, start, (inside, position), position + 1, position + 1, None, children, is_whole=is_list
    )


def _key(file: FileText, position: int) -> tuple[str, int]:
    """The key, and where its value starts."""
    if not file.text.startswith('"', position):
        raise _invalid(file, position, "a key in double quotes")
    key, stop = _string(file, position)
    if not file.text.startswith(":", colon := _skip(file, stop)):
        raise _invalid(file, colon, "a colon")
    return key, _skip(file, colon + 1)


def _string(file: FileText, position: int) -> tuple[str, int]:
    try:
        string, stop = _DECODER.raw_decode(file.text, position)
    except json.JSONDecodeError as error:
        raise _invalid(file, error.pos, "a closing quote or a valid escape") from None
    if not string.isascii() and _SURROGATE.search(string):
        raise _invalid(file, position, "the other half of a surrogate pair")
    return string, stop


def _skip(file: FileText, position: int, pattern: re.Pattern[str] = _SPACE) -> int:
    found = pattern.match(file.text, position)
    assert found
    return found.end()


def _invalid(file: FileText, position: int, expected: str) -> NamesakeError:
    return file.mistake(position, f"not valid JSON: {expected} is expected here. Mend the file.")
