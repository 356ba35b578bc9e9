"""`namesake audit`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from namesake.cli.options import GlossaryColumns, GlossaryFiles, PatternOptions, takes
from namesake.errors import NamesakeError


def audit(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Folders or localisation files, in place of --source and --hypothesis."
        ),
    ] = None,
    source: Annotated[Path | None, typer.Option(metavar="FILE", help="The text that was translated.")] = None,
    hypothesis: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]FILE", help="A system's output, or a folder of outputs. Repeatable."),
    ] = None,
    reference: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A human translation, for BLEU, chrF and entity F1.")
    ] = None,
    languages: Annotated[
        str | None, typer.Option(metavar="de-en", help="By default, those that a bilingual file declares.")
    ] = None,
    glossary: GlossaryFiles = None,
    glossary_columns: GlossaryColumns = None,
    pattern: PatternOptions = None,
    dialect: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The messages' format, such as `c`, `java` or `icu`. Repeatable."),
    ] = None,
    tagger: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Check names too. It reads the reference, or else the source."),
    ] = None,
    tokenize: Annotated[str | None, typer.Option(metavar="NAME", help="BLEU's tokeniser, as `intl`.")] = None,
    lowercase: Annotated[bool, typer.Option("--lowercase", help="Let BLEU ignore case.")] = False,
    skip_fuzzy: Annotated[
        bool, typer.Option("--skip-fuzzy", help="Count fuzzy PO entries as untranslated, as msgfmt does.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON, not text.")] = False,
    format: Annotated[
        Literal["text", "json", "github", "sarif"] | None,
        typer.Option(help="What to print; by default, text."),
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report.")] = None,
    context: Annotated[
        bool, typer.Option("--context", help="Print the text of each line with a problem.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only the scores.")] = False,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[METRIC=]SCORE", help="Exit with 3 if `intact`, or METRIC, is lower. Repeatable."
        ),
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning"] | None,
        typer.Option(help="Exit with 3 if there is a problem of this severity, or a graver one."),
    ] = None,
    source_language: Annotated[
        str | None, takes("CODE", "The language of the sources in a folder; by default, en.")
    ] = None,
    exclude: Annotated[
        list[str] | None, takes("PATTERN", "Files to leave out, as in .gitignore. Repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None, takes("KIND|LABEL", "As in untranslated, NUMBER or 'lost URL'. Repeatable.")
    ] = None,
    ignore_entry: Annotated[
        list[str] | None, takes("KEY", "A key or a source text, with * for any text. Repeatable.")
    ] = None,
    baseline: Annotated[Path | None, takes("FILE", "Report only the problems that this file lacks.")] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Write today's problems to the baseline.")
    ] = False,
    config: Annotated[
        Path | None, takes("FILE", "Settings; by default, the nearest namesake.toml or pyproject.toml.")
    ] = None,
    changed: Annotated[
        bool,
        typer.Option("--changed", help="For a hook: skip excluded files and non-translations."),
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes for many files; by default, one a core.")
    ] = None,
) -> None:
    """Say what any translation lost, changed or invented."""
    from namesake.audit.options import read_options
    from namesake.cli.auditing import AuditRun

    if paths and (source or hypothesis or reference):
        raise NamesakeError(
            f"{paths[0]} has no option before it. Give either folders and localisation files, or "
            "--source and a --hypothesis before each output."
        )
    if json and format not in (None, "json"):
        raise NamesakeError(f"--json and --format {format} ask for two outputs. Give one.")
    given = {
        "paths": paths,
        "exclude": exclude,
        "glossary": glossary,
        "glossary-columns": glossary_columns,
        "pattern": pattern,
        "dialect": dialect,
        "languages": languages,
        "source-language": source_language,
        "skip-fuzzy": skip_fuzzy,
        "fail-under": fail_under,
        "fail-on": fail_on,
        "ignore": ignore,
        "ignore-entry": ignore_entry,
        "baseline": baseline,
    }
    run = AuditRun(
        read_options(given, config, paths or ([source] if source else [])),
        source=source,
        hypotheses=hypothesis or [],
        reference=reference,
        tagger=tagger,
        tokenize=tokenize,
        lowercase=lowercase,
        format="json" if json else format or "text",
        html=html,
        context=context,
        quiet=quiet,
        update_baseline=update_baseline,
        changed=changed,
        processes=jobs,
    )
    if status := run.run():
        raise typer.Exit(status)
