"""printf and its relatives. Each is a grammar, and a table of the conversions that take the same type."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from namesake.find.dialects.directives import ANY_TYPE, Dialect, Directive, Key, Reading, flaw_at
from namesake.text.spans import Span

_POSITION = r"0*+[1-9][0-9]{0,5}+"
_NUMBER = rf"(?:(?P<number>{_POSITION})\$)?"
_STAR = rf"\*(?:{_POSITION}\$)?"
_GO_INDEX = rf"\[{_POSITION}\]"
_DIGITS = re.compile("[0-9]+")
# The flags for the locale's own digits and grouping are there for translators.
_LOCAL_FLAGS = str.maketrans("", "", "I',")


def _shape(flags: str, star: str = "(?!)", digits: str = "[0-9]*+") -> str:
    return rf"(?P<flags>(?:{flags})*+)(?P<width>{star}|[0-9]++)?(?P<precision>\.(?:{star}|{digits}))?"


@dataclass(frozen=True)
class Printf:
    """`grammar` is what follows the `%`. `types` has the conversions, with a space between two types.

    `mixing` says what an unnumbered directive takes beside numbered ones: it is refused, it has its own
    count, or it follows the last argument used. `rare` finds what is an extension, and `invalid` a flaw.
    """

    grammar: str
    types: str
    mixing: Literal["refused", "counted", "follows"] = "refused"
    allows_gaps: bool = True
    star: str = "d"  # The conversion whose type a `*` takes.
    rare: str = "(?!)"
    escapes: tuple[str, ...] = ("%%",)
    invalid: Callable[[re.Match[str]], bool] = lambda match: False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f"%(?:{self.grammar})?")

    @cached_property
    def _type_of(self) -> dict[str, str]:
        return {conversion: group for group in self.types.split() for conversion in group}

    def read(self, text: str) -> Reading:
        matches = list(self.pattern.finditer(text))
        alone = self._read_alone("\x00".join([match[0] for match in matches]))
        if alone.flaw:
            return self.read_matches(matches)
        places = zip(matches, alone.directives, strict=True)
        return Reading([Directive._make(match.span() + directive[2:]) for match, directive in places])

    @cached_property
    def _read_alone(self) -> Callable[[str], Reading]:
        """Of directives without the text between them. The same few come again and again."""
        return lru_cache(256)(lambda text: self.read_matches(self.pattern.finditer(text)))

    def read_matches(self, matches: Iterable[re.Match[str]]) -> Reading:
        directives: list[Directive] = []
        flaws: list[Span] = []
        arguments = _Arguments(follows=self.mixing == "follows")
        for match in matches:
            if match[0] in self.escapes:
                directives.append(Directive(*match.span()))
            elif directive := self._directive(match, arguments):
                directives.append(directive)
                if self.mixing == "refused" and len(arguments.ways) > 1:
                    flaws.append(directive.span)
            else:
                flaws.append(flaw_at(match.string, match.start()))
        if not self.allows_gaps:
            used = {key for directive in directives for key, _ in directive.uses if isinstance(key, int)}
            flaws += [d.span for d in directives for key, _ in d.uses if key in used and int(key) > len(used)]
        return Reading(directives, min(flaws, default=None))

    def _directive(self, match: re.Match[str], arguments: "_Arguments") -> Directive | None:
        part = match.groupdict("")
        conversion, size, precision = part["conversion"], part.get("size", ""), part.get("precision", "")
        kind = self._type_of.get(conversion[:1])
        if not kind or self.invalid(match) or (part.get("previous") and not arguments.last):
            return None
        shape = part.get("vector", ""), part.get("width", ""), precision
        uses = [(arguments.take(star), self._type_of[self.star]) for star in shape if "*" in star]
        extension = rare[0] if (rare := re.search(self.rare, match[0])) else ""
        name = part.get("name") or part.get("late_name") or part.get("braced") or part.get("plural")
        if kind == "%n" or (kind == "%" and not name):
            return Directive(*match.span(), uses, extension="" if conversion == "n" else match[0])
        if kind == "m":
            return Directive(*match.span(), [*uses, ("%m", kind)])
        number = part.get("number", "")
        if part.get("previous"):
            key: Key = arguments.last
        elif name and not part.get("plural"):
            key = arguments.named(name)
        else:
            key = arguments.take(number)
        is_float = "f" in kind
        if kind in ("<", "#"):
            kind = conversion.replace("PRIi", "PRId")
        elif self.types is _PYTHON_TYPES:
            kind = ANY_TYPE if kind == "sra" and precision == ".0" else kind
        elif not (is_float and size == "l"):
            kind = size + kind + shape[0][-1:]
        plain_precision = "." if "*" in precision else precision
        rendering = conversion if len(conversion) > 1 or is_float or conversion in "oxXb" else ""
        layout = part.get("flags", "").translate(_LOCAL_FLAGS) + ("*" if "*" in shape[1] else shape[1])
        return Directive(
            *match.span(),
            [*uses, (key, kind)],
            in_turn=isinstance(key, int) and not (number or part.get("previous") or "]*" in match[0]),
            rendering=rendering.lower() + (plain_precision if is_float else ""),
            layout=layout + plain_precision + ("" if conversion in "diu" else conversion),
            extension=extension,
        )


class _Arguments:
    """Hands out the arguments of one text, and notes in which ways they were asked for."""

    def __init__(self, follows: bool) -> None:
        self._follows, self._next = follows, 1
        self.last = 0
        self.ways: set[str] = set()

    def take(self, reference: str) -> int:
        """The argument whose number is in the reference, or else the next."""
        digits = _DIGITS.search(reference)
        self.last = int(digits[0][-7:]) if digits else self._next
        if self._follows or not digits:
            self._next = self.last + 1
        self.ways.add("number" if digits else "turn")
        return self.last

    def named(self, name: str) -> str:
        self.ways.add("name")
        return name


_JAVA_FLAGS = {
    "bBhHsS": "-#.",
    "cCtT%": "-",
    "d": "-+ 0,(",
    "oxX": "-#+ 0(",
    "eEfgG": "-#+ 0,(.",
    "aA": "-#+ 0.",
}


def _has_wrong_java_flag(match: re.Match[str]) -> bool:
    conversion = match["conversion"][0]
    if conversion == "n":
        return bool(match["flags"] or match["width"] or match["precision"])
    allowed = next(flags for group, flags in _JAVA_FLAGS.items() if conversion in group)
    return not set(match["flags"] + (match["precision"] or "")[:1]) <= set(allowed)


_LETTER = "(?P<conversion>[A-Za-z%])"
_PRI = r"<PRI[diouxX](?:(?:LEAST|FAST)?(?:8|16|32|64)|MAX|PTR)>"
_C_SHAPE = _NUMBER + _shape("[-+ #0'I]", _STAR)
_C_SIZE = r"(?P<size>hh|ll|[hlLqjzZt]|wf?(?:8|16|32|64))?"
_C_TYPES = "di bouxX aAeEfFgG c C s S p n m < %"
_PYTHON_TYPES = "diouxX eEfFgG c sra %"
_NAME = r"[^<>{}%]++"

C = Printf(
    rf"{_C_SHAPE}{_C_SIZE}(?P<conversion>(?<![a-zLZ]){_PRI}|[A-Za-z%])",
    _C_TYPES,
    rare="b$",
    allows_gaps=False,
)
OBJC = Printf(C.grammar.replace("[A-Za-z%]", "[A-Za-z%@]"), _C_TYPES + " @", rare="b$", allows_gaps=False)
APPLE = Printf(
    rf"{_NUMBER}(?:(?=#@\w++@)|{_shape('[-+ #0]', _STAR)}{_C_SIZE})"
    r"(?P<conversion>#@(?P<plural>\w++)@|[A-Za-z%@])",
    "diD ouxXOU aAeEfFgG c C s S p @ # %",
    "counted",
)
PYTHON = Printf(
    r"(?:\((?P<name>(?:[^()]|\([^()]*+\))*+)\))?" + _shape("[-+ #0]", r"\*") + f"[hlL]?{_LETTER}",
    _PYTHON_TYPES,
    rare="[aF]$",
)
JAVA = Printf(
    rf"(?:(?P<previous><)|{_NUMBER})"
    + _shape("[-#+ 0,(]", digits="[0-9]++")
    + "(?P<conversion>[tT][HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc]|[bBhHsScCdoxXeEfgGaAn%])",
    "bBhHsS cC doxX eEfgGaA tT %n",
    "counted",
    invalid=_has_wrong_java_flag,
)
JAVASCRIPT = Printf(_NUMBER + _shape("[-+ 0I]") + _LETTER, "bdoxX c f j s %")
PHP = Printf(
    _NUMBER + _shape("[-+ 0]|'.", digits="[0-9]++") + f"l?{_LETTER}",
    "bduoxX c efEFgGhH s %",
    "counted",
    rare=r"(?<!')\+|[EFgGhH]$",
)
PERL = Printf(
    rf"(?!0+[1-9][0-9]*\$){_NUMBER}(?P<flags>[-+ #0]*+)(?P<vector>(?:{_STAR})?v)?(?P<width>{_STAR}|[0-9]++)?"
    rf"(?P<precision>\.(?:{_STAR}|[0-9]*+))?(?P<size>ll|[hlLqV]|I(?:32|64)?)?(?P<conversion>[A-Za-z%_])",
    "di bouxX eEfFgG c n p s D OU _ %",
    "counted",
)
RUBY = Printf(
    rf"(?:[-+ #0]*+(?:(?P<number>{_POSITION})\$|<(?P<name>{_NAME})>))?"
    + _shape("[-+ #0]", _STAR)
    + rf"(?:<(?P<late_name>{_NAME})>)?(?P<conversion>[A-Za-z%]|\{{(?=(?P<braced>{_NAME})\}}))"
    + rf"(?(braced){_NAME}\}})",
    "bBdiouxX aAeEfgG c p s{ %",
    invalid=lambda match: sum(map(bool, match.group("number", "name", "late_name", "braced"))) > 1,
)
GO = Printf(
    _shape("[-+ #0]", rf"(?:{_GO_INDEX})?\*") + rf"(?:\[(?P<number>{_POSITION})\])?{_LETTER}",
    "b cU do eEfFgG O p q s t T v w xX %",
    "follows",
    star="O",
    rare=r"[pw]$|\.(?![0-9*\[])",
)
AWK = Printf(_NUMBER + _shape("[-+ #0]", _STAR) + _LETTER, "c di ouxX eEfgG s %")
TCL = Printf(
    _NUMBER + _shape("[-+ #0]", r"\*") + f"(?:(?P<size>h)|l)?{_LETTER}",
    "c di ouxX eEfgG s",
    invalid=lambda match: bool(match["number"]) and "*" in match[0],
)
LUA = Printf(_shape("(?!)") + _LETTER, "c diouxX aAeEfgG q s")
ELISP = Printf(_NUMBER + _shape("[-+ #0]", r"\*") + _LETTER, "c dioxX eEfgG s S %", "follows")
BOOST = Printf(
    rf"(?P<bar>\|)?(?:(?P<number>{_POSITION})(?:\$|(?=%)))?"
    + _shape("[-+ #0'_=hl]", _STAR)
    + r"[hlL]*+(?P<conversion>[A-Za-z%]|(?(bar)\||(?!)))(?(bar)(?:(?<=\|)|\|))",
    "cC diouxX eEfgG p s%|",
    invalid=lambda match: match["conversion"] == "%" and match[0] != f"%{match['number']}%",
)
GCC = Printf(
    rf"[<>'%]|{_NUMBER}(?P<flags>[q+#]*+)(?P<size>ll|[lw])?(?P<precision>\.(?:{_STAR}|[0-9]++)(?=s))?"
    r"(?P<conversion>[A-Za-z])",
    "c di oux s p m A C D E F H J K L O P Q T V",
    escapes=("%%", "%<", "%>", "%'"),
    invalid=lambda match: (
        len(set(match["flags"])) < len(match["flags"]) or (match["conversion"] == "m" and match[0] != "%m")
    ),
)

# For text of no declared format: what any of the above would take for a directive.
GUESSED = Printf(
    rf"(?:(?P<number>{_POSITION})\$|\((?P<name>[^()]++)\)|<(?!PRI)(?P<late_name>\w++)>|(?P<previous><)(?!PRI))?"
    + _shape("[-+#0',]|I(?=[diu])", _STAR)
    + r"(?P<size>(?:hh|ll|[hlLqjzt]|I(?:32|64))(?=[diouxXeEfFgGaAcsn]))?"
    + r"(?P<conversion><PRI\w++>|[tT][A-Za-z]|[A-Za-z@])",
    "di u o xX eE fF gG aA c C s S p r b B v w q t T U @ <",
    "counted",
)


def _escape(text: str) -> str:
    return text.replace("%", "%%")


def _spare_in_python(keys: Sequence[Key]) -> int:
    """Python raises an error for a positional argument that is left over."""
    return sum(isinstance(key, str) for key in keys)


def _read_android(text: str) -> Reading:
    """Android's build refuses a text with several unnumbered directives."""
    reading = JAVA.read(text)
    if sum(directive.in_turn for directive in reading.directives) < 2:
        return reading
    marked = [d._replace(extension="unnumbered") if d.in_turn else d for d in reading.directives]
    return reading._replace(directives=marked)


