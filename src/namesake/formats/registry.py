"""The formats that `translate`, `audit` and corpora know, and the file names that imply each."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from namesake.formats.archives import InputFile, uncompressed_name
from namesake.formats.collector import collecting_rarely
from namesake.formats.units import LanguagePair, Unit

if TYPE_CHECKING:
    from namesake.config.corpus import Layout

BOTH_IN_ONE, ONE_EACH = ("file",), ("source", "target")
TABLE_OPTIONS = ("columns", "group", "quoted", "ragged")
OPENING_BYTES = 1 << 16


class Format(NamedTuple):
    """Code is named and not imported, so that a format's library loads only when it is needed."""

    reader: str  # Takes the files, the languages and the layout, and yields the units to train on.
    files: tuple[str, ...]  # The config keys that name its files.
    names: tuple[str, ...]  # The file names that imply it.
    options: tuple[str, ...] = ()  # The keys of `Layout` that it reads.
    document: str | None = None  # A `Document`, if it can be audited.
    fillable: bool = False  # Whether that is a `FillableDocument`.
    opening: bytes = b""  # If other files have such names too: a pattern that its first bytes hold.

    @property
    def has_file_per_language(self) -> bool:
        """If so, `open` takes the source's file and then the target's, which may be left out."""
        return self.files == ONE_EACH

    def read(self, files: list[InputFile], languages: LanguagePair, layout: "Layout") -> Iterator[Unit]:
        return resolve_name(f"{__package__}.{self.reader}")(*files, languages, layout)

    @collecting_rarely()
    def open(self, *paths: str | Path) -> Any:
        files = (InputFile(Path(path), is_limited=self.has_file_per_language) for path in paths)
        return resolve_name(f"{__package__}.{self.document}")(*files)

    def is_implied_by(self, name: str) -> bool:
        return any(fnmatchcase(name.lower(), pattern) for pattern in self.names)


def _per_language(document: str, *names: str, opening: bytes = b"") -> Format:
    return Format(f"{document}.read", ONE_EACH, names, document=document, fillable=True, opening=opening)


FORMATS = {
    "apple-strings": _per_language("apple_strings:StringsDocument", "*.strings"),
    "csv": Format("corpus_tables:read", BOTH_IN_ONE, ("*.csv",), TABLE_OPTIONS),
    "fluent": _per_language("fluent:FluentDocument", "*.ftl", opening=rb"(?m)^-?[A-Za-z][\w-]*+ *+="),
    "gettext": Format("catalogs:read_archive", BOTH_IN_ONE, ("*.whl",)),
    "iwslt-tags": Format("parallel:read_iwslt", ONE_EACH, ("train.tags.*",)),
    "jsonl": Format("jsonl:read", BOTH_IN_ONE, ("*.jsonl", "*.ndjson"), ("columns", "group")),
    "markdown": _per_language("markdown:MarkdownDocument", "*.md", "*.markdown"),
    "mo": Format("catalogs:read", BOTH_IN_ONE, ("*.mo", "*.gmo"), document="mo:MoDocument"),
    "po": Format("catalogs:read", BOTH_IN_ONE, ("*.po", "*.pot"), document="po:PoDocument", fillable=True),
    "properties": _per_language("properties:PropertiesDocument", "*.properties"),
    "sgml": Format("sgml:read", ONE_EACH, ("*.sgm", "*.sgml", "*.xml"), ("unescape",)),
    "tmx": Format("tmx:read", BOTH_IN_ONE, ("*.tmx",), document="tmx:TmxDocument"),
    "tsv": Format("corpus_tables:read", BOTH_IN_ONE, ("*.tsv", "*.tab", "*.txt"), TABLE_OPTIONS),
    "wmt-xml": Format("wmt_xml:read", BOTH_IN_ONE, ("*.xml",), ("translator",)),
    "android": _per_language(
        "android:AndroidDocument",
        "*.xml",
        "*strings*.xml",
        opening=rb"(?s)\A(?>.*?<resources[\s>]).*?<(?:string|plurals)[\s-]",
    ),
    "xcstrings": Format(
        "xcstrings:CatalogDocument.read",
        BOTH_IN_ONE,
        ("*.xcstrings",),
        document="xcstrings:CatalogDocument",
        fillable=True,
    ),
    "xlsx": Format("corpus_tables:read", BOTH_IN_ONE, ("*.xlsx", "*.xlsm"), ("columns", "group")),
    "xliff": Format(
        "xliff:read",
        BOTH_IN_ONE,
        ("*.xlf", "*.xliff", "*.xlf2", "*.xliff2", "*.mxliff", "*.??xliff", "*.sdlxliff"),
        document="xliff:XliffDocument",
        fillable=True,
    ),
    "json": _per_language(
        "json_messages:JsonDocument", "*.json", "*.jsonc", "*.arb", opening=rb'[{\[][^"]*+"[^"]*+"\s*+:'
    ),
    "parallel": Format("parallel:read", ONE_EACH, ("*",)),
}


def corpus_format(name: str, files: tuple[str, ...]) -> str | None:
    """The format that takes these config keys and has the longest pattern for this file, or the first such.

    The file may be compressed.
    """
    fitting = [
        (key, pattern)
        for key, one in FORMATS.items()
        for pattern in one.names
        if one.files == files and fnmatchcase(uncompressed_name(name).lower(), pattern)
    ]
    return max(fitting, key=lambda found: len(found[1]))[0] if fitting else None


def document_format(path: str | Path) -> Format | None:
    """The format of a localisation file; None for any other name."""
    name = Path(path).name
    return next((one for one in FORMATS.values() if one.document and one.is_implied_by(name)), None)


def localisation_format(path: Path) -> Format | None:
    """For a walk through folders: the format of a file whose first bytes also fit it.

    `package.json` and `README.md` fit. What makes them translations is a language in their path, which
    `locale_paths.language_in_path` reads.
    """
    if (format := document_format(path)) and format.opening:
        with path.open("rb") as stream:
            # Without its zero bytes, UTF-16 reads as ASCII.
            return (
                format if re.search(format.opening, stream.read(OPENING_BYTES).replace(b"\0", b"")) else None
            )
    return format


def is_fillable(path: str | Path) -> bool:
    return bool((format := document_format(path)) and format.fillable)
