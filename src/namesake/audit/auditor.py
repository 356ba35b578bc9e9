"""One pass over the rows. Problems wait on disk, so that memory does not grow with the files."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any

from namesake.audit.baseline import Baseline, fingerprint
from namesake.audit.ignoring import Rule
from namesake.audit.inputs import AuditedLine, AuditInput, entry_name
from namesake.audit.intact import IntactTally
from namesake.audit.names import name_faults, script_of
from namesake.check.checker import Checker
from namesake.check.completeness import word_count
from namesake.check.diagnosis import Fault, diagnose
from namesake.check.verdict import Verdict
from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.examples import describe
from namesake.evaluation.lines import AnnotatedText
from namesake.evaluation.metrics import METRICS, metric_titles, usable_metrics
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine, estimates
from namesake.find.finder import Finder
from namesake.find.full import RememberingPatterns
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns
from namesake.formats.units import place, shortened
from namesake.progress import track
from namesake.report.results import REFERENCE
from namesake.text.files import chunked
from namesake.text.languages import same_language
from namesake.text.spans import Span

if TYPE_CHECKING:
    from namesake.annotate.taggers import Tagger

SEED = 1
_TAGGED_AT_ONCE = 2000
_NOTES_IN_MEMORY = 100_000


@dataclass(frozen=True)
class Settings:
    finder: Finder
    tagger: "Tagger | None" = None
    tagger_name: str | None = None
    tokenize: str | None = None
    lowercase: bool = False
    dialects: tuple[str, ...] = ()
    ignore: Sequence[Rule] = ()
    baseline: Baseline | None = None
    is_one_of_many: bool = (
        False  # Such a file may be empty, and gets counts in place of scores with intervals.
    )


@dataclass
class System:
    """What was found in one system's output.

    `problems` counts by severity, kind and label. `kept` has each label's source `spans`, and those `kept`.
    `excused` counts the problems that are `ignored`, or `known` to the baseline. They still count in scores.
    """

    name: str
    path: Path
    notes: IO[str]
    metrics: dict[str, Estimate] = field(default_factory=dict)
    problems: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    kept: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    excused: Counter[str] = field(default_factory=Counter)
    scored: int = 0
    whole: int = 0
    extra_numbers: int = 0
    translates: bool = False
    # Of the sources that came back empty or copied. They are counted only until one is translated.
    words_left: int = 0

    def count(self, severity: str) -> int:
        return sum(count for (own, _, _), count in self.problems.items() if own == severity)

    def noted_lines(self) -> Iterator[dict[str, Any]]:
        """The lines with a problem or an extra number, in order."""
        self.notes.seek(0)
        return map(json.loads, self.notes)


@dataclass
class Audit:
    inputs: AuditInput
    systems: list[System]
    reference: System | None
    lines: int = 0
    untranslated: int = 0

    @property
    def everyone(self) -> list[System]:
        return [*self.systems, *filter(None, [self.reference])]


@contextmanager
def audited(inputs: AuditInput, settings: Settings) -> Iterator[Audit]:
    """The finished audit. Its problems can be read until the block ends."""
    with ExitStack() as files:

        def system(name: str, path: Path) -> System:
            return System(
                name,
                path,
                files.enter_context(SpooledTemporaryFile(_NOTES_IN_MEMORY, "w+", encoding="utf-8")),
            )

        systems = [system(name, path) for name, path in inputs.systems.items()]
        audit = Audit(inputs, systems, system(REFERENCE, inputs.reference) if inputs.reference else None)
        _Auditor(audit, settings).run()
        yield audit


@lru_cache(512)
def _shared_tools(finder: Finder, source_language: str, target_language: str) -> tuple[Finder, Checker]:
    """Kept for a repository's other files in these languages."""
    patterns = _shared_patterns(finder.patterns, source_language)
    return finder.full(source_language), Checker(source_language, target_language, patterns)


@lru_cache(8)
def _shared_patterns(patterns: Patterns, source_language: str) -> RememberingPatterns:
    return RememberingPatterns(patterns.custom, source_language)


