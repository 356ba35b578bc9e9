"""Bring the units of a new XLIFF file into the one that has been translated."""

from collections.abc import Callable, Iterator
from copy import deepcopy

from namesake.formats.units import place
from namesake.formats.xml_edits import XmlEdits
from namesake.formats.xml_files import Element, child
from namesake.progress import log


def merge_units(
    root: Element, other: Element, edits: XmlEdits, is_translated: Callable[[Element], bool], name: object
) -> None:
    """A unit with a translation is never touched. One without gives way to the other file's."""
    own, new = (list(top.iterchildren("{*}file")) for top in (root, other))
    by_name = {_name(file): file for file in own}
    for file in new:
        home = own[0] if len(own) == len(new) == 1 else by_name.get(_name(file))
        if home is None:
            _append(root, file, edits)
            continue
        present = {_id(unit): unit for unit in _units(home)}
        # Some projects number their units anew in each language, and look them up by source.
        sources = {_source(unit) for unit in present.values()}
        body = home if child(home, "body") is None else child(home, "body")
        for unit in _units(file):
            if (old := present.get(_id(unit))) is None:
                _append(body, unit, edits)
            elif old.getparent() is None:
                continue  # The other file has this id twice.
            elif _source(old) == _source(unit):
                if not is_translated(old) and is_translated(unit):
                    edits.replace(old, deepcopy(unit))
            elif _source(unit) in sources:
                continue
            elif not is_translated(old):
                edits.replace(old, deepcopy(unit))
            else:
                log.warning(
                    f'{place(name, old.sourceline)}: unit "{_id(unit)}" has a new source. Its translation is '
                    "kept. Remove its target to have it filled again."
                )


def _append(parent: Element, element: Element, edits: XmlEdits) -> None:
    parent.append(copy := deepcopy(element))
    edits.write(copy)


def _units(file: Element) -> Iterator[Element]:
    return file.iter("{*}trans-unit", "{*}unit")


def _name(file: Element) -> str:
    return file.get("original") or file.get("id", "")


def _id(unit: Element) -> str:
    return unit.get("id") or unit.get("resname") or _source(unit)


def _source(unit: Element) -> str:
    parts = (unit, *unit.iterchildren("{*}segment", "{*}ignorable"))
    sources = (source for part in parts for source in part.iterchildren("{*}source"))
    return " ".join("".join(text for source in sources for text in source.itertext()).split())
