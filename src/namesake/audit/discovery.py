"""From the paths that a user gives to the translations that they hold."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from namesake.audit.layouts import Layouts, catalog_language, language_of
from namesake.audit.walk import Exclusions, absolute, walk
from namesake.errors import NamesakeError
from namesake.formats.registry import document_format, localisation_format
from namesake.progress import log
from namesake.report.cells import counted, visible
from namesake.text.languages import same_language

_COMPILED = (".mo", ".gmo")


class Job(NamedTuple):
    """A file to audit. It need not exist if it has a `source`: then all its keys are missing."""

    path: Path
    source: Path | None = None
    languages: tuple[str, str] | None = None
    inherits: bool = False
    error: str | None = None


def find_jobs(
    paths: Sequence[Path], source_language: str, excluded: Sequence[Exclusions] = (), *, changed: bool = False
) -> list[Job]:
    """Each file once, in order. A source stands for its translations.

    With `changed`, a file that is excluded or is no translation is passed over, as in a folder.
    """
    search = _Search(source_language, excluded)
    for path in paths:
        if path.is_dir():
            search.add_folder(path)
        elif not changed:
            search.add_named(path)
        elif path.is_file() and not search.is_excluded(path):
            search.add(path, with_translations=True)
    if search.orphans:
        log.warning(
            f"{counted(len(search.orphans), 'file')} such as {visible(str(search.orphans[0]))} may be "
            f"translated, but no source in {source_language} was found. For another, give --source-language."
        )
    if not (search.jobs or changed):
        raise NamesakeError(
            f"{', '.join(map(str, paths))}: no translations were found. Give a folder with gettext catalogs, "
            "XLIFF, or a file for each language, such as en.json and de.json."
        )
    return [job for _, job in sorted(search.jobs.items())]


def path_language(path: Path) -> str | None:
    """That of a bilingual file's translations, as its path tells it."""
    return catalog_language(absolute(path)) or language_of(absolute(path))


class _Search:
    def __init__(self, source_language: str, excluded: Sequence[Exclusions]) -> None:
        self._source_language, self._excluded = source_language, excluded
        self._layouts = Layouts(source_language)
        self.jobs: dict[Path, Job] = {}
        self.orphans: list[Path] = []
        # For a folder of sources, each folder of their translations, with one of its jobs.
        self._folders: defaultdict[Path, dict[Path, Job]] = defaultdict(dict)

    def is_excluded(self, path: Path) -> bool:
        return any(rules.verdict(path) for rules in self._excluded)

    def add_folder(self, folder: Path) -> None:
        files = walk(folder, self._excluded, lambda error: self._fail(Path(error.filename), error.strerror))
        others = [file for file in files if document_format(file) and not self.add(file)]
        for file in others:
            for job in self._absent_translations(file):
                self.jobs.setdefault(absolute(job.path), job)

    def add_named(self, path: Path) -> None:
        format = document_format(path)
        if not path.exists():
            self._fail(path, "there is no such file")
        elif not format:
            self._fail(path, "not a localisation file. For plain lines, use --source and --hypothesis")
        elif not format.has_file_per_language:
            self.jobs[absolute(path)] = Job(path)
        elif not self.add(path, with_translations=True):
            if path in self.orphans:
                self.orphans.remove(path)
            self._fail(
                path,
                f"found neither its source in {self._source_language} nor a translation of it. "
                "Give --source-language, or both files with --source and --hypothesis",
            )

    def add(self, path: Path, with_translations: bool = False) -> bool:
        """Whether the file gave a job."""
        file, format = absolute(path), document_format(path)
        if (
            not format
            or path.suffix == ".pot"
            or (path.suffix in _COMPILED and path.with_suffix(".po").exists())
        ):
            return False
        if not format.has_file_per_language:
            self.jobs[file] = Job(path)
            return True
        if pairing := self._layouts.pairing(file):
            # The source decides, so that a translation that is cut short or empty is still reported.
            if not (_holds_messages(pairing.source) or _holds_messages(file)):
                return False
            job = self.jobs[file] = Job(
                path, _beside(path, pairing.source), pairing.languages, pairing.inherits
            )
            if pairing.folders and not pairing.inherits:
                self._folders[pairing.folders[0]][pairing.folders[1]] = job
            return True
        if with_translations and (files := self._layouts.translations(file)):
            added = [self.add(_beside(path, one)) for one in files if not self.is_excluded(one)]
            return any(added)
        language = language_of(file)
        if language and not same_language(language, self._source_language) and _holds_messages(file):
            self.orphans.append(path)
        return False

    def _absent_translations(self, source: Path) -> Iterator[Job]:
        file = absolute(source)
        for folder in file.parents:
            for other, job in self._folders.get(folder, {}).items():
                path = other / file.relative_to(folder)
                is_due = path.suffix == job.path.suffix and not path.name.startswith("donottranslate")
                if is_due and not path.exists() and not self.is_excluded(path) and _holds_messages(file):
                    yield Job(_beside(source, path), source, job.languages)

    def _fail(self, path: Path, reason: str | None) -> None:
        self.jobs[absolute(path)] = Job(path, error=f"{path}: {reason}.")


def _holds_messages(file: Path) -> bool:
    try:
        return bool(localisation_format(file))
    except OSError:
        return True  # The audit will say why it cannot be read.


def _beside(given: Path, other: Path) -> Path:
    """Relative, if the user's own path is."""
    return other if given.is_absolute() else Path(os.path.relpath(other))
