"""Spans that a good translator rewrites in part, and what they must keep even so."""

from collections.abc import Hashable, Iterator

import regex

from namesake.check.spellings import Find, plain_spelling
from namesake.find.labels import FAMILY_LABELS, OPTION, PATH

_MESSAGE = regex.compile(r"\{\s*([\w.-]+)\s*,\s*(plural|selectordinal|select|choice)\s*,(.*)\}", regex.DOTALL)
_BRANCH = regex.compile(r"(?<![^\s{}])([^\s{}]++)\s*(?<braces>\{(?:'[{}]'|[^{}]|(?&braces))*+\})")
_PLURAL_SELECTOR = regex.compile(r"zero|one|two|few|many|other|=\d+")
_MAY_DIFFER = {"NUMBER", "TIME", *FAMILY_LABELS} - {OPTION, PATH}
_DATE_FIELD = regex.compile(r"(?<!%)%-?[YymBHM](?![A-Za-z0-9])")


def skeleton(text: str, find: Find) -> Hashable:
    """The same for a span and a right translation of it. Most spans are their own skeleton."""
    if message := _MESSAGE.fullmatch(text):
        return _message_skeleton(message[1], message[2], message[3], find)
    return plain_spelling(text, find)


def _message_skeleton(argument: str, kind: str, body: str, find: Find) -> Hashable:
    """Of an ICU or Java message, such as `{n, plural, one {# file} other {# files}}`.

    Plural categories differ by language, so they need only be valid, and what they hold is taken together.
    """
    branches = {"": body} if kind == "choice" else {b[1]: b[2][1:-1] for b in _BRANCH.finditer(body)}
    counts = kind in ("plural", "selectordinal")
    selectors = {
        name for name in branches if name == "other" or not (counts and _PLURAL_SELECTOR.fullmatch(name))
    }

    def held(branch: str) -> Iterator[Hashable]:
        yield from _parts(branch, find)
        if counts and "#" in branch:
            yield f"{{{argument}}}"

    return (
        argument,
        kind,
        frozenset(selectors),
        frozenset(part for b in branches.values() for part in held(b)),
    )


def is_date_format(line: str) -> bool:
    """Whether `%d` and `%b` are fields of a date, which a language may order as it likes."""
    return bool(_DATE_FIELD.search(line))


def _parts(text: str, find: Find) -> Iterator[Hashable]:
    return (skeleton(span.text(text), find) for span in find(text) if span.label not in _MAY_DIFFER)
