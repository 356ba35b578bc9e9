"""The look that all figures share, and SVG files that are the same every time."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from namesake.text.files import open_output

Plot = Callable[[Axes], None]

WIDTH = 9.0
# As wide as a phone, with the text at its true size.
_PANEL_SIZE = (4.0, 2.8)
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "sans-serif"],
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#c5cbd3",
    "axes.axisbelow": True,
    "grid.color": "#e6e9ed",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The text is drawn by the reader's browser, which has more scripts than matplotlib's font.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def save_figure(figure: Figure, folder: str | Path, name: str) -> None:
    with open_output(Path(folder) / f"{name}.svg") as stream:
        stream.write(_svg(figure, name))


def inline_panels(plots: Iterable[Plot], name: str) -> list[str]:
    """Each plot as an element of a page. It is safe there: matplotlib escapes the text that it draws."""
    return [_inline_panel(draw, f"{name}{index}") for index, draw in enumerate(plots)]


def _inline_panel(draw: Plot, name: str) -> str:
    with house_style():
        figure = Figure(figsize=_PANEL_SIZE, layout="constrained")
        draw(figure.subplots())
        svg = _svg(figure, name)
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # Group ids repeat from figure to figure, and nothing refers to them.
    return re.sub(r'<g id="[^"]*"', "<g", svg)


def _svg(figure: Figure, name: str) -> str:
    # The salt fixes the ids, and keeps them apart when the figures share a page.
    with mpl.rc_context({"svg.hashsalt": name}), StringIO() as stream:
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
        return stream.getvalue()
