"""Which file a translation translates, in the layouts that projects use.

One rule covers them. Some part of the path names a language. The source is the file whose path is the same,
but has the source language there, or none.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from namesake.formats.locale_paths import known_language
from namesake.text.languages import base_language, closest_language, same_language, usual_script

_ANDROID = re.compile(r"(values(?:-mcc\d+(?:-mnc\d+)?)?)-(?:b\+([\w+]+)|([a-z]{2,3}(?:-r[A-Z]{2})?))(-.*)?")
_DOCUMENTS = (".md", ".markdown")
# `tsconfig.es.json` is not in Spanish.
_NO_MESSAGES = re.compile(r"[tj]sconfig|package(?!\.nls)")
_DEEPEST = 6


class Name(NamedTuple):
    """A file's or a folder's name, cut around a language. `plain` is the name with no language, if any."""

    before: str
    language: str
    after: str
    plain: str | None


class Pairing(NamedTuple):
    """`inherits` says that a program takes a missing key from another translation, as `de-AT` does from `de`.

    `folders` are those of the source's language and the target's, if each language has one.
    """

    source: Path
    languages: tuple[str, str]
    inherits: bool
    folders: tuple[Path, Path] | None


class Layouts:
    """Takes absolute paths."""

    def __init__(self, source_language: str) -> None:
        self._source_language = source_language
        self._families = cache(_families)
        self._closest = cache(self._closest_in)

    def pairing(self, file: Path) -> Pairing | None:
        """None for a source, and for a file that has none."""
        for part, name in _language_parts(file):
            rest = file.relative_to(part)
            family = self._families(part.parent, part != file).get((name.before, name.after), {})
            own = self._closest(part.parent, part != file, name.before, name.after)
            sources = {part.parent / family[own]: own} if own else {}
            if name.plain is not None and (name.plain or _may_translate_the_folder_above(file, part)):
                sources[part.parent / name.plain] = self._source_language
            if not (found := [one for one in sources if (one / rest).is_file()]):
                continue
            # Of `x.properties` and `x_en.properties`, one is often empty, or has only what differs.
            source = max(found, key=lambda one: (one / rest).stat().st_size)
            if source == part or (name.language == own == self._source_language and len(found) > 1):
                return None
            parent = base_language(name.language)
            inherits = same_language(name.language, sources[source]) or (
                parent != name.language
                and parent in family
                and usual_script(parent) == usual_script(name.language)
            )
            has_folders = part != file and file.suffix not in _DOCUMENTS
            languages = sources[source], name.language
            return Pairing(source / rest, languages, inherits, (source, part) if has_folders else None)
        return None

    def translations(self, source: Path) -> list[Path]:
        found = set()
        for part in [source, *source.parents][:_DEEPEST]:
            rest = source.relative_to(part)
            # A document's translations may be in folders beside it.
            for is_folder, name in {(part != source, ""), (True, part.name)}:
                for family in self._families(part.parent, is_folder).values():
                    found |= {part.parent / other / name / rest for other in family.values()}
        pairings = ((file, self.pairing(file)) for file in sorted(found) if file.is_file())
        return [file for file, pairing in pairings if pairing and pairing.source == source]

    def _closest_in(self, folder: Path, of_folders: bool, before: str, after: str) -> str | None:
        codes = sorted(self._families(folder, of_folders).get((before, after), {}))
        # With `en-AU` and `en-US`, the source is seldom Australian.
        return closest_language(
            self._source_language, sorted(codes, key=lambda code: code[-2:].upper() != "US")
        )


def language_of(file: Path) -> str | None:
    """The one that the file's name or its folder names."""
    return next((name.language for part, name in _language_parts(file) if part in (file, file.parent)), None)


def catalog_language(file: Path) -> str | None:
    """In a gettext tree. Programs go by this, whatever the header says."""
    return (
        file.parents[1].name
        if file.parent.name == "LC_MESSAGES" and file.parents[1].name[2:3] in "_-@"
        else None
    )


def _may_translate_the_folder_above(file: Path, folder: Path) -> bool:
    """As `docs/de/start.md` does. Any folder has a README, and `ml/` is seldom in Malayalam."""
    is_in_manual = folder.parent.name.lower().startswith("doc")
    return file.suffix in _DOCUMENTS and (is_in_manual or file.stem.upper() != "README")


def _language_parts(file: Path) -> Iterator[tuple[Path, Name]]:
    """A folder's language counts for more than the end of a name, as in `de/sign_in.json`."""
    in_name = [(file, name) for name in _file_names(file.name)]
    folders = [(part, name) for part in file.parents[:_DEEPEST] for name in _folder_names(part.name)]
    yield from (found for found in in_name if not found[1].before)
    yield from folders[:1]
    yield from (found for found in in_name if found[1].before)
    yield from folders[1:]


def _families(folder: Path, of_folders: bool) -> dict[tuple[str, str], dict[str, str]]:
    """For what comes before and after the language, the name that each language has in this folder."""
    families: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for entry in sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else ():  # noqa: PTH208
        for name in (_folder_names if of_folders else _file_names)(entry):
            families[name.before, name.after][name.language] = entry
    return families


@cache
def _folder_names(name: str) -> list[Name]:
    if android := _ANDROID.fullmatch(name):
        language = known_language((android[2] or android[3].replace("-r", "-")).replace("+", "-"), True)
        return (
            [Name(android[1], language, android[4] or "", android[1] + (android[4] or ""))]
            if language
            else []
        )
    code, suffix, _ = name.partition(".lproj")
    language = known_language(code)
    return [Name("", language, suffix, "Base.lproj" if suffix else "")] if language else []


@cache
def _file_names(name: str) -> list[Name]:
    """The longest code first: `app_pt_br.json` is not in Breton."""
    stem, dot, suffix = name.rpartition(".")
    is_java, names = suffix == "properties", []
    if _NO_MESSAGES.match(name):
        return []
    # `application-it.properties` is a profile.
    for start in [0, *(mark.end() for mark in re.finditer("[._]" if is_java else "[._-]", stem))]:
        code, *others = stem[start:].partition(".")
        after = "".join(others) + dot + suffix
        # As in `README_DE.md`.
        if language := known_language(code.lower() if start and code.isupper() else code, is_java):
            names.append(Name(stem[:start], language, after, stem[: start - 1] + after if start else None))
    return names
