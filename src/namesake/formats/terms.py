"""What the readers of glossaries give, and the marks of a term that must not be used."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

# A whole status, as TBX's `deprecatedTerm-admn-sts`, or the start of a note, as `Obsolete: say "folder"`.
RETIRED = re.compile(
    r"(?:deprecated|superseded|obsolete|outdated|retired|rejected|forbidden|prohibited|banned"
    r"|not ?recommended|do not use|don['’]t use|veraltet|verboten|abgelehnt|gesperrt"
    r"|nicht (?:mehr )?verwenden|obsolète|déconseillé|interdit|obsolet[oa]?|prohibido)"
    r"(?: ?term)?(?:$|\s*[-–:;,.!(]| since | seit )",
    re.IGNORECASE,
)


@dataclass
class TermList:
    """`pairs` have a line, a term and its translation. `skipped` has the lines left out, by the reason."""

    origin: str
    names_target: bool = True  # Whether the file says which language its translations are in.
    pairs: list[tuple[int, str, str]] = field(default_factory=list)
    skipped: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