def _read_gcc(text: str) -> Reading:
    """`%<` opens a quotation, and `%>` must close it before the next."""
    reading = GCC.read(text)
    quotes = [d for d in reading.directives if text[d.start : d.end] in ("%<", "%>")]
    wrong = [d for turn, d in enumerate(quotes) if text[d.end - 1] != "<>"[turn % 2]]
    wrong += quotes[-1:] if len(quotes) % 2 else []
    return reading._replace(flaw=reading.flaw or wrong[0].span) if wrong else reading


_PLAIN = {"c": C, "objc": OBJC, "java-printf": JAVA, "javascript": JAVASCRIPT, "php": PHP, "perl": PERL}
_PLAIN |= {"awk": AWK, "tcl": TCL, "elisp": ELISP, "boost": BOOST}
DIALECTS = {name: Dialect("%", syntax.read, _escape) for name, syntax in _PLAIN.items()} | {
    "python": Dialect("%", PYTHON.read, _escape, spare=_spare_in_python),
    "ruby": Dialect("%", RUBY.read, _escape, spare=_spare_in_python),
    "go": Dialect("%", GO.read, _escape, spare=lambda keys: 0),
    "lua": Dialect("%", LUA.read, _escape, spare=lambda keys: 0),
    "gcc-internal": Dialect("%", _read_gcc, _escape, spare=lambda keys: len(keys) * ("%m" not in keys)),
    "apple": Dialect("%", APPLE.read, _escape, needs_arguments=True),
    "android": Dialect("%", _read_android, _escape, needs_arguments=True),
}
