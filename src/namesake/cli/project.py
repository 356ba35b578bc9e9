"""`namesake init`, `namesake run` and `namesake schema`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from namesake.cli.options import Output, writing
from namesake.errors import NamesakeError
from namesake.progress import log


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if it is not there.")],
    languages: Annotated[
        str | None, typer.Option(metavar="de-en", help="The source and the target language of your files.")
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Both languages in one file, such as TMX, PO or CSV. Repeatable."),
    ] = None,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Source lines, with --target. Repeatable.")
    ] = None,
    target: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Their translations, line by line.")
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE", help="How to read the files, as in 'columns={de: 2, en: 1}'. Repeatable."
        ),
    ] = None,
    glossary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms for the model to carry, as CSV, TSV or TBX.")
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="tiny, small, medium or large; by default, to suit the data."),
    ] = None,
    no_tagger: Annotated[
        bool, typer.Option("--no-tagger", help="Do not tag the names of an English side.")
    ] = False,
    config: Annotated[
        str | None, typer.Option(metavar="NAME", help="Copy a shipped config instead, such as post-small.")
    ] = None,
) -> None:
    """Write DIR/config.yaml: for your own files, or else the demo's. Nothing is overwritten."""
    from namesake.pipeline.project.init import (
        OwnData,
        own_config,
        refuse_to_overwrite,
        shipped_config,
        write_project,
    )

    refuse_to_overwrite(folder)
    if not (languages or corpus or source or target or option or glossary or size or no_tagger):
        text = shipped_config(config or "demo")
    elif config:
        raise NamesakeError("--config copies a config as it is. Give it alone, and then edit the copy.")
    else:
        data = OwnData(languages, corpus or [], source or [], target or [], option or [], glossary)
        text = own_config(folder, data, size, tag_names=not no_tagger)
    log.info(
        f"Wrote {write_project(folder, text)}. To train:\n  cd {shlex.quote(str(folder))} && namesake run"
    )


class _Verbatim(TyperCommand):
    """Hands on its arguments as they are. A parser would drop `--`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        super().parse_args(ctx, args if args == ["--help"] else [])
        ctx.args = args
        return args


def run(context: typer.Context) -> None:
    """Run the experiment of this folder's config.yaml.

    All options and targets go to Snakemake, and `namesake run -h` lists them. With none, every core is used.
    `--dry-run` shows what would run, and `--profile slurm` runs it on a cluster.
    """
    from snakemake.cli import main

    from namesake.pipeline.project.run import snakemake_arguments

    main(snakemake_arguments(context.args))


def schema(output_file: Output = None) -> None:
    """Print the config's JSON Schema, for editors."""
    from namesake.config.schema import schema_text

    with writing(output_file) as sink:
        sink.write(schema_text().encode())


def add_commands(app: typer.Typer) -> None:
    app.command()(init)
    app.command(cls=_Verbatim, options_metavar="[SNAKEMAKE OPTIONS] [TARGETS]")(run)
    app.command()(schema)
