"""Paths and file names. A slash alone makes none: `and/or` and `km/h` are prose."""

import re

from namesake.find.family import SPACED, Context, compiled, cover, matches
from namesake.find.labels import PATH
from namesake.find.patterns import blank
from namesake.text.spans import Span

_DOT_HINT = re.compile(r"\.(?:[a-z7][a-z0-9]|[ch]\b|[A-Z]{3})")
_EXTENSIONS = """
    7z apk avi bak bash bat bin bmp bz2 cfg cmd conf cpp crt cs css csv dat db deb dll dmg doc docx dtd
    env eps epub exe flac ftl ged gif go gpg gz hpp htm html ico ics img ini ipynb iso jar java jpeg jpg
    js json jsonl jsx key kt lock log lua md mkv mo mov mp3 mp4 msi odp ods odt ogg pdf pem php pkg plist
    png po pot ppt pptx properties ps1 psd pub py pyc qcow2 rar rb resx rpm rs rst rtf scss service sh so
    sql sqlite strings svg swift sys tar tbx tex tgz tif tiff tmp tmx toml ts tsv tsx ttf txt vcf vue wav
    webm webp whl woff xlf xliff xls xlsx xml xsd xz yaml yml zip
    aab arb bib cer dart ejs gradle haml heic ipa jks patch pfx sass swf twig woff2 xcstrings"""
_ROOTS = "bin|boot|dev|etc|home|lib|media|mnt|opt|proc|root|run|sbin|srv|sys|tmp|usr|var"

# In the line that is searched, NUL stands for a placeholder.
_CHARACTER = rf"[{SPACED}_\x00]"
_NAME = rf"""(?: [.*]{{0,2}}+ {_CHARACTER}++ (?: [.+@~*-]{{1,2}}+ {_CHARACTER}++ )*+
  | (?: \.\.? | \*\*? | \( \w++ (?:\|\w++)++ \) ) (?=[/\\]) )"""
_EXTENSION = f"(?:{'|'.join(_EXTENSIONS.split())})"
_START = rf"(?<![{SPACED}_\x00/\\.*~<-]) (?<!{SPACED}[+@])"
# A folder's name may have spaces where the next word starts as a name does: `Program Files (x86)`.
_FOLDER = rf"{_NAME} \$? (?: \ (?: (?=[\p{{Lu}}\d]) {_NAME} | \(\w++\) ) ){{0,3}}"
_WINDOWS = rf"""
    (?: [A-Za-z]: | \\\\{_NAME} | HK(?:EY_[A-Z_]++|LM|CU|CR) | \x00++(?=\\{_NAME}) | \.\.?(?=\\\w\w) )
    \\\\?+ (?: {_FOLDER} \\\\?+ )*+ {_NAME}?+"""
_UNIX = rf"""
    (?: ~[a-z]*+ | [A-Z]:(?=/\w) | \.\.? | \.[a-z][\w-]++ ) / (?: {_NAME} / )*+ {_NAME}?+
  | (?<![)\]]) / (?: (?=[\p{{L}}._\x00]) (?: {_NAME} / )++ {_NAME}?+ | (?:{_ROOTS}) (?!{_CHARACTER}) )
  | (?: src | refs | usr | lib | origin | node_modules ) / (?: {_NAME} / )*+ {_NAME}?+
  | (?: [a-z][a-z0-9_-]*+ / ){{2,}}+ (?! [{SPACED}_-] | \.\w | \ / )"""
_FILE = rf"""
    /?+ (?: {_NAME} [/\\] )*+ (?: {_CHARACTER} | [.*] (?=[{SPACED}_.]) ) (?: {_CHARACTER} | [.+*-] ){{0,100}}?
    (?: \. {_EXTENSION} | (?<=\p{{Lu}}) \. (?=[A-Z]{{3}}) (?i:{_EXTENSION}) | (?<=[a-z_]{{3}}) \.[ch] )
    (?: \.(?:{_EXTENSION}|[0-9]++|in|example|sample) )*+ (?!{_CHARACTER}|\.\p{{Ll}})
  | (?<![^\s"'`(„“‘«»]) \*?\.[a-z][a-z0-9_]++ (?:\.[a-z]++)*+ (?!{_CHARACTER})"""
_PATH = rf"{_START} (?= [^\s./\\]{{0,100}}+ [./\\] ) (?: {_WINDOWS} | {_UNIX} | {_FILE} )"
# A label that names a menu and its item, as `/File/_Open` does.
_MENU = r"""(?<=^(?:<\w+>)?) / (?! (?:Users|Library|Applications|Volumes|System|Windows|Program) \b )
    [\p{Lu}\p{Lo}_] [^.]*+ $"""


def paths(line: str, spans: list[Span], context: Context) -> list[Span]:
    """A path holds the placeholders in it, as in `/home/%s/notes.txt`."""
    if not _may_have_path(line) or not ("\\" in line or _may_have_path(blank(line, spans))):
        return spans
    # Other spans end a path. An escape such as `\n` is left to be read as a part of a Windows path.
    slots = [span for span in spans if span.label == "PLACEHOLDER" and line[span.start] != "\\"]
    walls = [span for span in spans if span.label != "PLACEHOLDER"]
    free = blank(blank(line, walls).replace("\x00", "\x01"), slots)
    found = (span for span in matches(_PATH, free, PATH) if _is_spelt_out(span.text(free)))
    return cover(spans, (span for span in found if not compiled(_MENU).match(line, span.start, span.end)))


def _may_have_path(line: str) -> bool:
    return "/" in line or "\\" in line or bool(_DOT_HINT.search(line))


def _is_spelt_out(path: str) -> bool:
    """`%s\\n` and `/%s/%s` are placeholders with signs between them."""
    escapes = path.startswith("\x00") and re.match(r"\x00+\\[nrt]", path)
    return not escapes and any(map(str.isalpha, path))
