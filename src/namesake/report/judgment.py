"""The tables, scatter plot and report of entity F1 against human judgment."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from namesake.evaluation.correlation import correlate
from namesake.report.catalog import JUDGMENT_FIGURES, JUDGMENT_TABLES
from namesake.report.cells import Grid, Row, percent
from namesake.report.colours import COLOURS, GREY
from namesake.report.drawing import WIDTH, Plot, house_style, inline_panels, save_figure
from namesake.report.formats import load_tables, read_table, write_table
from namesake.report.page import write_page
from namesake.text.files import read_json

_PANELS_ACROSS = 3


def write_judgment_tables(
    *,
    folder: Path,
    scores: Mapping[tuple[str, str], Path],
    human: Mapping[str, Mapping[str, float]],
    notices: Mapping[str, str],
) -> None:
    """`scores` is by (pair, system). `notices` has every pair of the config, also those left out."""
    submissions: list[Row] = []
    correlations: list[Row] = []
    for pair, notice in notices.items():
        own = {system: read_json(path) for (scored, system), path in scores.items() if scored == pair}
        for system in sorted(own, key=lambda system: -human[pair][system]):
            figures = (percent(own[system][key]) for key in ("value", "low", "high"))
            submissions.append([pair, system, *figures, own[system]["n"], f"{human[pair][system]:z.3f}"])
        found = correlate([score["value"] for score in own.values()], [human[pair][system] for system in own])
        cells = [f"{value:z.4f}" for value in found] if found else [""] * 4
        signature = next((score["signature"] for score in own.values()), "")
        correlations.append([pair, len(own), *cells, signature, notice])
    columns = ["pair", "systems", "pearson", "low", "high", "spearman", "signature", "note"]
    write_table(folder, "correlation", Grid(columns, correlations))
    columns = ["pair", "system", "entity_f1", "low", "high", "n", "human"]
    write_table(folder, "submissions", Grid(columns, submissions))


def write_judgment_figure(*, folder: Path, tables: Path) -> None:
    plots = _plots(tables)
    across = min(len(plots), _PANELS_ACROSS)
    down = math.ceil(len(plots) / across)
    with house_style():
        figure = Figure(figsize=(WIDTH * across / _PANELS_ACROSS, 3 * down), layout="constrained")
        for place, draw in enumerate(plots, 1):
            draw(figure.add_subplot(down, across, place))
        save_figure(figure, folder, "judgment")


def _plots(tables: Path) -> list[Plot]:
    pearson = read_table(tables, "correlation").set_index("pair")["pearson"].to_dict()
    return [
        partial(_scatter, f"{pair}, r = {pearson[pair]}" if pearson[pair] else str(pair), systems)
        for pair, systems in read_table(tables, "submissions").groupby("pair", sort=False)
    ]


def _scatter(title: str, systems: pd.DataFrame, axes: Axes) -> None:
    f1, human = (systems[column].astype(float) for column in ("entity_f1", "human"))
    if f1.nunique() > 1:
        ends = [f1.min(), f1.max()]
        axes.plot(ends, np.polyval(np.polyfit(f1, human, 1), ends), color=GREY, linewidth=1)
    axes.plot(f1, human, "o", color=COLOURS[0], markersize=5, alpha=0.8)
    axes.set(title=title, xlabel="entity F1", ylabel="human score")
    axes.grid()


def write_judgment_report(
    *,
    output: str | Path,
    tables: Path,
    config: Mapping[str, Any],
    provenance: Mapping[str, Any],
) -> None:
    write_page(
        output,
        "judgment.html",
        title=config["experiment"],
        pairs=read_table(tables, "correlation").to_dict("records"),
        tables=load_tables(tables, JUDGMENT_TABLES),
        figures=JUDGMENT_FIGURES,
        panels=inline_panels(_plots(tables), "judgment"),
        config=config,
        provenance=provenance,
    )
