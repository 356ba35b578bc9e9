"""What every dialect provides: the directives that it reads in a text, and how it escapes plain text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from namesake.find.messages import Part
from namesake.text.spans import Span

Key = int | str
# Goes with any other type of the same argument, as Java's `{0}` goes with `{0,number}`.
ANY_TYPE = "any"


class Directive(NamedTuple):
    """One that `uses` no argument is an escape, such as `%%`."""

    start: int
    end: int
    # Each argument's position or name, and its type. `%*d` uses two.
    uses: Sequence[tuple[Key, str]] = ()
    # Whether it takes the next argument, as `%s` does.
    in_turn: bool = False
    # What shapes the value that is shown, such as a number's base and precision.
    rendering: str = ""
    # What only lays it out, such as a width.
    layout: str = ""
    # A feature that some tools refuse, so that a translation may use it only if its source does.
    extension: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, "PLACEHOLDER")


class Reading(NamedTuple):
    """`flaw` is the first place that makes the text invalid. `parts` are those of a message syntax."""

    directives: list[Directive]
    flaw: Span | None = None
    parts: Sequence[Part] = ()


class Dialect(NamedTuple):
    # What a directive starts with. A guessed placeholder that starts so gives way.
    sign: str
    read: Callable[[str], Reading]
    # From plain text to how it is written between directives.
    escape: Callable[[str], str] = str
    # The reverse, for escapes that are no directives.
    unescape: Callable[[str], str] = str
    # How many of these arguments `msgfmt` lets a plural form for a few counts leave out.
    spare: Callable[[Sequence[Key]], int] = len
    # Whether the program formats only the texts that take arguments.
    needs_arguments: bool = False


def unit_of_style(style: str) -> str:
    """The part of a message argument's style that changes the value shown: `percent` multiplies it."""
    return " ".join(word for word in ("percent", "currency") if word in style)


def flaw_at(text: str, position: int) -> Span:
    """The character there, or the last one."""
    start = max(min(position, len(text) - 1), 0)
    return Span(start, min(start + 1, len(text)), "PLACEHOLDER")
