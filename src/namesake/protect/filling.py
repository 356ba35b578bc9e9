"""Fill what a localisation file lacks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from namesake.check.syntax import catalog_errors
from namesake.errors import NamesakeError
from namesake.find.dialects import named
from namesake.formats.collector import collecting_rarely
from namesake.formats.locale_paths import language_in_path
from namesake.formats.registry import FORMATS, Format, document_format
from namesake.formats.units import (
    DeclaredLanguages,
    FillableDocument,
    Gap,
    LanguagePair,
    Rejected,
    Unit,
    place,
)
from namesake.progress import log
from namesake.text.files import chunked
from namesake.text.languages import same_language

BATCH_LINES = 2000
_LIKELY_DIALECTS = ("c", "python", "python-brace")

Dialects = tuple[str, ...]
# From whole texts of these formats to their translations, with None for one that failed.
Translate = Callable[[list[str], Dialects], list[str | None]]


class Result(NamedTuple):
    content: bytes
    filled_keys: list[str]
    failed: list[str]

    @property
    def filled(self) -> int:
        return len(self.filled_keys)


@collecting_rarely()
def translate_document(
    path: str | Path,
    translate: Translate,
    source_language: str,
    target_language: str,
    *,
    output: Path | None = None,
    any_language: bool = False,
    batch_scale: int = 1,
    remarks: Mapping[tuple[str, Dialects], str] = {},
    is_intact: Callable[[Unit], bool] = lambda unit: True,
) -> Result:
    """The file with its untranslated units filled. If `output` exists, it is that, with what it lacked.

    A text that the file translates elsewhere takes that translation, if it `is_intact`.
    In `remarks`, `translate` may leave why a text failed, or what to review in its translation.
    """
    format = document_format(path)
    if not (format and format.fillable):
        known = ", ".join(name for one in FORMATS.values() if one.fillable for name in one.names)
        raise NamesakeError(f"{path} cannot be filled. Give a file with a name such as {known}.")
    languages = source_language, target_language
    document, path = _opened(format, Path(path), output, None if any_language else languages)
    gaps = [_with_singular(gap) for gap in document.gaps(target_language)]
    reused = _known_translations(document.units(languages) if gaps else (), gaps, is_intact)
    translations = reused | _translate_texts(gaps, reused, translate, path, BATCH_LINES * batch_scale)
    filled = []
    failed = []
    for unit, texts, fill, _ in gaps:
        keys, where = [(text, unit.dialects) for text in texts], f"{place(path, unit.line)}: {unit.key}"
        try:
            if lacking := [key for key in keys if key not in translations]:
                raise Rejected(remarks.get(lacking[0], "the model gave no usable translation"))
            if any(catalog_errors(text, translations[text, names], names) for text, names in keys):
                raise Rejected("the translation changed its format directives")
            fill([translations[key] for key in keys])
        except Rejected as reason:
            failed.append(f"{where} is left untranslated: {reason}.")
        else:
            filled.append(unit.key)
            for remark in dict.fromkeys(remarks[key] for key in keys if key in remarks):
                log.warning(f"{where}: {remark}.")
    return Result(document.content(), filled, failed)


def _opened(
    format: Format, path: Path, output: Path | None, languages: LanguagePair | None
) -> tuple[FillableDocument, Path]:
    """The document to fill, and the file that its gaps' lines are in."""
    is_there = output and output.is_file() and output.stat().st_size and not output.samefile(path)
    paths = [path, output] if output and is_there else [path]
    if format.has_file_per_language:
        documents = {path: format.open(*paths)}
        if output:
            documents[path].look_beside(output)
    else:
        documents = {own: format.open(own) for own in paths}
    if languages:
        for own, document in documents.items():
            _check_languages(document.declared_languages(), own, *languages)
        if format.has_file_per_language:
            _check_languages([DeclaredLanguages(None, language_in_path(path), None)], path, *languages)
            named_target = language_in_path(output) if output else None
            _check_languages([DeclaredLanguages(None, None, named_target)], output, *languages)
    last, document = documents.popitem()
    for other in documents.values():
        document.merge(other)
    return document, last


def _known_translations(
    units: Iterable[Unit], gaps: Iterable[Gap], is_intact: Callable[[Unit], bool]
) -> dict[tuple[str, Dialects], str]:
    """For the gaps' texts, the file's commonest translation that does not await review."""
    wanted = {text for gap in gaps for text in gap.texts}
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for unit in units:
        is_sound = unit.state == "translated" and not unit.forms and unit.source_tags == unit.target_tags
        # A copy of the source may be no translation.
        if is_sound and unit.source in wanted and unit.target.strip() not in ("", unit.source):
            found[unit.source][unit.target] += 1
    known = {}
    for text, dialects in {(text, gap.unit.dialects) for gap in gaps for text in gap.texts if text in found}:
        usable = (
            target
            for target, _ in found[text].most_common()
            if is_intact(Unit(text, target, dialects=dialects)) and not catalog_errors(text, target, dialects)
        )
        if target := next(usable, None):
            known[text, dialects] = target
    return known


def _with_singular(gap: Gap) -> Gap:
    """The form for 1 translates the singular, if that can take the plural's arguments."""
    unit, texts = gap.unit, list(gap.texts)
    has_several = sum(form.misfit != "surplus" for form in unit.forms) > 1
    for index, form in enumerate(gap.forms):
        if has_several and 1 in form.counts:
            # Russian uses this form for 21 too, and French for 0, so it cannot do without the number.
            is_rare = len(form.counts) == 1
            dialects = unit.dialects if is_rare or named(unit.dialects).declared else _LIKELY_DIALECTS
            if not catalog_errors(texts[index], unit.source, dialects, is_rare):
                texts[index] = unit.source
    return gap._replace(texts=texts)


def _check_languages(
    declarations: Iterable[DeclaredLanguages], path: object, source: str, target: str
) -> None:
    for declared in declarations:
        for side, code, wanted in (("source", declared.source, source), ("target", declared.target, target)):
            if code and not same_language(code, wanted):
                raise NamesakeError(
                    f"{place(path, declared.line)}: the {side} language is {code}, but the model translates "
                    f"{source} to {target}. Use another model, or pass --any-language."
                )


def _translate_texts(
    gaps: Iterable[Gap],
    known: Container[tuple[str, Dialects]],
    translate: Translate,
    path: str | Path,
    batch_size: int,
) -> dict[tuple[str, Dialects], str]:
    """Each text is translated once. One that failed is left out."""
    translations: dict[tuple[str, Dialects], str] = {}
    done = 0
    waiting: defaultdict[Dialects, dict[str, None]] = defaultdict(dict)
    for unit, texts, *_ in gaps:
        waiting[unit.dialects] |= dict.fromkeys(
            text for text in texts if text.strip() and (text, unit.dialects) not in known
        )
        translations |= {(text, unit.dialects): text for text in texts if not text.strip()}
    for dialects, own in waiting.items():
        for batch in chunked(own, batch_size):
            for text, translation in zip(batch, translate(batch, dialects), strict=True):
                if translation and translation.strip():
                    translations[text, dialects] = translation
            if (done := done + len(batch)) >= BATCH_LINES:
                log.info(f"{path}: {done:,} texts translated")
    return translations
