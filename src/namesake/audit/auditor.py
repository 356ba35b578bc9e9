"""One pass over the segments. Problems wait on disk, so that memory does not grow with the files."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any

from namesake.audit.inputs import Material, Segment
from namesake.audit.intact import IntactTally
from namesake.audit.names import name_faults, script_of
from namesake.check.checker import Checker, Verdict
from namesake.check.diagnosis import Fault, diagnose
from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.examples import describe
from namesake.evaluation.lines import AnnotatedText
from namesake.evaluation.metrics import METRICS, metric_titles, usable_metrics
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine, estimates
from namesake.find.finder import Finder
from namesake.progress import track
from namesake.report.results import REFERENCE
from namesake.text.files import chunked
from namesake.text.spans import Span

if TYPE_CHECKING:
    from namesake.find.taggers import Tagger

SEED = 1
_TAGGED_AT_ONCE = 2000


@dataclass(frozen=True)
class Settings:
    finder: Finder
    tagger: "Tagger | None" = None
    tagger_name: str | None = None
    tokenize: str | None = None
    lowercase: bool = False


@dataclass
class System:
    """What was found in one system's output. `kept` has each label's source `spans`, and those `kept`."""

    name: str
    path: Path
    notes: IO[str]
    metrics: dict[str, Estimate] = field(default_factory=dict)
    problems: Counter[tuple[str, str]] = field(default_factory=Counter)
    kept: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    extra_numbers: int = 0

    def noted_lines(self) -> Iterator[dict[str, Any]]:
        """The lines with a problem or an extra number, in order."""
        self.notes.seek(0)
        return map(json.loads, self.notes)


@dataclass
class Audit:
    material: Material
    systems: list[System]
    reference: System | None
    lines: int = 0
    untranslated: int = 0

    @property
    def everyone(self) -> list[System]:
        return [*self.systems, *filter(None, [self.reference])]


@contextmanager
def audited(material: Material, settings: Settings) -> Iterator[Audit]:
    """The finished audit. Its problems can be read until the block ends."""
    with ExitStack() as files:

        def system(name: str, path: Path) -> System:
            return System(name, path, files.enter_context(TemporaryFile("w+", encoding="utf-8")))

        systems = [system(name, path) for name, path in material.systems.items()]
        audit = Audit(
            material, systems, system(REFERENCE, material.reference) if material.reference else None
        )
        _Auditor(audit, settings).run()
        yield audit


class _Auditor:
    def __init__(self, audit: Audit, settings: Settings) -> None:
        self._audit, self._settings, self._finder = audit, settings, settings.finder
        self._everyone = audit.everyone
        self._checker = Checker(*audit.material.languages, self._finder.patterns, allow_rewrites=True)
        self._intact = IntactTally()
        given = {"reference": audit.reference, "tagger": settings.tagger}
        usable = usable_metrics([need for need, value in given.items() if value])
        bleu = {"tokenize": settings.tokenize, "lowercase": settings.lowercase}
        shared = MetricSettings(
            *audit.material.languages, len(self._finder.glossary), settings.tagger_name, bleu
        )
        # `intact` has a tally of its own here, whose memory does not grow with the lines.
        chosen = [name for name in metric_titles() if name in usable and name != "intact"]
        self._metrics = [{name: METRICS[name](shared) for name in chosen} for _ in audit.systems]

    def run(self) -> None:
        audit = self._audit
        for segment, names in track(self._with_names(), "audit"):
            try:
                self._add(segment, names)
            except NamesakeError as error:
                raise NamesakeError(f"{audit.material.source}, line {segment.line}: {error}") from None
        if not (audit.lines or audit.untranslated):
            raise NamesakeError(f"{audit.material.source} holds no text to audit.")
        signature = f"languages:{'-'.join(audit.material.languages)}|terms:{len(self._finder.glossary)}"
        signature += "|rewrites:allowed"
        for system, intact in zip(self._everyone, self._intact.estimates(signature, SEED), strict=False):
            system.metrics |= {"intact": intact} if intact else {}
        for system, metrics in zip(audit.systems, self._metrics, strict=True):
            system.metrics |= estimates(metrics, SEED)

    def _with_names(self) -> Iterator[tuple[Segment, Mapping[str, list[Span]]]]:
        """Each segment with the names in its texts: the reference and outputs, or else the source."""
        segments, tagger = self._audit.material.segments, self._settings.tagger
        if tagger is None:
            yield from ((segment, {}) for segment in segments)
            return
        for chunk in chunked(segments, _TAGGED_AT_ONCE):
            texts = dict.fromkeys(
                text
                for segment in chunk
                if segment.outputs
                for text in ([segment.source] if segment.reference is None else _translations(segment))
            )
            # A tagger takes lines, and an entry of a bilingual file may have several.
            lines = (text.replace("\n", " ") for text in texts)
            names = dict(zip(texts, tagger.tag(lines), strict=True))
            yield from ((segment, names) for segment in chunk)

    def _add(self, segment: Segment, names: Mapping[str, list[Span]]) -> None:
        if not segment.outputs:
            self._audit.untranslated += 1
            return
        self._audit.lines += 1
        sources = [(text, self._finder.terms(text)) for text in (segment.source, *segment.other_sources)]
        verdicts = []
        for system, output in zip(self._everyone, _translations(segment), strict=True):
            source, verdict = self._check(sources, output)
            verdicts.append(verdict)
            for span, fate in verdict.fates:
                counts = system.kept[span.label]
                counts["spans"] += 1
                counts["kept"] += fate != "lost"
            if system is not self._audit.reference:
                faults = diagnose(verdict, source, output) if verdict.problems else []
                faults += _name_faults(segment, output, names) if names else []
                if faults or verdict.extra_numbers:
                    self._note(system, segment._replace(source=source), output, verdict, faults)
        self._intact.add(verdicts)
        self._score(segment, names)

    def _check(
        self, sources: Sequence[tuple[str, Sequence[tuple[Span, str]]]], output: str
    ) -> tuple[str, Verdict]:
        """The source that the output is closest to, and the verdict."""
        checked = [(source, self._checker.check(source, output, terms)) for source, terms in sources]
        return min(checked, key=lambda pair: len(pair[1].problems))

    def _score(self, segment: Segment, names: Mapping[str, list[Span]]) -> None:
        reference = segment.reference or ""
        for output, metrics in zip(segment.outputs, self._metrics, strict=True):
            for metric in metrics.values():
                entities = names.get(output, ()), names.get(reference, ())
                metric.add(segment.line, ScoredLine(segment.source, output, reference, *entities))

    def _note(
        self, system: System, segment: Segment, output: str, verdict: Verdict, faults: Sequence[Fault]
    ) -> None:
        system.problems.update((fault.kind, fault.label) for fault in faults)
        places = [fault.output_span for fault in faults if fault.output_span]
        extra = [span.text(output) for span in verdict.extra_numbers if not any(map(span.overlaps, places))]
        system.extra_numbers += len(extra)
        note: dict[str, Any] = {"line": segment.line, "unit": segment.unit, "extra_numbers": extra}
        if faults:
            sides = (
                AnnotatedText(segment.source, verdict.source_spans),
                AnnotatedText(output, verdict.output_spans),
            )
            note |= describe(faults, *sides) | {"reference": segment.reference}
        system.notes.write(json.dumps({"problems": []} | note) + "\n")


def _translations(segment: Segment) -> Sequence[str]:
    return segment.outputs if segment.reference is None else [*segment.outputs, segment.reference]


def _name_faults(segment: Segment, output: str, names: Mapping[str, list[Span]]) -> Iterator[Fault]:
    source = AnnotatedText(segment.source, names.get(segment.source, []))
    reference = (
        None if segment.reference is None else AnnotatedText(segment.reference, names[segment.reference])
    )
    return name_faults(source, reference, output, same_script=script_of(output) == script_of(source.text))
