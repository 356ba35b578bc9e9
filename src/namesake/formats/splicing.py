"""Write filled slots: as a new file laid out like the source, or into a target file that keeps its bytes."""

import re
from collections.abc import Iterator, Sequence

from namesake.formats.entries import Edit, Entry, FileText, edited
from namesake.formats.slots import Slot

_INDENTATION = re.compile(r"(?<=\n)[ \t]+")


class Splicer:
    """`separator` stands between two entries: a comma, a line break, or nothing."""

    def __init__(self, source: FileText, separator: str) -> None:
        self._source, self._separator = source.text, separator

    def new_file(self, root: Slot) -> str:
        """A message that was not filled is left out, so that the program falls back to the source's."""
        return edited(self._source, [(*root.source.value, self._inside(root))])

    def insertions(self, root: Slot, target: FileText) -> Iterator[Edit]:
        """Each new entry goes after the one that it follows in the source."""
        assert root.target
        self._target = target.text
        self._known_lines = {line.strip() for line in target.text.split("\n")} - {""}
        self._steps = _step(self._source, root.source), _step(target.text, root.target)
        return ((start, end, target.with_newlines(new)) for start, end, new in self._edits(root, root.target))

    def _edits(self, group: Slot, target: Entry) -> Iterator[Edit]:
        leads = self._leads(group.source)
        runs: dict[Entry | None, list[tuple[str, Slot]]] = {}
        anchor = None
        # In a list, the items that are only copied keep the others in their places.
        takes_copies = group.source.is_whole and any(map(_is_filled, group.children))
        for slot in group.children:
            if slot.target:
                anchor = slot.target
                if slot.spelt is not None:
                    yield *slot.target.value, slot.spelt
                elif slot.children and not slot.clashes:
                    yield from self._edits(slot, slot.target)
            elif _is_filled(slot) or (takes_copies and _is_written(slot)):
                runs.setdefault(anchor, []).append((self._new_lead(leads, slot.source), slot))
        for anchor, run in runs.items():
            yield from self._inserted(run, anchor, target, group.source)

    def _inserted(
        self, run: Sequence[tuple[str, Slot]], anchor: Entry | None, target: Entry, source: Entry
    ) -> Iterator[Edit]:
        position = anchor.end if anchor else target.value[0]
        is_followed = anchor.comma is not None if anchor else bool(target.children)
        if anchor and not is_followed and self._separator == ",":
            yield anchor.stop, anchor.stop, ","
        new = "".join(
            lead + self._entry(slot, is_followed or index < len(run) - 1, with_comment=False)
            for index, (lead, slot) in enumerate(run)
        )
        if self._separator == "\n" and not position:
            new = new.lstrip("\r\n") + "\n"
        elif anchor and "//" in self._target[anchor.stop : anchor.end] and not re.match(r"\r?\n", new):
            new = "\n" + new
        if not target.children and "\n" in new and "\n" not in self._target[slice(*target.value)]:
            new += _last_space(self._source[slice(*source.value)])
        end = target.value[1] if any(target.shell) else position
        yield position, end, self._indented(new).join(target.shell)

    def _new_lead(self, leads: dict[Entry, str], entry: Entry) -> str:
        """An entry brings its comments along, unless the target has them already."""
        lead = leads[entry]
        leads[entry] = _last_space(lead)
        if any(line.strip() in self._known_lines for line in lead.split("\n")):
            lead = leads[entry]
        is_on_its_own = self._separator != "\n" or re.match(r"[ \t]*\r?\n", lead) or not entry.name
        return lead if is_on_its_own else "\n" + lead

    def _indented(self, text: str) -> str:
        old, new = self._steps
        return _INDENTATION.sub(lambda space: space[0].replace(old, new), text) if old and new else text

    def _entry(self, slot: Slot, has_comma: bool, with_comment: bool = True) -> str:
        entry, edits = slot.source, []
        if slot.spelt is not None:
            edits.append((*entry.value, slot.spelt))
        elif entry.children:
            edits.append((*entry.value, self._inside(slot)))
        if form := entry.form:
            edits.append((form.start, form.start + len(form.category), slot.category))
        if has_comma and self._separator == "," and (entry.comma is None or not with_comment):
            edits.append((entry.stop, entry.stop, ","))
        elif with_comment and not has_comma and entry.comma is not None:
            edits.append((entry.comma, entry.comma + 1, ""))
        return edited(self._source, edits, entry.start, entry.end if with_comment else entry.stop)

    def _inside(self, group: Slot) -> str:
        start, end = group.source.value
        if not (entries := group.source.children):
            return self._source[start:end]
        written = [slot for slot in group.children if _is_written(slot)]
        leads, places = self._leads(group.source), {entry: index for index, entry in enumerate(entries)}
        pieces, passed = [], 0
        for slot in written:
            # The comments above an entry that is left out may head a whole section.
            pieces += _comments(leads, entries[passed : places[slot.source]])
            lead = leads[slot.source]
            pieces.append(lead if places[slot.source] >= passed else _last_space(lead))
            pieces.append(self._entry(slot, slot is not written[-1] or entries[-1].comma is not None))
            passed = max(passed, places[slot.source] + 1)
        return "".join([*pieces, *_comments(leads, entries[passed:]), self._source[entries[-1].end : end]])

    def _leads(self, group: Entry) -> dict[Entry, str]:
        """The space and the comments before each entry."""
        entries = group.children or []
        starts = [group.value[0], *(entry.end for entry in entries)]
        return {
            entry: self._source[start : entry.start] for start, entry in zip(starts, entries, strict=False)
        }


def _is_filled(slot: Slot) -> bool:
    return any(inner.spelt is not None for _, inner in slot.walk())


def _is_written(slot: Slot) -> bool:
    return _is_filled(slot) or not any(inner.is_message for _, inner in slot.walk())


def _comments(leads: dict[Entry, str], entries: Sequence[Entry]) -> list[str]:
    return [leads[entry].rstrip(" \t") for entry in entries if leads[entry].strip()]


def _last_space(text: str) -> str:
    """The whitespace that ends the text, from its last line break on."""
    space = text[len(text.rstrip()) :]
    return space[max(space.rfind("\n") - space.endswith("\r\n", 0, space.rfind("\n") + 1), 0) :]


def _step(text: str, root: Entry) -> str:
    """One level of indentation."""
    lead = _last_space(text[root.value[0] : root.children[0].start]) if root.children else ""
    return lead.lstrip("\r\n") if "\n" in lead else ""
