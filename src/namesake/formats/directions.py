"""The languages that a file declares, against those that are wanted."""

from collections.abc import Iterable, Sequence

from namesake.errors import NamesakeError
from namesake.formats.units import DeclaredLanguages, LanguagePair, place
from namesake.text.languages import closest_pair, same_language


def is_forward(original: str | None, translated: str | None, languages: LanguagePair) -> bool | None:
    """Whether a file translates in the experiment's direction or against it; None for other languages."""
    if original and translated:
        codes = closest_pair(*languages, [original, translated])
        return codes[0] == original if codes else None
    for forward, sides in ((True, languages), (False, languages[::-1])):
        declared = zip((original, translated), sides, strict=True)
        if all(same_language(code, side) for code, side in declared if code):
            return forward
    return None


def other_languages(name: object, found: Sequence[str], languages: LanguagePair) -> NamesakeError:
    return NamesakeError(
        f"{name} holds no {languages[0]}-{languages[1]} pairs; its languages are {', '.join(found)}. "
        "Mend `languages`, or the codes in the file."
    )


def agreed_languages(
    path: object, declared: Iterable[DeclaredLanguages], given: LanguagePair | None, usual_source: str = ""
) -> LanguagePair:
    """Those given, which the file must not contradict, or else its own."""
    sides = list(given or ("", ""))
    mend = "Mend --languages, or leave it out." if given else "Give each language a file of its own."
    for line, *codes in declared:
        for index, (side, code) in enumerate(zip(("source", "target"), codes, strict=True)):
            if code and sides[index] and not same_language(code, sides[index]):
                raise NamesakeError(
                    f"{place(path, line)}: the {side} language is {code}, not {sides[index]}. {mend}"
                )
            sides[index] = sides[index] or code or ""
    source, target = sides[0] or usual_source, sides[1]
    if not (source and target):
        raise NamesakeError(f"{path} does not name both its languages. Give them, as in --languages en-de.")
    return source, target
