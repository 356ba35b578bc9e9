"""The `namesake` command. Results go to stdout; progress and errors go to stderr."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from namesake.cli import annotate, assess, audit, importing, project, translate
from namesake.cli.options import EXIT_MISTAKE
from namesake.errors import NamesakeError
from namesake.progress import log, log_to_stderr

# Each command imports what it needs when it runs, so that most start without torch.

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

app.command()(translate.translate)
app.command()(audit.audit)
app.command()(annotate.annotate)
app.add_typer(assess.app, name="assess")
app.command("import")(importing.import_checkpoint)
app.command()(project.init)
app.command(cls=project.Verbatim, options_metavar="[SNAKEMAKE OPTIONS] [TARGETS]")(project.run)
app.command()(project.schema)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(version("namesake"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Machine translation that gets names, numbers, URLs and placeholders right."""


def main() -> None:
    log_to_stderr()
    try:
        app()
    except NamesakeError as error:
        log.error(f"{error}")
        sys.exit(EXIT_MISTAKE)
    except ModuleNotFoundError as error:
        package = (error.name or "namesake").partition(".")[0]
        if package == "namesake":
            raise
        log.error(
            f"This needs the package {package}, which is not installed. The light install has only what "
            "the audit needs: for the rest, run `pip install .` in Namesake's repository, without --no-deps."
        )
        sys.exit(EXIT_MISTAKE)
    except OSError as error:
        log.error(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(EXIT_MISTAKE)
