"""Which of a file's two texts is the source: by declared languages, or by headings."""

import re
from collections.abc import Sequence

from namesake.config.corpus import Languages
from namesake.errors import NamesakeError
from namesake.text.languages import (
    base_language,
    closest_pair,
    is_language_code,
    language_named,
    same_language,
)

_ROLES = {"source": 0, "src": 0, "target": 1, "tgt": 1, "trg": 1}
_FILLER_WORDS = {*_ROLES, "text", "sentence", "segment", "translation", "language"}


def is_forward(original: str | None, translated: str | None, languages: Languages) -> bool | None:
    """Whether a file translates in the experiment's direction or against it; None for other languages."""
    if original and translated:
        codes = closest_pair(languages.source, languages.target, [original, translated])
        return codes[0] == original if codes else None
    for forward, sides in ((True, languages.both()), (False, languages.both()[::-1])):
        if all(
            not code or same_language(code, side)
            for code, side in zip((original, translated), sides, strict=True)
        ):
            return forward
    return None


def other_languages(name: object, found: Sequence[str], languages: Languages) -> NamesakeError:
    return NamesakeError(
        f"{name} holds no {languages.source}-{languages.target} pairs; its languages are {', '.join(found)}. "
        "Mend `languages`, or the codes in the file."
    )


def headed_sides(headings: Sequence[str], languages: Languages, where: str) -> tuple[int, int] | None:
    """The places of the two languages among the headings, or else those of `source` and `target`."""
    codes = [_language(heading, languages) for heading in headings]
    if pair := closest_pair(languages.source, languages.target, [code for code in codes if code]):
        for wanted, code in zip(languages.both(), pair, strict=True):
            is_exact = code in (wanted.lower().replace("_", "-"), base_language(wanted))
            rivals = [
                heading
                for heading, other in zip(headings, codes, strict=True)
                if other == code
                or (other and not is_exact and other not in pair and same_language(wanted, other))
            ]
            if len(rivals) > 1:
                raise NamesakeError(
                    f"{where}: `{rivals[0]}` and `{rivals[1]}` are both {wanted}. Set `columns`."
                )
        return codes.index(pair[0]), codes.index(pair[1])
    roles = [_ROLES.get("".join(set(_words(heading)) - {"text", "sentence"})) for heading in headings]
    return (roles.index(0), roles.index(1)) if roles.count(0) == roles.count(1) == 1 else None


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", heading.casefold())


def _language(heading: str, languages: Languages) -> str | None:
    """The code for `de_DE`, `Deutsch`, `German (Austria)` or `Source text (de)`."""
    words = [word for word in _words(heading) if word not in _FILLER_WORDS]
    code = "-".join(words)
    # `de_id` is a column of ids, and no German of Indonesia.
    if is_language_code(code) and words[-1] != "id":
        return code
    if code in (language.lower().replace("_", "-") for language in languages.both()):
        return code
    return language_named(" ".join(words), languages.both()) or language_named(heading, languages.both())
