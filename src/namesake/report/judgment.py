"""The tables, scatter plot and report of entity F1 against human judgment."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.correlation import Correlation, correlate
from namesake.evaluation.scores import load
from namesake.report.catalog import JUDGMENT_FIGURES, JUDGMENT_TABLES
from namesake.report.cells import Grid, Row, rounded, with_bounds
from namesake.report.figures import WIDTH, house_style, inline_panels, save_figure
from namesake.report.page import write_page
from namesake.report.tables import shown_table, write_table
from namesake.report.views import COLOURS, GREY

_PANELS_ACROSS = 3


class JudgedPair(NamedTuple):
    """One language pair. `systems` has the entity F1 and the human score of each, people's best first."""

    name: str
    systems: dict[str, tuple[Estimate, float]]
    correlation: Correlation | None
    notice: str


def load_judged(
    scores: Mapping[tuple[str, str], Path],
    human: Mapping[str, Mapping[str, float]],
    notices: Mapping[str, str],
) -> list[JudgedPair]:
    """`scores` is by (pair, system). `notices` has every pair of the config, also those left out."""
    pairs = []
    for pair, notice in notices.items():
        own = {system: load(path, Estimate) for (scored, system), path in scores.items() if scored == pair}
        found = correlate([score.value for score in own.values()], [human[pair][system] for system in own])
        ranked = sorted(own, key=lambda system: -human[pair][system])
        systems = {name: (own[name], human[pair][name]) for name in ranked}
        pairs.append(JudgedPair(pair, systems, found, notice))
    return pairs


def write_judgment_tables(folder: Path, pairs: Sequence[JudgedPair]) -> None:
    for name, grid in _grids(pairs).items():
        write_table(folder, name, grid)


def write_judgment_figure(folder: Path, pairs: Sequence[JudgedPair]) -> None:
    scored = [pair for pair in pairs if pair.systems]
    across = min(len(scored), _PANELS_ACROSS)
    down = math.ceil(len(scored) / across)
    with house_style():
        figure = Figure(figsize=(WIDTH * across / _PANELS_ACROSS, 3 * down), layout="constrained")
        for place, pair in enumerate(scored, 1):
            _scatter(pair, figure.add_subplot(down, across, place))
        save_figure(figure, folder, "judgment")


def write_judgment_report(
    output: str | Path, pairs: Sequence[JudgedPair], config: Mapping[str, Any], provenance: Mapping[str, Any]
) -> None:
    write_page(
        output,
        "judgment.html",
        title=config["experiment"],
        pairs=pairs,
        tables={name: shown_table(JUDGMENT_TABLES[name], grid) for name, grid in _grids(pairs).items()},
        figures=JUDGMENT_FIGURES,
        panels=inline_panels((partial(_scatter, pair) for pair in pairs if pair.systems), "judgment"),
        config=config,
        provenance=provenance,
    )


def _grids(pairs: Sequence[JudgedPair]) -> dict[str, Grid]:
    correlations: list[Row] = []
    submissions: list[Row] = []
    for pair in pairs:
        cells = [f"{value:z.4f}" for value in pair.correlation] if pair.correlation else [""] * 4
        signature = next((score.signature for score, _ in pair.systems.values()), "")
        correlations.append([pair.name, len(pair.systems), *cells, signature, pair.notice])
        for system, (score, human) in pair.systems.items():
            submissions.append([pair.name, system, *with_bounds(score), score.n, f"{human:z.3f}"])
    return {
        "correlation": Grid(["pair", "systems", *Correlation._fields, "signature", "note"], correlations),
        "submissions": Grid(["pair", "system", "entity_f1", "low", "high", "n", "human"], submissions),
    }


def _scatter(pair: JudgedPair, axes: Axes) -> None:
    f1 = [rounded(score.value) for score, _ in pair.systems.values()]
    human = [round(score, 3) for _, score in pair.systems.values()]
    if len(set(f1)) > 1:
        ends = [min(f1), max(f1)]
        axes.plot(ends, np.polyval(np.polyfit(f1, human, 1), ends), color=GREY, linewidth=1)
    axes.plot(f1, human, "o", color=COLOURS[0], markersize=5, alpha=0.8)
    title = f"{pair.name}, r = {pair.correlation.pearson:z.4f}" if pair.correlation else pair.name
    axes.set(title=title, xlabel="entity F1", ylabel="human score")
    axes.grid()
