"""An audit's options: those of the command, over those of `namesake.toml` or `pyproject.toml`."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from namesake.audit.ignoring import Rule, parse_rule
from namesake.audit.walk import Exclusions, absolute
from namesake.check.problems import SEVERITIES, Severity
from namesake.errors import NamesakeError
from namesake.text.languages import is_language_code

OWN_FILE, PROJECT_FILE = "namesake.toml", "pyproject.toml"
_LISTS = ("paths", "exclude", "glossary", "pattern", "dialect", "fail-under", "ignore", "ignore-entry")
_TEXTS = ("languages", "source-language", "glossary-columns", "fail-on", "baseline")
_SWITCHES = ("skip-fuzzy",)
_RULE_KEYS = ("kind", "label", "entry", "files")


@dataclass(frozen=True)
class Options:
    paths: list[Path] = field(default_factory=list)
    exclude: list[Exclusions] = field(default_factory=list)
    glossary: list[Path] = field(default_factory=list)
    pattern: list[str] = field(default_factory=list)
    dialect: list[str] = field(default_factory=list)
    fail_under: list[str] = field(default_factory=list)
    ignore: list[Rule] = field(default_factory=list)
    languages: str | None = None
    source_language: str | None = None
    glossary_columns: str | None = None
    fail_on: Severity | None = None
    baseline: Path | None = None
    skip_fuzzy: bool = False


def read_options(given: Mapping[str, Any], file: Path | None, start: Sequence[Path]) -> Options:
    """`given` has the command's options, by the names of the file's keys. Its lists add to the file's.

    With no `file`, the nearest at or above the paths `start` counts, up to the top of their repository.
    """
    file = file or _nearest(start)
    stored = Options()
    if file:
        if (table := _table(file)) is None:
            raise NamesakeError(f"{file} has no table [audit] or [tool.namesake.audit]. Add one.")
        try:
            stored = _options(_checked(table), file.parent)
        except NamesakeError as error:
            raise NamesakeError(f"{file}: {error}") from None
    changes = {name: value for name, value in vars(_options(given, Path(), stored.pattern)).items() if value}
    for name, value in changes.items():
        if isinstance(value, list) and name != "paths":
            changes[name] = getattr(stored, name) + value
    return replace(stored, **changes)


def _nearest(start: Sequence[Path]) -> Path | None:
    common = Path(os.path.commonpath([absolute(path) for path in start or [Path()]]))
    for folder in (common, *common.parents):
        for file in (folder / OWN_FILE, folder / PROJECT_FILE):
            # Another tool's mistake in a project's file is none of the audit's business.
            if file.is_file() and (
                file.name == OWN_FILE or (b"namesake" in file.read_bytes() and _table(file))
            ):
                return file if start and start[0].is_absolute() else Path(os.path.relpath(file))
        if (folder / ".git").exists():
            break
    return None


def _table(file: Path) -> Any:
    try:
        content = tomllib.loads(file.read_text("utf-8-sig"))
        own = content.get("tool", {}).get("namesake", {})
        return own.get("audit", None if file.name == PROJECT_FILE else content.get("audit"))
    except (ValueError, AttributeError, RecursionError) as error:
        raise NamesakeError(f"{file}: not valid TOML in UTF-8 ({error}). Mend it.") from None


def _checked(table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise NamesakeError("`audit` must be a table, as in [audit].")
    checked, known = {}, (*_LISTS, *_TEXTS, *_SWITCHES)
    for spelt, value in table.items():
        if (key := spelt.replace("_", "-")) not in known:
            nearest = get_close_matches(key, known, n=1) or known
            raise NamesakeError(f"`{spelt}` is not known. Use {', '.join(f'`{name}`' for name in nearest)}.")
        values = value if key in _LISTS and isinstance(value, list) else [value]
        kinds = {"ignore": (str, dict), "fail-under": (str, int, float), "skip-fuzzy": (bool,)}.get(
            key, (str,)
        )
        if not all(type(one) in kinds for one in values):
            raise NamesakeError(f"`{spelt}` takes {'true or false' if bool in kinds else 'text in quotes'}.")
        checked[key] = values if key in _LISTS else value
    return checked


def _options(table: Mapping[str, Any], folder: Path, other_patterns: Sequence[str] = ()) -> Options:
    """Paths start at `folder`."""
    lists = {key: table.get(key) or [] for key in _LISTS}
    if table.get("fail-on") not in (None, *SEVERITIES):
        raise NamesakeError('`fail-on` takes "error" or "warning".')
    if (language := table.get("source-language")) and not is_language_code(language):
        raise NamesakeError(
            f"The source language '{language}' is not known. Give a code, such as de or pt-BR."
        )
    labels = {pattern.partition("=")[0] for pattern in (*lists["pattern"], *other_patterns)}
    rules = [_rule(rule, labels, folder) for rule in lists["ignore"]]
    return Options(
        paths=[folder / path for path in lists["paths"]],
        exclude=[Exclusions(folder, lists["exclude"])] if lists["exclude"] else [],
        glossary=[folder / path for path in lists["glossary"]],
        pattern=lists["pattern"],
        dialect=lists["dialect"],
        fail_under=list(map(str, lists["fail-under"])),
        ignore=rules + [Rule(entry=entry) for entry in lists["ignore-entry"]],
        languages=table.get("languages"),
        source_language=language,
        glossary_columns=table.get("glossary-columns"),
        fail_on=table.get("fail-on"),
        baseline=folder / table["baseline"] if table.get("baseline") else None,
        skip_fuzzy=bool(table.get("skip-fuzzy")),
    )


def _rule(rule: str | dict[str, Any], labels: set[str], folder: Path) -> Rule:
    if isinstance(rule, str):
        return parse_rule(rule, labels)
    if not rule or not all(key in _RULE_KEYS and isinstance(value, str) for key, value in rule.items()):
        raise NamesakeError(f"a table in `ignore` takes a text for some of {', '.join(_RULE_KEYS)}.")
    words = " ".join(rule[key] for key in ("kind", "label") if key in rule)
    files = Exclusions(folder, [rule["files"]]) if "files" in rule else None
    return (parse_rule(words, labels) if words else Rule())._replace(entry=rule.get("entry"), files=files)
