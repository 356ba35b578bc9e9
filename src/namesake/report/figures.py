"""The figures of the catalog, in one look, as SVG files that are the same every time."""

import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from namesake.evaluation.entity_analysis import RICH_LINE_METRICS
from namesake.evaluation.metrics import METRICS, metric_titles
from namesake.report.cells import NO_DATA, note, percent, rounded, sorted_labels, star
from namesake.report.results import Result, main_set, on_real_sets
from namesake.report.views import GREY, LabelCount, recall_by_set, system_colours
from namesake.text.files import open_output, read_json

_LEGEND_COLUMNS = 3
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


def write_figures(folder: str | Path, results: Sequence[Result], histories: Mapping[str, Path]) -> None:
    trained, rich = _validated(histories), _with_entities(results)
    colours = system_colours([*(result.system for result in results if result.metrics), *histories])
    with house_style():
        figures = {
            "scores": _scores(results, colours),
            "learning_curves": _in_pairs(_loss_plots(trained, colours), trained, colours),
            "recall_by_label": _recall_by_label(results),
            "entity_rich": _in_pairs(_entity_plots(rich, colours), (own.system for own in rich), colours),
        }
        for name, figure in figures.items():
            save_figure(figure, folder, name)


def page_panels(
    results: Sequence[Result], histories: Mapping[str, Path], colours: Mapping[str, str]
) -> dict[str, list[str]]:
    """The plots of the report one by one, so that they can stack on a narrow screen."""
    plots = {
        "learning_curves": _loss_plots(_validated(histories), colours),
        "entity_rich": _entity_plots(_with_entities(results), colours),
    }
    return {name: inline_panels(each, name) for name, each in plots.items()}


def _empty() -> Figure:
    figure = Figure(figsize=(2, 0.6))
    figure.text(0.5, 0.5, NO_DATA, ha="center", va="center", color=GREY)
    return figure


def _scores(results: Sequence[Result], colours: Mapping[str, str]) -> Figure:
    testset = main_set(results)
    systems = {own.system: own.metrics for own in results if own.testset == testset and own.metrics}
    if not systems:
        return _empty()
    titles = metric_titles(name for own in systems.values() for name in own)
    metrics = [metric for metric in titles if any(metric in own for own in systems.values())]
    figure = Figure(figsize=(WIDTH, 0.7 + 0.36 * len(systems)))
    figure.set_layout_engine("constrained", wspace=0.06)
    panels = figure.subplots(1, len(metrics), squeeze=False, sharey=True).flat
    for axes, metric in zip(panels, metrics, strict=True):
        for place, (system, own) in enumerate(systems.items()):
            if score := own.get(metric):
                value, colour = rounded(score.value), colours[system]
                axes.plot([rounded(score.low), rounded(score.high)], [place] * 2, color=colour, linewidth=2)
                axes.plot(value, place, "o", color=colour)
                axes.annotate(percent(value), (value, place), (0, 5), textcoords="offset points", ha="center")
        axes.set(title=titles[metric], ylim=(len(systems) - 0.5, -0.8))
        axes.set_yticks(range(len(systems)), list(systems))
        axes.margins(x=0.15)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        left, right = axes.get_xlim()
        left, right = (max(left, 0), min(right, 100)) if metric in METRICS else (left, right)
        axes.set_xticks([tick for tick in axes.get_xticks() if left <= tick <= right])
        axes.grid(axis="x")
    return figure


def _validated(histories: Mapping[str, Path]) -> dict[str, Any]:
    read = {system: read_json(path) for system, path in histories.items()}
    return {system: history for system, history in read.items() if history["validations"]}


def _loss_plots(histories: Mapping[str, Any], colours: Mapping[str, str]) -> list[Plot]:
    def draw(loss: str, title: str, axes: Axes) -> None:
        for system, history in histories.items():
            points = {point["update"]: point[loss] for point in history["validations"]}
            best = [place for place, update in enumerate(points) if update == history["best_update"]]
            axes.plot(list(points), list(points.values()), "o-", color=colours[system], markevery=best)
        axes.set(title=title, xlabel="updates")
        axes.grid(axis="y")

    losses = {"valid_loss": "Validation loss", "train_loss": "Training loss"}
    return [partial(draw, loss, title) for loss, title in losses.items() if histories]


