"""`namesake init`, `namesake run` and `namesake schema`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from namesake.cli.options import Output, takes, writing
from namesake.errors import NamesakeError
from namesake.progress import log


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if it is not there.")],
    languages: Annotated[
        str | None, takes("de-en", "The source and the target language of your files.")
    ] = None,
    corpus: Annotated[
        list[Path] | None, takes("FILE", "Both languages in one file, such as TMX, PO or CSV. Repeatable.")
    ] = None,
    source: Annotated[list[Path] | None, takes("FILE", "Source lines, with --target. Repeatable.")] = None,
    target: Annotated[list[Path] | None, takes("FILE", "Their translations, line by line.")] = None,
    option: Annotated[
        list[str] | None,
        takes("KEY=VALUE", "How to read the files, as in 'columns={de: 2, en: 1}'. Repeatable."),
    ] = None,
    glossary: Annotated[
        Path | None, takes("FILE", "Terms for the model to carry, as CSV, TSV or TBX.")
    ] = None,
    size: Annotated[
        str | None, takes("NAME", "tiny, small, medium or large; by default, to suit the data.")
    ] = None,
    pretrained: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Fine-tune this Hugging Face id or folder. Best for a small corpus."
        ),
    ] = None,
    no_tagger: Annotated[
        bool, typer.Option("--no-tagger", help="Do not tag the names of an English side.")
    ] = False,
    config: Annotated[str | None, takes("NAME", "Copy a shipped config instead, such as post-small.")] = None,
) -> None:
    """Write DIR/config.yaml: for your own files, or else the demo's. Nothing is overwritten."""
    from namesake.pipeline.project import init as project

    project.refuse_to_overwrite(folder)
    if not (languages or corpus or source or target or option or glossary or size or pretrained or no_tagger):
        text = project.shipped_config(config or "demo")
    elif config:
        raise NamesakeError("--config copies a config as it is. Give it alone, and then edit the copy.")
    else:
        data = project.OwnData(languages, corpus or [], source or [], target or [], option or [], glossary)
        text = project.own_config(folder, data, size, pretrained, tag_names=not no_tagger)
    written = project.write_project(folder, text)
    log.info(f"Wrote {written}. To train:\n  cd {shlex.quote(str(folder))} && namesake run")


class Verbatim(TyperCommand):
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
