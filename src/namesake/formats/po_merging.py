"""Bring the entries of a template, or of another catalog, into the catalog that has been translated."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from namesake.errors import NamesakeError
from namesake.formats.entries import Edit
from namesake.formats.po_syntax import Entry, parse

_Key = tuple[str | None, str | None]
_OBSOLETE = re.compile(r"(?m)^(?:#~(?!\s*+msgstr).*+\n)++(?:#~\s*+(?:msgstr|\").*+\n?)*+")


def merging_edits(text: str, own: Sequence[Entry], other_text: str, other: Sequence[Entry]) -> Iterator[Edit]:
    """`own` includes the header. An entry that has a translation is never touched."""
    present, obsolete = {_key(entry): entry for entry in own}, dict(_obsolete(text))
    end = own[-1].msgstrs[-1].end if own else len(text)
    # A comment may follow on the same line.
    end += len(text[end:].partition("\n")[0].removesuffix("\r"))
    for entry in other:
        spelt = other_text[_start(entry) : entry.msgstrs[-1].end].replace("\r\n", "\n")
        if old := present.get(_key(entry)):
            is_new = old.text("msgid_plural") != entry.text("msgid_plural") or _is_translated(entry)
            if is_new and not _is_translated(old):
                notes = "".join(f"{note.text}\n" for note in old.comments if _is_lost(note.text, spelt))
                yield _start(old), old.msgstrs[-1].end, notes + spelt
        elif revival := obsolete.get(_key(entry)):
            # As msgmerge does. msgfmt would refuse a second entry beside it.
            yield revival
        else:
            yield end, end, "\n\n" + spelt


def _obsolete(text: str) -> Iterator[tuple[_Key, Edit]]:
    """Each obsolete entry, with the edit that revives it."""
    for block in _OBSOLETE.finditer(text):
        revived = re.sub(r"(?m)^#~ ?", "", block[0].replace("#~|", "#|")).replace("\r\n", "\n")
        with suppress(NamesakeError):
            yield from ((_key(entry), (*block.span(), revived)) for entry in parse(revived, "", "UTF-8"))


def _key(entry: Entry) -> _Key:
    return entry.text("msgctxt"), entry.text("msgid")


def _start(entry: Entry) -> int:
    return next(iter(entry.comments or entry.keywords.values())).start


def _is_translated(entry: Entry) -> bool:
    return any(part.text for part in entry.msgstrs)


def _is_lost(comment: str, entry: str) -> bool:
    """Whether it is a translator's comment that the entry lacks."""
    return comment.startswith("# ") and comment not in entry
