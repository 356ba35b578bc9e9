"""What `msgfmt` asks of each plural form of a PO entry, whichever text the form translates."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from namesake.check.problems import Problem
from namesake.check.syntax import catalog_errors
from namesake.check.verdict import Verdict
from namesake.find.dialects import GETTEXT
from namesake.formats.units import PluralForm, Unit
from namesake.text.spans import Span

# msgfmt lets a form leave arguments out if it is for fewer counts than this, up to 1,000.
_OFTEN = 5
_MISFITS = {
    "missing": "fewer forms than nplurals",
    "surplus": "more forms than nplurals",
    "no rule": "the header's Plural-Forms is not valid",
}


class CatalogForm(NamedTuple):
    unit: Unit
    form: PluralForm

    def is_due(self) -> bool:
        """Whether the form counts even if empty: the entry is in use, and shows it or breaks on it."""
        return bool(
            self.unit.target and (self.form.counts or self.form.misfit or self._errors(self.unit.dialects))
        )

    def judged(self, source: str, verdict: Verdict, dialects: Sequence[str]) -> tuple[str, Verdict]:
        """The source to show and the verdict, given those for the text that the form is closest to."""
        if self.form.misfit:
            problem = Problem("branch", "PLURAL", _MISFITS[self.form.misfit], Span(0, 0, "PLURAL"))
            return source, replace(
                verdict, problems=[problem, *(verdict.problems if self.form.target else [])]
            )
        if verdict.intact and (found := self._errors(dialects)):
            return found[0], Verdict(found[1], [], [], [], verdict.output_spans)
        return source, verdict

    def _errors(self, dialects: Sequence[str]) -> tuple[str, list[Problem]] | None:
        unit, counts = self.unit, self.form.counts
        # A count past 100 comes again in every hundred.
        is_rare = len(unit.forms) > 1 and len(counts) < _OFTEN and max(counts, default=0) < 100
        for source, names in ((unit.plural_source or "", dialects), (unit.source, [GETTEXT])):
            if errors := catalog_errors(source, self.form.target, names, is_rare):
                return source, errors
        return None
