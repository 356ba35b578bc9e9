"""What `namesake audit` does: with one text and its translations, or with many files."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from namesake.audit import annotations, listing, summary, terminal
from namesake.audit.auditor import Settings, audited
from namesake.audit.baseline import Baseline, fingerprint
from namesake.audit.discovery import Job, find_jobs, path_language
from namesake.audit.gate import failures, failures_of_files, parse_gates
from namesake.audit.inputs import AuditInput, bilingual_file, keyed_files, line_files, named_systems
from namesake.audit.options import Options
from namesake.audit.repository import FileReport, Task, audit_files, spare_the_collector, with_glossaries
from namesake.cli.options import EXIT_MISTAKE
from namesake.errors import NamesakeError
from namesake.evaluation.metrics import usable_metrics
from namesake.find.dialects import parse_dialect_options
from namesake.find.finder import Finder
from namesake.find.glossary import Glossary
from namesake.find.patterns import Patterns, parse_pattern_options
from namesake.formats.registry import FORMATS, document_format, localisation_format
from namesake.progress import log
from namesake.report.cells import counted, visible
from namesake.text.languages import parse_languages, same_language

EXIT_UNDER_GATE = 3


@dataclass
class AuditRun:
    """The fields are the command's options that a settings file cannot hold."""

    options: Options
    source: Path | None
    hypotheses: Sequence[str]
    reference: Path | None
    tagger: str | None
    tokenize: str | None
    lowercase: bool
    format: str
    html: Path | None
    context: bool
    quiet: bool
    update_baseline: bool
    changed: bool
    processes: int | None

    def __post_init__(self) -> None:
        options = self.options
        if not self.reference and (self.tokenize or self.lowercase):
            raise NamesakeError("--tokenize and --lowercase change BLEU, which needs --reference.")
        if self.update_baseline and not options.baseline:
            raise NamesakeError(
                "--update-baseline needs a file to write, as in --baseline audit-baseline.json."
            )
        needs = {"reference": self.reference, "tagger": self.tagger}
        self.gates = parse_gates(options.fail_under, usable_metrics([need for need in needs if needs[need]]))
        self.pair = parse_languages(options.languages) if options.languages else None
        self.source_language = self.pair[0] if self.pair else options.source_language or "en"
        self.baseline = (
            Baseline(options.baseline, may_be_new=self.update_baseline) if options.baseline else None
        )
        self.settings = Settings(
            Finder(Patterns(parse_pattern_options(options.pattern))),
            tokenize=self.tokenize,
            lowercase=self.lowercase,
            dialects=parse_dialect_options(options.dialect),
            ignore=options.ignore,
            baseline=None if self.update_baseline else self.baseline,
        )

    def run(self) -> int:
        """Returns the exit status."""
        paths = self.options.paths
        if self.source and self.hypotheses:
            return self._with_source(self.source)
        if self.source or self.hypotheses or self.reference or not paths:
            raise NamesakeError("Give a folder or localisation files, or both --source and --hypothesis.")
        if len(paths) == 1 and not (self.changed or paths[0].is_dir()) and _has_one_pair(paths[0]):
            usual = self.source_language, path_language(paths[0])
            return self._one(
                bilingual_file(paths[0], self.pair, skip_fuzzy=self.options.skip_fuzzy, usual=usual)
            )
        return self._many(find_jobs(paths, self.source_language, self.options.exclude, changed=self.changed))

    def _with_source(self, source: Path) -> int:
        systems = named_systems(self.hypotheses)
        format = localisation_format(source) if source.is_file() else None
        if not (format and format.has_file_per_language):
            if not self.pair:
                raise NamesakeError("Give the languages, as in --languages de-en. Numbers are read by them.")
            return self._one(line_files(source, systems, self.reference, self.pair))
        if self.reference:
            raise NamesakeError(
                f"--reference is for files of plain lines, which {source} is not. Leave it out."
            )
        for path in systems.values():
            if not path.is_file():
                raise NamesakeError(f"There is no file {path}.")
        if len(systems) == 1:
            return self._one(keyed_files(format, source, systems, self.pair))
        return self._many([Job(path, source) for path in systems.values() if not path.samefile(source)])

    def _one(self, inputs: AuditInput) -> int:
        options = self.options
        if self.html:
            read = [
                inputs.source,
                *inputs.systems.values(),
                self.reference,
                options.baseline,
                *options.glossary,
            ]
            if self.html.is_dir() or self.html.resolve() in {path.resolve() for path in read if path}:
                raise NamesakeError(
                    f"--html would replace {self.html}. Give a new file's name, such as audit.html."
                )
        settings = self._with_tagger(inputs.languages[bool(self.reference)])
        if options.glossary:
            from namesake.find.glossary_files import read_glossary

            lists = (
                read_glossary(path, *inputs.languages, options.glossary_columns) for path in options.glossary
            )
            settings = replace(settings, finder=Finder(settings.finder.patterns, Glossary(chain(*lists))))
        spare_the_collector()
        with audited(inputs, settings) as found:
            if self.html:
                from namesake.audit.page import write_audit_page

                write_audit_page(
                    self.html, found, {"languages": list(inputs.languages)} | self._shown_options()
                )
            reports = (FileReport.of(found, system) for system in found.systems)
            if self.update_baseline:
                self._write_baseline(reports)
                return 0
            if self.format == "json":
                _print(summary.as_json(found))
            elif self.format == "text":
                _print(terminal.as_text(found, problems=not self.quiet, context=self.context))
            else:
                self._annotate(reports)
            return _status(list(failures(found, self.gates, options.fail_on)))

    def _many(self, jobs: Sequence[Job]) -> int:
        options, totals = self.options, listing.Totals()
        if self.html:
            raise NamesakeError(
                "--html reports on one text. Give one bilingual file, or --source and --hypothesis."
            )
        task = Task(
            self._with_tagger(self.source_language), self.source_language, self.pair, options.skip_fuzzy
        )
        if options.glossary:
            task = with_glossaries(task, jobs, options.glossary, options.glossary_columns)
        spare_the_collector()
        reports = totals.over(audit_files(task, jobs, self.processes))
        if self.update_baseline:
            self._write_baseline(reports)
        elif self.format == "json":
            _print(listing.as_json(reports, totals))
        elif self.format == "text":
            _print(listing.as_text(reports, totals, problems=not self.quiet, context=self.context))
        else:
            self._annotate(reports)
            log.info("\n".join(totals.remarks()))
        # A runner would obey a command in these messages, and the annotations have them already.
        for report in totals.unreadable if self.format != "github" else ():
            log.error(visible(report.error or ""))
        if not (totals.all["files"] or totals.unreadable or self.changed):
            wanted = f" from {' to '.join(self.pair)}" if self.pair else ""
            raise NamesakeError(f"No file holds translations{wanted}. Check the paths and the languages.")
        status = (
            0
            if self.update_baseline
            else _status(list(failures_of_files(totals, self.gates, options.fail_on)))
        )
        return EXIT_MISTAKE if totals.unreadable else status

    def _annotate(self, reports: Iterable[FileReport]) -> None:
        _print(
            (annotations.as_sarif if self.format == "sarif" else annotations.as_workflow_commands)(reports)
        )

    def _write_baseline(self, reports: Iterator[FileReport]) -> None:
        assert self.baseline
        found: defaultdict[Path, list[str]] = defaultdict(list)
        for report in (report for report in reports if not report.error):
            found[report.path] += (
                fingerprint(problem, note["source"]["text"], report.languages[1])
                for note in report.notes
                for problem in note["problems"]
            )
        self.baseline.update(found)
        log.info(f"Wrote {counted(sum(map(len, found.values())), 'problem')} to {self.baseline.path}.")

    def _with_tagger(self, language: str) -> Settings:
        if not self.tagger:
            return self.settings
        from namesake.annotate.taggers import load_tagger, settings_named

        named = settings_named(self.tagger)
        if named.model.startswith(("dslim/", "en_")) and not same_language(language, "en"):
            log.warning(f"{named.model} knows only English, and is given '{language}'. Expect false alarms.")
        return replace(self.settings, tagger=load_tagger(named), tagger_name=named.signature)

    def _shown_options(self) -> dict[str, Any]:
        shown = {key: getattr(self.options, key) for key in ("glossary", "pattern", "dialect")}
        shown |= {"tagger": self.tagger, "fail_under": self.gates, "fail_on": self.options.fail_on}
        shown |= {
            "tokenize": self.tokenize,
            "lowercase": self.lowercase,
            "skip_fuzzy": self.options.skip_fuzzy,
        }
        shown |= {"ignore_rules": len(self.options.ignore), "baseline": self.options.baseline}
        return {key: value for key, value in shown.items() if value}


def _has_one_pair(path: Path) -> bool:
    """A name of no known format counts too, and gets the message for one."""
    format = document_format(path)
    return not format or not (format.has_file_per_language or format is FORMATS.get("xcstrings"))


def _print(pieces: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
    sys.stdout.flush()


def _status(failed: Sequence[str]) -> int:
    if failed:
        log.info("\n".join(failed))
    return EXIT_UNDER_GATE if failed else 0
