"""Audit many files, on several cores. A file that cannot be read is reported, and the others go on."""

import gc
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from namesake.audit.auditor import Audit, Settings, System, audited
from namesake.audit.discovery import Job, path_language
from namesake.audit.inputs import document_input
from namesake.audit.layouts import catalog_language
from namesake.audit.walk import absolute
from namesake.errors import NamesakeError, OtherLanguages
from namesake.find.finder import Finder
from namesake.find.glossary import Glossary
from namesake.formats.collector import RARELY
from namesake.formats.registry import document_format
from namesake.formats.units import LanguagePair
from namesake.progress import log, log_to_stderr, track
from namesake.text.languages import base_language, same_language

# Less is done before another process has compiled its patterns.
_BYTES_FOR_A_PROCESS = 1_000_000
_MOST_FILES_AT_ONCE = 32


@dataclass
class FileReport:
    """One language of one file. `scored` lines count in `intact`, and `whole` ones are intact."""

    path: Path
    languages: LanguagePair = ("", "")
    lines: int = 0
    untranslated: int = 0
    scored: int = 0
    whole: int = 0
    problems: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    excused: Counter[str] = field(default_factory=Counter)
    notes: Iterable[dict[str, Any]] = ()
    error: str | None = None

    @classmethod
    def of(cls, audit: Audit, system: System) -> "FileReport":
        counts = audit.lines, audit.untranslated, system.scored, system.whole
        return cls(
            system.path,
            audit.inputs.languages,
            *counts,
            system.problems,
            system.excused,
            system.noted_lines(),
        )


class Task(NamedTuple):
    """What every file is audited with. `finders` has one for each pair of languages that has terms."""

    settings: Settings
    source_language: str
    only: LanguagePair | None
    skip_fuzzy: bool
    finders: Mapping[LanguagePair, Finder] = {}

    def audit(self, job: Job) -> list[FileReport]:
        if job.error:
            return [FileReport(job.path, error=job.error)]
        try:
            document, pairs = self.opened(job)
            return [self._audit(job, document, pair) for pair in pairs]
        except NamesakeError as error:
            reason = str(error)
        except Exception as error:  # Not even a fault of ours may hide the other files' results.
            reason = f"{job.path}: cannot be audited ({type(error).__name__}: {error})."
        return [FileReport(job.path, error=reason)]

    def opened(self, job: Job) -> tuple[Any, list[LanguagePair]]:
        """The document, and those of its pairs of languages that are wanted."""
        if job.languages and not self._is_wanted(job.languages):
            return None, []
        named = catalog_language(absolute(job.path))
        if self.only and named and not job.source and not same_language(self.only[1], named):
            return None, []
        format = document_format(job.source or job.path)
        assert format
        if job.source:
            document = format.open(job.source, *filter(Path.exists, [job.path]))
            document.look_beside(job.path)
            return document, [job.languages or document.languages(self.only)]
        document = format.open(job.path)
        return document, list(filter(self._is_wanted, self._own_languages(job.path, document)))

    def _own_languages(self, path: Path, document: Any) -> list[LanguagePair]:
        if hasattr(document, "language_pairs"):
            return document.language_pairs()
        if not hasattr(document, "declared_languages"):
            return [document.languages(self.only)]
        declared = list(document.declared_languages())
        source = next((one.source for one in declared if one.source), self.source_language)
        if target := catalog_language(absolute(path)):
            return [(source, target)]
        target = next((one.target for one in declared if one.target), None) or path_language(path)
        if target or self.only:
            return [document.languages((source, target) if target else self.only)]
        # A template, as Angular's `messages.xlf`, has no target language and nothing to audit.
        has_text = any(unit.target for unit in document.units((source, source)))
        return [document.languages(None)] if has_text else []

    def _is_wanted(self, languages: LanguagePair) -> bool:
        return not self.only or all(map(same_language, self.only, languages))

    def _audit(self, job: Job, document: Any, languages: LanguagePair) -> FileReport:
        inputs = document_input(
            document,
            job.path,
            languages,
            source=job.source,
            skip_fuzzy=self.skip_fuzzy,
            inherits=job.inherits,
        )
        finder = self.finders.get(languages, self.settings.finder)
        with audited(inputs, replace(self.settings, finder=finder, is_one_of_many=True)) as audit:
            report = FileReport.of(audit, audit.systems[0])
            report.notes = [note for note in report.notes if note["problems"]]
            return report


def with_glossaries(task: Task, jobs: Sequence[Job], paths: Sequence[Path], columns: str | None) -> Task:
    """Each pair of languages gets the glossaries that have it. One that serves no pair is a mistake."""
    from namesake.find.glossary_files import read_glossary

    pairs: set[LanguagePair] = set()
    for job in track((job for job in jobs if not job.error), "languages", "files"):
        with suppress(Exception):  # The audit itself reports it.
            pairs.update(task.opened(job)[1])
    pairs = {pair for pair in pairs if not same_language(*pair)} or pairs
    is_mixed = len({base_language(target) for _, target in pairs}) > 1
    entries: dict[LanguagePair, list[Any]] = {pair: [] for pair in sorted(pairs)}
    for path in paths:
        lacking: dict[str, OtherLanguages] = {}
        for pair in entries:
            try:
                entries[pair] += read_glossary(path, *pair, columns, must_name_language=is_mixed)
            except OtherLanguages as error:
                lacking["-".join(pair)] = error
        if lacking and len(lacking) == len(pairs):
            raise next(iter(lacking.values()))
        if lacking:
            log.info(f"{path} has no terms for {', '.join(lacking)}.")
    patterns = task.settings.finder.patterns
    return task._replace(finders={pair: Finder(patterns, Glossary(terms)) for pair, terms in entries.items()})


def audit_files(task: Task, jobs: Sequence[Job], processes: int | None = None) -> Iterator[FileReport]:
    """In the order of the jobs. By default, with as many processes as there are cores and work for them."""
    if processes is None:
        size = sum(job.path.stat().st_size for job in jobs if not job.error and job.path.exists())
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        processes = min(cores, size // _BYTES_FOR_A_PROCESS)
    processes = 1 if task.settings.tagger else min(processes, len(jobs))
    for reports in track(
        _spread(task, jobs, processes) if processes > 1 else map(task.audit, jobs), "audit", "files"
    ):
        yield from reports


def spare_the_collector() -> None:
    """Else it walks what was imported, and each catalog's entries, again and again."""
    gc.freeze()
    gc.set_threshold(RARELY)


def _spread(task: Task, jobs: Sequence[Job], processes: int) -> Iterator[list[FileReport]]:
    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(task,))
    try:
        yield from pool.map(_work, jobs, chunksize=min(len(jobs) // (8 * processes) + 1, _MOST_FILES_AT_ONCE))
    finally:
        pool.shutdown(cancel_futures=True)


_workers_task: Task


def _start_worker(task: Task) -> None:
    global _workers_task
    _workers_task = task
    log_to_stderr()
    spare_the_collector()


def _work(job: Job) -> list[FileReport]:
    return _workers_task.audit(job)
