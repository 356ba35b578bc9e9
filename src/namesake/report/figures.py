"""The figures of the catalog."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from namesake.report.cells import NO_DATA, sorted_labels, star
from namesake.report.colours import GREY, system_colours
from namesake.report.drawing import WIDTH, Plot, house_style, inline_panels, save_figure
from namesake.report.formats import read_table
from namesake.report.results import METRIC_NAMES, REFERENCE, main_set_of, synthetic_label
from namesake.text.files import read_json

_LEGEND_COLUMNS = 3


def write_figures(*, folder: str | Path, tables: str | Path, histories: Mapping[str, Path]) -> None:
    scores, recall = read_table(tables, "scores"), read_table(tables, "recall")
    trained, rich = _validated(histories), read_table(tables, "entity_rich")
    colours = system_colours([*scores["system"], *histories])
    with house_style():
        figures = {
            "scores": _scores(scores, colours),
            "learning_curves": _in_pairs(_loss_plots(trained, colours), trained, colours),
            "recall_by_label": _recall_by_label(recall),
            "entity_rich": _in_pairs(_entity_plots(rich, colours), rich["system"], colours),
        }
        for name, figure in figures.items():
            save_figure(figure, folder, name)


def page_panels(
    tables: str | Path, histories: Mapping[str, Path], colours: Mapping[str, str]
) -> dict[str, list[str]]:
    """The plots of the report one by one, so that they can stack on a narrow screen."""
    plots = {
        "learning_curves": _loss_plots(_validated(histories), colours),
        "entity_rich": _entity_plots(read_table(tables, "entity_rich"), colours),
    }
    return {name: inline_panels(each, name) for name, each in plots.items()}


def _panels(count: int, height: float, *, share_y: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(WIDTH, height))
    figure.set_layout_engine("constrained", wspace=0.06)
    return figure, list(figure.subplots(1, count, squeeze=False, sharey=share_y).flat)


def _empty() -> Figure:
    figure = Figure(figsize=(2, 0.6))
    figure.text(0.5, 0.5, NO_DATA, ha="center", va="center", color=GREY)
    return figure


def _scores(scores: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    testset = main_set_of(scores[scores["system"] != REFERENCE]["testset"])
    if testset is None:
        return _empty()
    scores = scores[scores["testset"] == testset]
    systems = list(dict.fromkeys(scores["system"]))
    metrics = [metric for metric in METRIC_NAMES if metric in set(scores["metric"])]
    figure, panels = _panels(len(metrics), 0.7 + 0.36 * len(systems), share_y=True)
    for axes, metric in zip(panels, metrics, strict=True):
        for row in scores[scores["metric"] == metric].to_dict("records"):
            place, colour = systems.index(row["system"]), colours[row["system"]]
            value = float(row["value"])
            axes.plot([float(row["low"]), float(row["high"])], [place, place], color=colour, linewidth=2)
            axes.plot(value, place, "o", color=colour)
            axes.annotate(row["value"], (value, place), (0, 5), textcoords="offset points", ha="center")
        axes.set(title=METRIC_NAMES[metric], ylim=(len(systems) - 0.5, -0.8))
        axes.set_yticks(range(len(systems)), systems)
        axes.margins(x=0.15)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set_xticks([tick for tick in axes.get_xticks() if _is_score_in_view(tick, axes)])
        axes.grid(axis="x")
    return figure


def _is_score_in_view(tick: float, axes: Axes) -> bool:
    left, right = axes.get_xlim()
    return max(left, 0) <= tick <= min(right, 100)


def _validated(histories: Mapping[str, Path]) -> dict[str, Any]:
    return {
        system: history for system, path in histories.items() if (history := read_json(path))["validations"]
    }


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


def _entity_plots(curves: pd.DataFrame, colours: Mapping[str, str]) -> list[Plot]:
    def draw(testset: object, points: pd.DataFrame, metric: str, axes: Axes) -> None:
        for system, own in points.groupby("system", sort=False):
            x, y, few = own["min_entities"].astype(int), own[metric].astype(float), own["note"] != ""
            axes.plot(x, y, "o-", color=colours[str(system)], markersize=4)
            axes.plot(x[few], y[few], "o", color=colours[str(system)], markersize=4, mfc="white")
        axes.set(title=f"{METRIC_NAMES[metric]} on {testset}", xlabel="least entities in a line")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")

    sets = curves.groupby("testset", sort=False)
    return [
        partial(draw, testset, points, metric) for testset, points in sets for metric in ("bleu", "entity_f1")
    ]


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


def _recall_by_label(recall: pd.DataFrame) -> Figure:
    recall = recall[recall["recall"] != ""]
    if recall.empty:
        return _empty()
    panel = recall["testset"].map(lambda testset: "synthetic" if synthetic_label(testset) else testset)
    groups = list(recall.groupby(panel, sort=False))
    systems = list(dict.fromkeys(recall["system"]))
    heights = [rows["label"].nunique() for _, rows in groups]
    size = (2 + 0.7 * len(systems), 0.24 * sum(heights) + 0.55 * len(groups))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(len(groups), squeeze=False, height_ratios=heights).flat
    for axes, (title, rows) in zip(panels, groups, strict=True):
        _recall_grid(axes, rows, systems)
        axes.annotate(
            str(title), (0, 1), (-4, 4), "axes fraction", "offset points", ha="right", weight="bold"
        )
    return figure


def _recall_grid(axes: Axes, rows: pd.DataFrame, systems: Sequence[str]) -> None:
    labels = sorted_labels(rows["label"])
    for row in rows.to_dict("records"):
        x, y = systems.index(row["system"]), labels.index(row["label"])
        shade = mpl.colormaps["Oranges"](0.6 * (1 - float(row["recall"]) / 100) ** 0.7)
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=shade, edgecolor="white"))
        axes.text(x, y, row["recall"], ha="center", va="center_baseline")
    cases = dict(zip(rows["label"], rows["n"].astype(int), strict=True))
    axes.set_yticks(range(len(labels)), [f"{name}{star(cases[name])} ({cases[name]:,})" for name in labels])
    headings = [textwrap.fill(system, 11, break_long_words=False) for system in systems]
    axes.set_xticks(range(len(systems)), headings, size=8)
    axes.set(xlim=(-0.5, len(systems) - 0.5), ylim=(len(labels) - 0.5, -0.5), frame_on=False)
    axes.xaxis.tick_top()
