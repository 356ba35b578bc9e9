"""The table of config keys in docs/config.md, made from the schema."""

import json
from collections.abc import Iterator
from typing import get_args, get_origin

from pydantic import BaseModel

from namesake.config.experiment import Experiment
from namesake.config.kinds import AnySystem, WrittenSystem


def key_table() -> str:
    rows = ["| key | default | meaning |", "| --- | --- | --- |", *_rows(Experiment, "", {})]
    return "\n".join(rows) + "\n"


def _rows(section: type[BaseModel], prefix: str, shown: dict[type[BaseModel], str]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        key, inner = prefix + name, section_in(field.annotation)
        default = "" if field.default is None or inner else f"`{json.dumps(field.default, default=str)}`"
        again = f" Keys as in `{shown[inner]}`." if inner in shown else ""
        yield f"| `{key}` | {'required' if field.is_required() else default} | {field.description}{again} |"
        if inner and inner not in shown:
            shown[inner] = key + (".NAME" if get_origin(field.annotation) is dict else "")
            rows = _rows(inner, shown[inner] + ".", shown)
            base = inner.__mro__[1]
            if base in shown:
                yield f"| `{shown[inner]}.…` | | The keys of `{shown[base]}`, and those below. |"
                rows = (row for row in rows if row.split("`")[1].rpartition(".")[2] not in base.model_fields)
            yield from rows


def section_in(annotation: object) -> type[BaseModel] | None:
    """The section that a key holds: by itself, optionally, or by name."""
    options = (WrittenSystem if one == AnySystem else one for one in (annotation, *get_args(annotation)))
    return next((one for one in options if isinstance(one, type) and issubclass(one, BaseModel)), None)


if __name__ == "__main__":
    print(key_table(), end="")
