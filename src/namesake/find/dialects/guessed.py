"""The directives among a line's spans, where no format is declared."""

import re
from collections.abc import Iterator, Sequence

from namesake.find.dialects.directives import Directive, Key, unit_of_style
from namesake.find.dialects.printf import GUESSED
from namesake.find.templates import takes_next_argument
from namesake.text.spans import Span

_PRINTF = re.compile(f"%%|%{GUESSED.grammar}")
_GO_INDEXED = re.compile(r"%[^\[\s]*+\[(?P<number>[0-9]{1,2})\](?P<conversion>[A-Za-z])")
_NUMBERED = re.compile(r"%[0-9]++\$")
_URL_ESCAPE = re.compile(r"%(?![0-9]++\$|0[1-9]d)[0-9A-Fa-f]{2}")
_FIELD = re.compile(r"\{([\w.$\[\]-]*+)((?:[!:]|, ?\w++)(?:[^{}]|\{\w*+\})*+)?\}")
_POSITIONAL_FIELD = re.compile(r"(?<!\{)\{([0-9]*+)(:[^{}]*+)?\}")
# The shell reads `$HOME` and `${HOME}` alike.
_ENVIRONMENT = re.compile(r"\$(?:([A-Z][A-Z0-9_]++)|\{([A-Z][A-Z0-9_]++)\})")
_VARIABLE = re.compile(r"\{\{ ?[\w.]++ ?\}\}|[$%#]\{[\w.]++\}|\{ \$[\w-]++ \}|%L?[0-9]{1,2}")


def printf_directives(line: str, spans: Sequence[Span]) -> list[Directive]:
    """Those that are spans, and those inside tags and addresses that bear on the order of arguments."""
    return GUESSED.read_matches(_printf_matches(line, spans)).directives if "%" in line else []


def _printf_matches(line: str, spans: Sequence[Span]) -> Iterator[re.Match[str]]:
    for span in spans:
        if "%" not in (text := span.text(line)):
            continue
        place = line, span.start, span.end
        if whole := _PRINTF.fullmatch(*place) or _GO_INDEXED.fullmatch(*place):
            yield whole
        elif takes_next_argument(text) or _NUMBERED.search(text):
            for match in _PRINTF.finditer(*place):
                if not (match[0] == "%%" or match["name"] or _URL_ESCAPE.match(line, match.start())):
                    yield match


def field_directives(line: str, spans: Sequence[Span]) -> list[Directive]:
    """The same for `{}`, `{0}` and `{name}`, and for variables that may be used any number of times."""
    directives = []
    turn = 0
    for span in spans:
        place = line, span.start, span.end
        if variable := _ENVIRONMENT.fullmatch(*place):
            directives.append(Directive(span.start, span.end, [(f"${variable[1] or variable[2]}", "")]))
            continue
        if _VARIABLE.fullmatch(*place):
            # `{ $n }` is also written `{$n}`, and the sign of `#{n}` may be text.
            name = span.text(line).replace(" ", "")
            name = name.strip("#{}") if name.startswith(("#{", "{$")) else name
            directives.append(Directive(span.start, span.end, [(name, "")]))
            continue
        whole = _FIELD.fullmatch(*place)
        for match in [whole] if whole else _POSITIONAL_FIELD.finditer(*place):
            name, spec = match[1], match[2] or ""
            # An inflected form of the same argument, as in `{month.forms[G]}`.
            form = ""
            if name.endswith("]") and "." in name:
                name, _, form = name.partition(".")
            key: Key = turn if not name else int(name) if re.fullmatch("[0-9]{1,6}", name) else name
            turn += not name
            # A translator may restyle a date or a number, as in `{0,date,dd.MM.}` and `{day:%d.%m.}`.
            kind = "" if spec.startswith((",", ":%")) else spec
            directives.append(
                Directive(
                    *match.span(), [(key, kind)], not name, unit_of_style(spec), form + spec.replace(" ", "")
                )
            )
    return directives
