"""The languages of a bilingual file: those given, which it must not contradict, or else its own."""

from collections.abc import Iterable
from pathlib import Path

from namesake.errors import NamesakeError
from namesake.formats.units import DeclaredLanguages
from namesake.text.languages import same_language


def languages_of(
    path: Path,
    declarations: Iterable[DeclaredLanguages],
    given: tuple[str, str] | None,
    usual_source: str = "",
) -> tuple[str, str]:
    sides = list(given or ("", ""))
    for line, *codes in declarations:
        for index, (side, code) in enumerate(zip(("source", "target"), codes, strict=True)):
            if code and sides[index] and not same_language(code, sides[index]):
                mend = (
                    "Mend --languages, or leave it out." if given else "Give each language a file of its own."
                )
                raise NamesakeError(
                    f"{path}, line {line}: the {side} language is {code}, not {sides[index]}. {mend}"
                )
            sides[index] = sides[index] or code or ""
    source, target = sides[0] or usual_source, sides[1]
    if not (source and target):
        raise NamesakeError(f"{path} does not name both its languages. Give them, as in --languages en-de.")
    return source, target