class _Auditor:
    def __init__(self, audit: Audit, settings: Settings) -> None:
        self._audit, self._settings = audit, settings
        if settings.is_one_of_many:
            self._finder, self._checker = _shared_tools(settings.finder, *audit.inputs.languages)
        else:
            self._finder = settings.finder.full(audit.inputs.languages[0])
            self._checker = Checker(*audit.inputs.languages, self._finder.patterns)
        self._everyone = audit.everyone
        baseline = settings.baseline
        self._known = {own.name: baseline.known(own.path) if baseline else Counter() for own in audit.systems}
        self._intact = IntactTally()
        given = {"reference": audit.reference, "tagger": settings.tagger}
        usable = usable_metrics([need for need, value in given.items() if value])
        bleu = {"tokenize": settings.tokenize, "lowercase": settings.lowercase}
        shared = MetricSettings(
            *audit.inputs.languages, len(self._finder.glossary), settings.tagger_name, bleu
        )
        self._signature = METRICS["intact"](shared).signature()
        # `intact` has a tally of its own here, whose memory does not grow with the lines.
        chosen = [name for name in metric_titles() if name in usable and name != "intact"]
        self._metrics = [{name: METRICS[name](shared) for name in chosen} for _ in audit.systems]

    def run(self) -> None:
        audit = self._audit
        for row, names in track(self._with_names(), "audit"):
            self._refuse_long_outputs(row)
            try:
                self._add(row, names)
            except NamesakeError as error:
                # An entry's line is that of its translation.
                where = place(audit.systems[0].path if row.unit else audit.inputs.source, row.line)
                raise NamesakeError(f"{where}: {error}") from None
        if self._settings.is_one_of_many:
            return
        if not (audit.lines or audit.untranslated):
            raise NamesakeError(f"{audit.inputs.source} holds no text to audit.")
        for system, intact in zip(
            self._everyone, self._intact.estimates(self._signature, SEED), strict=False
        ):
            system.metrics |= {"intact": intact} if intact else {}
        for system, metrics in zip(audit.systems, self._metrics, strict=True):
            system.metrics |= estimates(metrics, SEED)

    def _refuse_long_outputs(self, row: AuditedLine) -> None:
        for system, output in zip(self._everyone, _translations(row), strict=False):
            if len(output) > MAX_LINE_LENGTH:
                raise NamesakeError(
                    f"{system.path}, line {row.line}: The line has {len(output):,} characters and the "
                    f"limit is {MAX_LINE_LENGTH:,}. Split it into shorter lines."
                )

    def _with_names(self) -> Iterator[tuple[AuditedLine, Mapping[str, list[Span]]]]:
        """Each row with the names in its texts: the reference and outputs, or else the source."""
        rows, tagger = self._audit.inputs.rows, self._settings.tagger
        if tagger is None:
            yield from ((row, {}) for row in rows)
            return
        for chunk in chunked(rows, _TAGGED_AT_ONCE):
            texts = dict.fromkeys(
                text
                for row in chunk
                if row.outputs
                for text in ([row.source] if row.reference is None else _translations(row))
            )
            # A tagger takes lines, and an entry of a bilingual file may have several.
            lines = (text.replace("\n", " ") for text in texts)
            names = dict(zip(texts, tagger.tag(lines), strict=True))
            yield from ((row, names) for row in chunk)

    def _add(self, row: AuditedLine, names: Mapping[str, list[Span]]) -> None:
        if not row.outputs:
            self._audit.untranslated += 1
            if row.is_due:
                name = entry_name(row.unit or "") or shortened(row.source)
                missing = Fault("missing", "KEY", name, None, None, None, "warning")
                self._note(self._audit.systems[0], row, "", Verdict([], [], [], [], []), [missing])
            return
        self._audit.lines += 1
        dialects = row.dialects + self._settings.dialects
        sources = [(text, self._finder.terms(text, dialects)) for text in (row.source, *row.other_sources)]
        verdicts = []
        for system, output in zip(self._everyone, _translations(row), strict=True):
            source, verdict = self._check(sources, output, dialects)
            if row.form:
                source, verdict = row.form.judged(source, verdict, dialects)
            verdicts.append(verdict)
            if verdict.is_scored:
                system.scored += 1
                system.whole += verdict.intact
            if not system.translates:
                self._seek_translation(system, source, output, verdict)
            for span, fate in verdict.fates:
                counts = system.kept[span.label]
                counts["spans"] += 1
                counts["kept"] += fate != "lost"
            if system is not self._audit.reference:
                faults = diagnose(verdict, source, output) if verdict.problems else []
                faults += _name_faults(row, output, names) if names else []
                if faults or verdict.extra_numbers:
                    self._note(system, row._replace(source=source), output, verdict, faults)
        if self._settings.is_one_of_many:
            return
        self._intact.add(verdicts)
        if any(self._metrics):
            self._score(row, names)

    def _check(
        self, sources: Sequence[tuple[str, Sequence[tuple[Span, str]]]], output: str, dialects: Sequence[str]
    ) -> tuple[str, Verdict]:
        """The source that the output is closest to, and the verdict."""
        checked = [
            (source, self._checker.check(source, output, terms, dialects)) for source, terms in sources
        ]
        if len(checked) == 1:
            return checked[0]
        return min(checked, key=lambda pair: (len(pair[1].errors), len(pair[1].problems)))

    def _seek_translation(self, system: System, source: str, output: str, verdict: Verdict) -> None:
        words = word_count(source, verdict.source_spans)
        is_copy = source.split() == output.split() and not same_language(*self._audit.inputs.languages)
        if is_copy or any(problem.kind == "empty" for problem in verdict.problems):
            system.words_left += words
        elif words:
            system.translates = True

    def _score(self, row: AuditedLine, names: Mapping[str, list[Span]]) -> None:
        reference = row.reference or ""
        for output, metrics in zip(row.outputs, self._metrics, strict=True):
            for metric in metrics.values():
                entities = names.get(output, ()), names.get(reference, ())
                metric.add(row.line, ScoredLine(row.source, output, reference, *entities))

    def _note(
        self, system: System, row: AuditedLine, output: str, verdict: Verdict, faults: Sequence[Fault]
    ) -> None:
        places = [fault.output_span for fault in faults if fault.output_span]
        faults = [fault for fault in faults if not self._excuse(system, row, fault)]
        system.problems.update((fault.severity, fault.kind, fault.label) for fault in faults)
        extra = [span.text(output) for span in verdict.extra_numbers if not any(map(span.overlaps, places))]
        system.extra_numbers += len(extra)
        note: dict[str, Any] = {"line": row.line, "unit": row.unit, "extra_numbers": extra}
        if faults:
            sides = (
                AnnotatedText(row.source, verdict.source_spans),
                AnnotatedText(output, verdict.output_spans),
            )
            note |= describe(faults, *sides) | {"reference": row.reference}
        system.notes.write(json.dumps({"problems": []} | note) + "\n")

    def _excuse(self, system: System, row: AuditedLine, fault: Fault) -> bool:
        if any(rule.covers(system.path, row, fault) for rule in self._settings.ignore):
            system.excused["ignored"] += 1
            return True
        known = self._known[system.name]
        if known and known[own := fingerprint(fault.record(), row.source, self._audit.inputs.languages[1])]:
            known[own] -= 1
            system.excused["known"] += 1
            return True
        return False


def _translations(row: AuditedLine) -> Sequence[str]:
    return row.outputs if row.reference is None else [*row.outputs, row.reference]


def _name_faults(row: AuditedLine, output: str, names: Mapping[str, list[Span]]) -> Iterator[Fault]:
    source = AnnotatedText(row.source, names.get(row.source, []))
    reference = None if row.reference is None else AnnotatedText(row.reference, names[row.reference])
    return name_faults(source, reference, output, same_script=script_of(output) == script_of(source.text))
