"""Addresses and paths that a translator changes on purpose: a page in the target language, or an example."""

import re

import regex
from rapidfuzz.distance import Levenshtein

from namesake.text.languages import base_language

_ADDRESS = re.compile(r"[/@]|\w\.[a-z]{2}")
# The names that RFC 2606 keeps for examples, and their like.
_EXAMPLE_HOST = (
    r"(?i)(?<![a-z0-9-])(?:example|beispiel|exemple|(?:my|your)?-?(?:domain|company|site))\.[a-z]+"
)
_EXAMPLE_IN_OTHER_LANGUAGES = frozenset(
    "beispiel exemple ejemplo esempio exemplo exempel eksempel voorbeeld przyklad przykład priklad "  # noqa: SIM905
    "příklad esimerkki ornek örnek pelda példa contoh пример приклад primer primjer exemplu "
    "adibidea pavyzdys piemers naide näide ekzemplo".split()
)
_ANYBODY = r"""(?ix) (?: (?:your|my|first|last|sur|user|vor|nach|benutzer)? [._-]? name | you | me | user
  | someone | e?-?mail | example | (?:john|jane|joe) [._]? (?:doe|smith)? | [._-] ){1,4}"""
_ANY_PATH = r"""(?ix) \bpath/to\b | \bpfad/zu | / (?:user|profile|your) -? name \b
  | ^(?!http|file)\w+://[a-z@]+(?:/|$) | [/@] (?:host|hostname|server) (?:/|$)
  | ^(?: file(?:name)?\d* | my[_-]\w+ | example | untitled | unnamed ) \.\w+$"""
EXAMPLE_CUE = r"(?i)\b(?:such as|for example|for instance|examples?|e\.?\s?g|z\.\s?B|zum Beispiel)\b"
_CUE = rf"{EXAMPLE_CUE}\W{{1,4}}$|\blike\W{{1,4}}$"
_EXAMPLES = re.compile(r"(?i)\bexamples?:[ ]*\n")
_HOST = re.compile(r"(?:^|(?<=//)|(?<=@))(?:[\w-]{1,63}\.){1,8}[a-z]{2,20}(?![\w@.])")
_FILE = re.compile(r"[\w-]+(?:\.\w+)+")
_ANY_SITE = re.compile(r"(?i)(?:https?://)?(?:www\.)?(?:my|your)?-?(?:domain|company|site)\.[a-z]+/?")
_TEMPLATE = re.compile(
    r"""(?ix) :// (?:\w+@)? (?: host(?:name)? | server(?:name)? | location | address | ip | domain | machine )
        (?![\w.-])
    | :// user(?:name)? : pass | ^file:///?path/ | (?: ^ | // | \. ) foo(?:bar)? \."""
)
# GNU asks translators to add their own address to the line that says where to report bugs.
_BUG_REPORTS = re.compile(r"(?i)\breport\b.{0,40}\bbugs\b|\bbug reports?\b|\bhome page: <")
_OFFICE_FILES = {"doc": "word", "xls": "excel", "ppt": "powerpoint"}
# A change of fewer characters is a slip.
_LEAST_REWRITE = 3
_LONGEST_LEAD = 120


def is_localised(old: str, new: str, source_language: str, target_language: str) -> bool:
    """Whether `new` is `old` for the target language. Either may be a tag or a link with an address in it."""
    if not _ADDRESS.search(old):
        return False
    source, target = base_language(source_language), base_language(target_language)
    if f"{target}.wikipedia.org/" in new and f"{source}.wikipedia.org/" in old:
        return True
    if re.search(_language(target), new) and _without_language(old, source) == _without_language(new, target):
        return True
    return _is_made_up(old, new)


def is_new_example(before: str, old: str, new: str, target_language: str) -> bool:
    """Whether `old` is an example, by itself or by the words `before` it, and `new` is another."""
    if _FILE.fullmatch(old) and _EXAMPLES.search(before):
        return new.endswith(old[old.rindex(".") :])
    is_sample = _EXAMPLES.search(before)
    before = before[-30:]
    language = _language(base_language(target_language))
    gains_language = re.search(language, new) and not re.search(language, old)
    is_slip = new in old or (Levenshtein.distance(old, new) < _LEAST_REWRITE and not gains_language)
    is_anybody = old[0] == "@" and re.fullmatch(_ANYBODY, old[1:])
    return not is_slip and bool(
        is_anybody or is_sample or re.search(_ANY_PATH, old) or re.search(_CUE, before)
    )


def is_example(before: str, address: str) -> bool:
    """Whether the address is made up, by its own words or by the sentence that leads up to it."""
    sentence = re.split(r"(?<!\.g)(?<!eg)(?<!\.B)[.!?]\s", before[-_LONGEST_LEAD:])[-1]
    return bool(
        re.search(rf"{EXAMPLE_CUE}|\b(?:form|format of)\b", sentence) or re.search(_ANY_PATH, address)
    )


def has_misspelt_host(address: str, source: str, output: str, language: str) -> bool:
    """Whether the output has the address's host with one wrong character, which nobody means."""
    if not (host := _HOST.search(address)):
        return False
    for near in regex.finditer(rf"(?i)(?:{regex.escape(host[0])}){{s<=1}}", output):
        names = set(near[0].lower().split("."))
        is_local = base_language(language) in names or names & _EXAMPLE_IN_OTHER_LANGUAGES
        if not is_local and near[0].lower() not in source.lower() and " " not in near[0]:
            return True
    return False


def is_template(url: str) -> bool:
    """Whether words stand for the parts of the URL, as in `ftp://host/file`. Nobody can follow it."""
    return bool(_TEMPLATE.search(url))


def may_add_address(source: str) -> bool:
    return bool(_BUG_REPORTS.search(source))


def may_replace_address(source: str) -> bool:
    """Whether the address is the one for faults in the translation, which each language has its own of."""
    return may_add_address(source) and "translation" in source


def names_file_type(extension: str, line: str) -> bool:
    """As `JPEG` does for `jpg`, `Markdown` for `md` and `Excel` for `xlsx`."""
    if not (extension.isalpha() and 2 <= len(extension) <= 4):
        return False
    name = _OFFICE_FILES.get(extension[:3].lower()) or "[a-z]{0,4}".join(extension)
    return bool(re.search(rf"(?<![\w.])(?=[A-Z])(?i:{name})", line))


def _language(code: str) -> str:
    """The code as a folder, a subdomain, a parameter or a part of a file's name."""
    code = rf"{re.escape(code)}(?:[-_][a-z]{{2}}|[-_]han[st])?"
    parameter = rf"[?&](?:hl|lang|locale|language)={code}\b"
    return rf"(?i)(?<=//){code}\.|{parameter}|(?:[/_-]|^(?=\w+/)|\.(?=\w+\.)|(?<=\.png)\.){code}(?![\w-])"


def _without_language(text: str, code: str) -> str:
    return re.sub(_language(code), "", text).rstrip("/")


def _is_made_up(old: str, new: str) -> bool:
    """Anybody's mailbox may become another. Of a made-up URL, the host alone is translated."""
    host = re.search(_EXAMPLE_HOST, old)
    if not host:
        return False
    mailbox, at, _ = old.partition("@")
    if at and re.fullmatch(_ANYBODY, mailbox):
        return "@" in new
    if _ANY_SITE.fullmatch(old) and Levenshtein.distance(old, new) >= _LEAST_REWRITE:
        return True
    before, after = old[: host.start()], old[host.end() :]
    name = new[len(before) :].partition(".")[0].lower()
    return new.startswith(before) and new.endswith(after) and name in _EXAMPLE_IN_OTHER_LANGUAGES
