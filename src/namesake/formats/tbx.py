"""The terms of a TBX termbase: the 2008 and 2019 editions, in either style (DCA or DCT)."""

from pathlib import Path
from typing import NamedTuple

from lxml import etree

from namesake.errors import NamesakeError, OtherLanguages
from namesake.formats.archives import InputFile
from namesake.formats.terms import RETIRED, TermList
from namesake.formats.xml_files import XML_LANG, Element, local_name, parse_xml
from namesake.text.languages import closest_language, same_language

_STATUS_FIELDS = ("administrativeStatus", "normativeAuthorization", "usageStatus")


class Term(NamedTuple):
    line: int
    text: str
    status: str


def read_termbase(path: str | Path, source_language: str | None, target_language: str | None) -> TermList:
    """Each source term, with its line and the best target term of its concept.

    The source language defaults to the termbase's own. With no target language, terms map to themselves.
    """
    root = parse_xml(InputFile(Path(path), is_limited=False).content(), path)
    if local_name(root).lower() not in ("tbx", "martif"):
        raise NamesakeError(f"{path}, line {root.sourceline}: not TBX. Export the termbase as TBX or CSV.")
    concepts = [_terms_by_language(concept) for concept in root.iter("{*}conceptEntry", "{*}termEntry")]
    languages = list(dict.fromkeys(language for concept in concepts for language in concept))
    if not languages:
        return TermList("no language")
    source_language = source_language or closest_language(root.get(XML_LANG, ""), languages) or languages[0]
    source_codes = _codes_for(source_language, languages, path)
    target_codes = _codes_for(target_language, languages, path) if target_language else []
    found = TermList(f"its terms in {' and '.join([source_codes[0], *target_codes[:1]])}")
    for concept in concepts:
        terms = (term for code in target_codes for term in concept.get(code, ()))
        targets = [term for term in terms if not RETIRED.match(term.status)]
        preferred = [term for term in targets if term.status.startswith("preferred")]
        for term in (term for code in source_codes for term in concept.get(code, ())):
            if targets or not target_language:
                found.pairs.append((term.line, term.text, (preferred or targets or [term])[0].text))
            else:
                found.skipped["with no translation that may be used"].append(term.line)
    return found


def _codes_for(wanted: str, languages: list[str], path: str | Path) -> list[str]:
    """The termbase's codes for a language, the closest first."""
    closest = closest_language(wanted, languages)
    if closest is None:
        raise OtherLanguages(
            f"{path} has no terms in {wanted}, only in {', '.join(languages)}. Export it with that language."
        )
    return [closest, *(code for code in languages if code != closest and same_language(wanted, code))]


def _terms_by_language(concept: Element) -> dict[str, list[Term]]:
    terms: dict[str, list[Term]] = {}
    for section in concept.iterchildren("{*}langSec", "{*}langSet"):
        for term in section.iter("{*}term"):
            # Line breaks here are the layout of the XML, and no part of the term.
            if text := " ".join(filter(None, map(str.strip, "".join(term.itertext()).splitlines()))):
                language = section.get(XML_LANG) or section.get("lang", "")
                terms.setdefault(language, []).append(Term(term.sourceline, text, _status(term)))
    return terms


def _status(term: Element) -> str:
    for field in term.getparent().iter(etree.Element):
        if field.get("type", local_name(field)) in _STATUS_FIELDS:
            return (field.text or "").strip().lower()
    return ""