def _with_entities(results: Sequence[Result]) -> list[Result]:
    return [result for result in on_real_sets(results) if result.scores.entity_rich]


def _entity_plots(results: Sequence[Result], colours: Mapping[str, str]) -> list[Plot]:
    def draw(testset: str, metric: str, axes: Axes) -> None:
        for result in (own for own in results if own.testset == testset):
            curve, colour = result.scores.entity_rich, colours[result.system]
            values = {least: rounded(point[metric]) for least, point in curve.items()}
            few = [least for least, point in curve.items() if note(point["lines"])]
            axes.plot(list(values), list(values.values()), "o-", color=colour, markersize=4)
            axes.plot(few, [values[least] for least in few], "o", color=colour, markersize=4, mfc="white")
        axes.set(title=f"{METRICS[metric].title} on {testset}", xlabel="least entities in a line")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")

    testsets = dict.fromkeys(result.testset for result in results)
    return [partial(draw, testset, metric) for testset in testsets for metric in RICH_LINE_METRICS]


def _in_pairs(plots: Sequence[Plot], systems: Iterable[str], colours: Mapping[str, str]) -> Figure:
    if not plots:
        return _empty()
    names, rows = list(dict.fromkeys(systems)), len(plots) // 2
    height = 2.9 * rows + 0.22 * math.ceil(len(names) / _LEGEND_COLUMNS)
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    for draw, axes in zip(plots, figure.subplots(rows, 2, squeeze=False).flat, strict=True):
        draw(axes)
    handles = [Line2D([], [], color=colours[name]) for name in names]
    figure.legend(handles, names, loc="outside lower left", ncols=min(len(names), _LEGEND_COLUMNS))
    return figure


def _recall_by_label(results: Sequence[Result]) -> Figure:
    if not (groups := recall_by_set(results, "synthetic")):
        return _empty()
    shown = {system for rows in groups.values() for system, *_ in rows}
    systems = list(dict.fromkeys(result.system for result in results if result.system in shown))
    heights = [len({label for _, label, *_ in rows}) for rows in groups.values()]
    size = (2 + 0.7 * len(systems), 0.24 * sum(heights) + 0.55 * len(groups))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(len(groups), squeeze=False, height_ratios=heights).flat
    for axes, (title, rows) in zip(panels, groups.items(), strict=True):
        _recall_grid(axes, rows, systems)
        axes.annotate(title, (0, 1), (-4, 4), "axes fraction", "offset points", ha="right", weight="bold")
    return figure


def _recall_grid(axes: Axes, rows: Sequence[LabelCount], systems: Sequence[str]) -> None:
    cases = {label: round(count) for _, label, _, count in rows}
    labels = sorted_labels(cases)
    for system, label, hits, count in rows:
        x, y, recall = systems.index(system), labels.index(label), rounded(100 * hits / count)
        shade = mpl.colormaps["Oranges"](0.6 * (1 - recall / 100) ** 0.7)
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=shade, edgecolor="white"))
        axes.text(x, y, percent(recall), ha="center", va="center_baseline")
    axes.set_yticks(range(len(labels)), [f"{name}{star(cases[name])} ({cases[name]:,})" for name in labels])
    headings = [textwrap.fill(system, 11, break_long_words=False) for system in systems]
    axes.set_xticks(range(len(systems)), headings, size=8)
    axes.set(xlim=(-0.5, len(systems) - 0.5), ylim=(len(labels) - 0.5, -0.5), frame_on=False)
    axes.xaxis.tick_top()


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
    panels = []
    for index, draw in enumerate(plots):
        with house_style():
            figure = Figure(figsize=_PANEL_SIZE, layout="constrained")
            draw(figure.subplots())
            svg = _svg(figure, f"{name}{index}")
        svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
        # Group ids repeat from figure to figure, and nothing refers to them.
        panels.append(re.sub(r'<g id="[^"]*"', "<g", svg))
    return panels


def _svg(figure: Figure, name: str) -> str:
    # The salt fixes the ids, and keeps them apart when the figures share a page.
    with mpl.rc_context({"svg.hashsalt": name}), StringIO() as stream:
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
        return stream.getvalue()
