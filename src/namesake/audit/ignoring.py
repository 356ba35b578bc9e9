"""The problems that a project has chosen not to hear of."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from namesake.audit.inputs import AuditedLine, entry_name
from namesake.audit.walk import Exclusions
from namesake.check.diagnosis import KINDS, Fault
from namesake.errors import NamesakeError


class Rule(NamedTuple):
    """A problem must fit all that it names. `entry` is a key or a source text, with `*` for any text."""

    kind: str | None = None
    label: str | None = None
    entry: str | None = None
    files: Exclusions | None = None

    def covers(self, path: Path, row: AuditedLine, fault: Fault) -> bool:
        return (
            self.kind in (None, fault.kind)
            and self.label in (None, fault.label)
            and self._covers_entry(row)
            and (not self.files or bool(self.files.verdict(path)))
        )

    def _covers_entry(self, row: AuditedLine) -> bool:
        if self.entry is None:
            return True
        # Brackets and question marks are common in messages, so they are no wildcards.
        pattern = self.entry.replace("[", "[[]").replace("?", "[?]")
        names = (entry_name(row.unit or ""), row.source, *row.other_sources)
        return any(fnmatchcase(name, pattern) for name in names if name)


def parse_rule(text: str, custom_labels: set[str]) -> Rule:
    """From a kind, a label, or both as the audit prints them: `lost`, `NUMBER` or `lost NUMBER`."""
    words = text.split()
    kind = words.pop(0) if words and words[0] in KINDS else None
    label = words.pop(0) if words and (words[0].isupper() or words[0] in custom_labels) else None
    if words or not (kind or label):
        raise NamesakeError(
            f"Cannot ignore '{text}'. Give a kind, a label in capitals, or both, as in 'lost NUMBER'. "
            f"The kinds are {', '.join(KINDS)}. For a key or a source text, give --ignore-entry."
        )
    return Rule(kind, label)
