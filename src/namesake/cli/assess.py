"""`namesake assess`."""

from pathlib import Path
from typing import Annotated

import typer

from namesake.cli.options import takes
from namesake.progress import log

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Have people score translations, blind, from 0 to 100."
)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="A new folder, for the sheets and their key.")],
    source: Annotated[Path, takes("FILE", "The text that was translated.")],
    hypothesis: Annotated[
        list[str], takes("[NAME=]FILE", "A system's output, or a folder of outputs. Repeatable.")
    ],
    assessors: Annotated[int, typer.Option(min=1, help="People, who get a sheet each.")] = 5,
    lines: Annotated[int, typer.Option(min=1, help="Source lines to draw, for all sheets together.")] = 200,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the draw and the order.")] = 1,
) -> None:
    """Write shuffled sheets that name no system."""
    from namesake.audit.inputs import named_systems
    from namesake.evaluation import assessment

    key = assessment.export(source, named_systems(hypothesis), folder, assessors, lines, seed)
    log.info(
        f"Wrote {len(key):,} items to {folder / assessment.SHEETS}. Give each person one sheet, and nobody "
        f"{assessment.KEY}. Ask how well each translation gives the source's meaning, from 0 to 100."
    )


@app.command()
def score(
    folder: Annotated[Path, typer.Argument(help="The exported folder, with its sheets filled.")],
) -> None:
    """Print each system's standardised mean and the tests between them, and write them as tables."""
    from namesake.evaluation.assessment import read_scores
    from namesake.report.assessment import assessment_tables
    from namesake.report.tables import write_table

    for name, grid in assessment_tables(*read_scores(folder)).items():
        write_table(folder / "tables", name, grid)
        if grid.rows:
            print((folder / "tables" / f"{name}.md").read_text(encoding="utf-8"))
