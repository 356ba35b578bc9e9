"""Xcode's string catalogs: every language in one JSON file."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, Self

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.entries import Entry, FileText, edited
from namesake.formats.json_syntax import Tree, additions, member, parse_json, plain
from namesake.formats.keyed import training_pairs
from namesake.formats.slots import form_counts, source_category
from namesake.formats.units import DeclaredLanguages, Gap, LanguagePair, PluralForm, State, Unit
from namesake.text.languages import base_language, same_language, usual_script

# A substitution's own argument, and a directive that stands for it while it is translated or checked.
_ARGUMENT, _AS_DIRECTIVE = "%arg", "%#@arg@"
_STATES: dict[str, State] = {"new": "untranslated", "needs_review": "unreviewed"}


class _Leaf(NamedTuple):
    """One `stringUnit`. `copied` is what its substitution has beside it, each with its path."""

    path: tuple[str, ...]
    unit: Unit
    copied: tuple[tuple[tuple[str, ...], Any], ...] = ()


class CatalogDocument:
    def __init__(self, file: InputFile) -> None:
        self.file, self.text = file, FileText(file)
        self._read()

    @classmethod
    def read(cls, file: InputFile, languages: LanguagePair, layout: object) -> Iterator[Unit]:
        catalog = cls(file)
        is_forward = not same_language(languages[1], catalog.source_language)
        units = catalog.units(catalog.languages(languages if is_forward else languages[::-1]))
        return (pair.directed(is_forward) for pair in training_pairs(units))

    def declared_languages(self) -> list[DeclaredLanguages]:
        return [DeclaredLanguages(None, self.source_language, None)]

    def language_pairs(self) -> list[LanguagePair]:
        return [(self.source_language, code) for code in sorted(self._codes - {self.source_language})]

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        if given and not same_language(given[0], self.source_language):
            raise NamesakeError(
                f"{self.file}: the source language is {self.source_language}, not {given[0]}."
            )
        if not given and len(pairs := self.language_pairs()) != 1:
            codes = ", ".join(code for _, code in pairs) or "no other language"
            raise NamesakeError(f"{self.file} has {codes}. Choose two languages, as in --languages en-de.")
        return given or pairs[0]

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        code = self._code(languages[1])
        return (leaf.unit for entry in self._strings.values() for leaf in self._leaves(entry, code))

    def merge(self, other: Self) -> None:
        """Take the keys and the languages that only the other file has."""
        for name, entry in other._strings.items():
            own = plain(member(self._strings.get(name), "localizations"), self.text) or {}
            new = plain(entry, other.text)
            if name not in self._strings:
                self._added[name] = new
            elif lacking := {code: one for code, one in _localizations(new).items() if code not in own}:
                self._added[name] = {"localizations": lacking}
        self.text = self.text.changed(self._edited())
        self._read()

    def gaps(self, target_language: str) -> Iterator[Gap]:
        code = self._code(target_language)
        for entry in self._strings.values():
            if missing := [leaf for leaf in self._leaves(entry, code) if leaf.unit.state == "untranslated"]:
                unit = missing[0].unit._replace(key=_key(entry.name), line=self.text.line(entry.start))
                yield Gap(
                    unit, [leaf.unit.source for leaf in missing], partial(self._fill, entry, code, missing)
                )

    def content(self) -> bytes:
        return self.text.encoded(self._edited())

    def _read(self) -> None:
        root = parse_json(self.text)
        language, self._group = member(root, "sourceLanguage"), member(root, "strings")
        if not (language and language.text and self._group and self._group.children is not None):
            raise self.text.mistake(0, "not a string catalog, as it lacks `sourceLanguage` or `strings`.")
        self.source_language = language.text
        self._strings = {entry.name: entry for entry in self._group.children}
        groups = (member(entry, "localizations") for entry in self._group.children)
        self._codes = {one.name for group in groups if group for one in group.children or ()}
        self._added: Tree = {}

    def _edited(self) -> str:
        assert self._group
        return edited(self.text.text, additions(self._group, self._added, self.text))

    def _code(self, language: str) -> str:
        """As the file spells it: `pt` is `pt-BR` if that is its only Portuguese."""
        code = language.replace("_", "-")
        if code in self._codes or "-" in code:
            return code
        fitting = [
            c for c in self._codes if base_language(c) == code and usual_script(c) == usual_script(code)
        ]
        return fitting[0] if len(fitting) == 1 else "zh-Hans" if code == "zh" else code

    def _leaves(self, entry: Entry, code: str) -> Iterator[_Leaf]:
        switch, state = member(entry, "shouldTranslate"), member(entry, "extractionState")
        if plain(switch, self.text) is False or (state and state.text == "stale"):
            return
        # Without a text in the source language, the key is the text.
        source = plain(member(entry, "localizations", self.source_language), self.text)
        source = source if isinstance(source, dict) and source else {"stringUnit": {"value": entry.name}}
        unit = Unit("", key=_key(entry.name), dialects=("apple",))
        try:
            yield from self._walk(source, member(entry, "localizations", code), code, _Leaf((), unit))
        except (KeyError, TypeError, AttributeError, IndexError):
            raise self.text.mistake(
                entry.start, "not an entry as Xcode writes it. Mend or remove it."
            ) from None

    def _walk(self, source: Tree, target: Entry | None, code: str, at: _Leaf) -> Iterator[_Leaf]:
        """A translation may vary where its source does not, or the reverse. Then it has all that it needs."""
        own = {kind.name: kind for kind in _children(member(target, "variations"))}
        names = {one.name for one in _children(member(target, "substitutions"))}
        if member(target, "stringUnit", "value") and names != set(source.get("substitutions", {})):
            return
        for name, substitution in source.get("substitutions", {}).items():
            path = (*at.path, "substitutions", name)
            copied = tuple(
                ((*path, key), value) for key, value in substitution.items() if key != "variations"
            )
            inner = _Leaf(path, at.unit._replace(key=f"{at.unit.key}, {name}"), copied)
            yield from self._walk(substitution, member(target, "substitutions", name), code, inner)
        variations = source.get("variations", {})
        is_plain = member(target, "stringUnit") or ("stringUnit" in source and not own)
        if is_plain and (text := _text(source)).strip():
            yield self._leaf(text, member(target, "stringUnit"), at)
        for kind in own or ([] if member(target, "stringUnit") else variations):
            forms = variations.get(kind) or {"other": source}
            texts = {name: _text(form) for name, form in forms.items()}
            present = {one.name for one in _children(own.get(kind))}
            counts = form_counts(texts, present, code) if kind == "plural" else {}
            for name in counts or sorted(present | set(variations.get(kind, ()))):
                if kind not in variations and name not in present:
                    continue
                chosen = source_category(texts, name, counts.get(name, frozenset([1])))
                unit = at.unit._replace(key=f"{at.unit.key}, {name}")
                if counts:
                    form = PluralForm("", counts[name], category=name)
                    unit = unit._replace(
                        plural_source=_text(forms.get("other", forms[chosen])), forms=(form,)
                    )
                inner = at._replace(path=(*at.path, "variations", kind, name), unit=unit)
                plain_form = {key: value for key, value in forms[chosen].items() if key != "substitutions"}
                yield from self._walk(plain_form, member(own.get(kind), name), code, inner)

    def _leaf(self, source: str, target: Entry | None, at: _Leaf) -> _Leaf:
        value, mark = member(target, "value"), member(target, "state")
        text = ((value and value.text) or "").replace(_ARGUMENT, _AS_DIRECTIVE)
        state = _STATES.get((mark and mark.text) or "", "translated") if text else "untranslated"
        if state == "untranslated" and text not in ("", source):
            state = "unreviewed"
        line, text = self.text.line(value.start) if value else None, "" if state == "untranslated" else text
        forms = tuple(form._replace(target=text, line=line) for form in at.unit.forms)
        return at._replace(
            unit=at.unit._replace(source=source, target=text, state=state, line=line, forms=forms)
        )

    def _fill(self, entry: Entry, code: str, leaves: list[_Leaf], translations: list[str]) -> None:
        for leaf, text in zip(leaves, translations, strict=True):
            unit = {"state": "needs_review", "value": text.replace(_AS_DIRECTIVE, _ARGUMENT)}
            lacking = [pair for pair in leaf.copied if not member(entry, "localizations", code, *pair[0])]
            for (*path, last), value in (*lacking, ((*leaf.path, "stringUnit"), unit)):
                tree = self._added
                for name in (entry.name, "localizations", code, *path):
                    tree = tree.setdefault(name, {})
                tree[last] = value


def _text(localization: Tree) -> str:
    """Of one that varies, the text for `other`."""
    if "stringUnit" in localization:
        return localization["stringUnit"]["value"].replace(_ARGUMENT, _AS_DIRECTIVE)
    forms: Tree = next(iter(localization.get("variations", {}).values()), {})
    return _text(forms.get("other") or list(forms.values())[-1]) if forms else ""


def _localizations(entry: Any) -> Tree:
    found = entry.get("localizations") if isinstance(entry, dict) else None
    return found if isinstance(found, dict) else {}


def _children(group: Entry | None) -> list[Entry]:
    return (group.children if group else None) or []


def _key(name: str) -> str:
    return f"key {json.dumps(name, ensure_ascii=False)}"
