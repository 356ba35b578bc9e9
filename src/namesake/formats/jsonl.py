"""One JSON object a line. A field is a path, such as `targets.0.translation`."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from namesake.config.corpus import Column, Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.tables import headed_sides
from namesake.formats.units import LanguagePair, Unit
from namesake.progress import log

T = TypeVar("T")


def read(file: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    sides = layout.sides(languages)

    def unit(record: Any, where: str) -> Unit:
        nonlocal sides
        groups = () if layout.group is None else _groups(record, layout.group)
        sides = sides or _named_fields(record, languages, where)
        return Unit(_text(record, sides[0]), _text(record, sides[1]), groups=groups)

    return parsed(file, languages, unit)


def parsed(file: InputFile, languages: LanguagePair, parse: Callable[[Any, str], T]) -> Iterator[T]:
    """What `parse` makes of each object and its place. It may raise a ValueError that says what is wrong."""
    for number, line in enumerate(file.lines(languages), 1):
        if not line.strip():
            continue
        try:
            found = parse(json.loads(line), f"{file}, line {number}")
        except json.JSONDecodeError as error:
            raise NamesakeError(
                f"{file}, line {number}: not JSON ({error.msg}, column {error.colno}). "
                "Put one whole object on each line."
            ) from None
        except RecursionError:
            raise NamesakeError(f"{file}, line {number}: nested too deeply. Mend the row.") from None
        except ValueError as error:
            raise NamesakeError(f"{file}, line {number}: {error}. Mend the row or the config.") from None
        yield found


def values_at(record: Any, path: str) -> list[Any]:
    """The values at a path in which `*` stands for each item of a list. A missing field gives none."""
    head, star, rest = f".{path}".partition(".*")
    try:
        value = _field(record, head[1:]) if head[1:] else record
    except ValueError:
        return []
    if not star:
        return [value]
    return [one for item in value for one in values_at(item, rest[1:])] if isinstance(value, list) else []


def _named_fields(record: Any, languages: LanguagePair, where: str) -> tuple[Column, Column]:
    """The fields named after the languages, in the object or, as Hugging Face has it, in `translation`."""
    inner = record.get("translation") if isinstance(record, dict) else None
    for prefix, fields in (("translation.", inner), ("", record)):
        names = list(fields) if isinstance(fields, dict) else []
        if found := headed_sides(names, languages, where):
            source, target = (prefix + names[place] for place in found)
            log.info(f"{where}: the source is `{source}`, and the target is `{target}`.")
            return source, target
    raise NamesakeError(
        f"{where}: {_describe(record)} does not tell where the languages are. "
        f"Name the fields, as in `columns: {{{languages[0]}: ..., {languages[1]}: ...}}`."
    )


def _field(record: Any, path: Column) -> Any:
    value = record
    for step in str(path).split("."):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            raise ValueError(f"no field `{path}`; in place of `{step}` there is {_describe(value)}")
    return value


def _text(record: Any, path: Column) -> str:
    value = _field(record, path)
    if value is not None and not isinstance(value, str):
        raise ValueError(f"`{path}` is {_describe(value)}, not text")
    # Encoding fails on half a surrogate pair, which JSON can spell, while the line is still known.
    return (value or "").encode().decode().replace("\r\n", " ").replace("\n", " ")


def _groups(record: Any, path: Column) -> tuple[str, ...]:
    value = _field(record, path)
    values = value if isinstance(value, list) else [value]
    if any(isinstance(group, dict | list) for group in values):
        raise ValueError(f"`{path}` is neither an id nor a list of ids")
    return tuple(filter(None, (str(group).strip() for group in values if group is not None)))


def _describe(value: Any) -> str:
    if isinstance(value, dict):
        return f"an object with the fields {', '.join(value)}" if value else "an empty object"
    return f"a list of {len(value)}" if isinstance(value, list) else json.dumps(value)[:40]
