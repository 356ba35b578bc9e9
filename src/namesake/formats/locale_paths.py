"""The language that a file's path names, in the layouts that projects use."""

import re
from pathlib import Path

from babel import localedata

from namesake.text.languages import is_language_code

_CODE = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|[0-9]{3}))?"
_ANDROID_FOLDER = re.compile(
    r"values-(?:mcc\d+-(?:mnc\d+-)?)?(?:b\+([\w+]+)|([a-z]{2,3}(?:-r[A-Z]{2})?))(?:-.*)?"
)
_LAST_IN_NAME = re.compile(rf"(?<=[._])({_CODE})$")
# Old codes that Java and Android still want. Elsewhere `in` is a word.
_JAVA_CODES = {"in": "id", "iw": "he", "ji": "yi"}


def language_in_path(path: str | Path) -> str | None:
    """`de` for `de.json`, `de/app.ftl`, `de.lproj/Main.strings`, `values-de/strings.xml` or `app_de.arb`."""
    file = Path(path).absolute()
    folder, stem = file.parent.name.removesuffix(".lproj"), file.stem
    if android := _ANDROID_FOLDER.fullmatch(folder):
        return known_language((android[1] or android[2]).replace("+", "-").replace("-r", "-"), is_java=True)
    last = _LAST_IN_NAME.search(stem)
    # A folder's language counts for more than the end of a name such as `sign_in` or `how_to`.
    in_name = known_language(last[1], file.suffix == ".properties") if last else None
    return known_language(stem) or known_language(folder) or in_name


def known_language(code: str, is_java: bool = False) -> str | None:
    """The code with hyphens, if it is that of a language."""
    language, *rest = re.split("[-_]", code)
    language = _JAVA_CODES.get(language, language) if is_java else language
    # Aliases are left out, as `src` is one.
    is_known = language.islower() and (language == "tl" or localedata.exists(language))
    return "-".join([language, *rest]) if is_known and is_language_code("-".join([language, *rest])) else None
