"""Language codes and names as people write them: `de`, `de-DE`, `de_DE.UTF-8`, `deu`, `German`."""

import re
from collections.abc import Collection, Iterable
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from namesake.errors import NamesakeError

_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?", re.IGNORECASE)


def base_language(code: str) -> str:
    """`de` for `de-DE`, `DE_at` and `deu`."""
    language = _subtags(code)[0]
    language = get_global("language_aliases").get(language, language).partition("_")[0]
    # Norwegian with no more said is Bokmål.
    return "nb" if language == "no" else language


def same_language(a: str, b: str) -> bool:
    """Regions do not matter, but scripts do where both codes tell theirs: `zh-CN` is not `zh-TW`."""
    scripts = {_script(a), _script(b)} - {None}
    return base_language(a) == base_language(b) and len(scripts) <= 1


def closest_language(wanted: str, codes: Iterable[str]) -> str | None:
    """Among the codes for the wanted language: the very same, else the bare language, else the first."""
    fitting = [code for code in codes if same_language(wanted, code)]
    return min(
        fitting, key=lambda code: (_subtags(code) != _subtags(wanted), len(_subtags(code)) > 1), default=None
    )


def closest_pair(source: str, target: str, codes: Collection[str]) -> tuple[str, str] | None:
    """Two different codes, one for each language."""
    first, second = closest_language(source, codes), closest_language(target, codes)
    return (first, second) if first and second and first != second else None


def usual_script(code: str) -> str | None:
    """The script that a code names or implies, such as `Hans` for `zh` and `Hant` for `zh-TW`."""
    return _script(code) or _script(f"{base_language(code)}_ZZ")


def is_language_code(text: str) -> bool:
    """Whether the text is the code of a language that has locale data."""
    return bool(_CODE.fullmatch(text)) and localedata.exists(base_language(text))


def parse_languages(text: str) -> tuple[str, str]:
    """From `de-en`, `de:en`, `en-pt-BR` or `zh_Hans-en`."""
    cuts = [(text[: mark.start()], text[mark.end() :]) for mark in re.finditer("[-:,]", text)]
    pairs = [pair for pair in cuts if all(map(is_language_code, pair))]
    # In `de-CH-fr`, the capitals make `CH` a region and not a language.
    pairs = [pair for pair in pairs if pair[1][:2].islower()] or pairs
    if len(pairs) != 1:
        raise NamesakeError(
            f"Cannot read the languages '{text}'. Give two language codes, as in de-en or en-pt_BR."
        )
    return pairs[0]


def language_named(name: str, written_in: Iterable[str] = ()) -> str | None:
    """The code for a name such as `German (Austria)`, in English or in one of the given languages."""
    key = name.partition("(")[0].strip().casefold()
    for language in ("en", *written_in):
        if code := _codes_by_name(base_language(language)).get(key):
            return code
    return None


@cache
def _codes_by_name(language: str) -> dict[str, str]:
    if not localedata.exists(language):
        return {}
    # The names of rarer languages are often plain words: Fang, Bench, Mono.
    names = Locale(language).languages.items()
    return {name.casefold(): code for code, name in names if len(_subtags(code)[0]) == 2}


def _subtags(code: str) -> list[str]:
    return re.split(r"[-_@]", re.sub(r"\.[^@]*", "", code.strip().lower()))


def _script(code: str) -> str | None:
    rest = _subtags(code)[1:]
    if not rest:
        return None
    if "latin" in rest:
        return "Latn"
    if len(rest[0]) == 4 and rest[0].isalpha() and "@" not in code:
        return rest[0].title()
    likely, language = get_global("likely_subtags"), base_language(code)
    full = likely.get(f"{language}_{rest[0].upper()}") or likely.get(language)
    return full.split("_")[1] if full else None
