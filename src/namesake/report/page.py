"""What every report is made with: templates, marked lines and the config as text."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from namesake.report.catalog import FEW_CASES
from namesake.report.cells import counted, percent, star
from namesake.text.files import open_output
from namesake.text.spans import Span, between


def write_page(output: str | Path, template: str, **contents: Any) -> None:
    environment = Environment(
        loader=PackageLoader("namesake.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, pieces=_pieces, yaml=_Dumper.text, thousands="{:,}".format)
    environment.filters.update(
        chain=chain.from_iterable, counted=counted, star=star, coefficient="{:z.4f}".format
    )
    environment.globals["few_cases"] = FEW_CASES
    with open_output(output) as stream:
        stream.write(environment.get_template(template).render(**contents))


def _pieces(side: Mapping[str, Any]) -> Iterator[tuple[str, str | None, bool]]:
    """A line cut at its spans: each piece of text, its label if it has one, and whether it went wrong."""
    spans = [Span(*span) for span in side["spans"]]
    faults = {Span(*span) for span in side.get("faults", ())}
    gaps = between(side["text"], spans)
    yield next(gaps), None, False
    for span, gap in zip(spans, gaps, strict=True):
        yield span.text(side["text"]), span.label, span in faults
        yield gap, None, False


class _Dumper(yaml.SafeDumper):
    """Writes any mapping as a mapping, and paths and other unknown values as their text."""

    @classmethod
    def text(cls, config: Mapping[str, Any]) -> str:
        return yaml.dump(dict(config), Dumper=cls, sort_keys=False, allow_unicode=True)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_other(self, data: Any) -> yaml.Node:
        return self.represent_dict(data) if isinstance(data, Mapping) else self.represent_str(str(data))


_Dumper.add_multi_representer(object, _Dumper.represent_other)
