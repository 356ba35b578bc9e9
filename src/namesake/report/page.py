"""What every report is made with: templates, marked lines and the config as text."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from namesake.report.catalog import FEW_CASES
from namesake.report.cells import counted, percent, star
from namesake.report.conclusion import SIGNIFICANT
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
    environment.filters.update(percent=percent, pieces=_pieces, yaml=_yaml, thousands="{:,}".format)
    environment.filters.update(chain=chain.from_iterable, counted=counted, star=star)
    environment.filters["coefficient"] = "{:z.4f}".format
    environment.globals.update(few_cases=FEW_CASES, significant=SIGNIFICANT)
    with open_output(output) as stream:
        stream.write(environment.get_template(template).render(**contents))


def _pieces(excerpt: Mapping[str, Any]) -> Iterator[tuple[str, str | None, bool]]:
    """A line cut at its spans: each piece of text, its label if it has one, and whether it went wrong."""
    spans = [Span(*span) for span in excerpt["spans"]]
    faults = {Span(*span) for span in excerpt.get("faults", ())}
    gaps = between(excerpt["text"], spans)
    yield next(gaps), None, False
    for span, gap in zip(spans, gaps, strict=True):
        yield span.text(excerpt["text"]), span.label, span in faults
        yield gap, None, False


def _yaml(config: dict[str, Any]) -> str:
    """Paths and other values that YAML does not know are written as their text."""
    return yaml.safe_dump(json.loads(json.dumps(config, default=str)), sort_keys=False, allow_unicode=True)
