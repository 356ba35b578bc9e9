"""`namesake audit`."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from namesake.cli.options import GlossaryFiles, PatternOptions
from namesake.errors import NamesakeError
from namesake.progress import log

if TYPE_CHECKING:
    from namesake.audit.inputs import AuditInput
    from namesake.find.finder import Finder

EXIT_UNDER_GATE = 3


def audit(
    bilingual_file: Annotated[
        Path | None, typer.Argument(help="A PO, XLIFF or TMX file, in place of --source and --hypothesis.")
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
) -> None:
    """Say what any system's output lost, changed or invented."""
    from namesake.audit.auditor import Settings, audited
    from namesake.audit.gate import failures, parse_gates
    from namesake.evaluation.metrics import usable_metrics
    from namesake.find.dialects import parse_dialect_options

    if not reference and (tokenize or lowercase):
        raise NamesakeError("--tokenize and --lowercase change BLEU, which needs --reference.")
    metrics = usable_metrics(
        [need for need, given in (("reference", reference), ("tagger", tagger)) if given]
    )
    gates = parse_gates(fail_under or [], metrics)
    dialects = parse_dialect_options(dialect or [])
    inputs = _read_inputs(bilingual_file, source, hypothesis or [], reference, languages, skip_fuzzy)
    if html:
        _check_report_path(html, [inputs.source, *inputs.systems.values(), reference, *(glossary or [])])
    finder = _finder(glossary or [], pattern or [], inputs.languages)
    tagging = _tagging(tagger, inputs.languages[bool(reference)]) if tagger else {}
    gc.freeze()  # Spares the collector what was imported, during the audit and at exit.
    with audited(
        inputs, Settings(finder, tokenize=tokenize, lowercase=lowercase, dialects=dialects, **tagging)
    ) as found:
        if html:
            from namesake.audit.page import write_audit_page

            given: dict[str, Any] = {
                "glossary": glossary,
                "pattern": pattern,
                "dialect": dialect,
                "tagger": tagger,
                "fail_under": gates,
                "fail_on": fail_on,
            }
            given |= {"tokenize": tokenize, "lowercase": lowercase, "skip_fuzzy": skip_fuzzy}
            options = {"languages": list(inputs.languages)} | {k: v for k, v in given.items() if v}
            write_audit_page(html, found, options)
        if json:
            from namesake.audit.summary import as_json

            pieces = as_json(found)
        else:
            from namesake.audit.terminal import as_text

            pieces = as_text(found, problems=not quiet, context=context)
        sys.stdout.buffer.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
        sys.stdout.flush()
        if failed := list(failures(found, gates, fail_on)):
            log.info("\n".join(failed))
            raise typer.Exit(EXIT_UNDER_GATE)


def _read_inputs(
    bilingual: Path | None,
    source: Path | None,
    hypotheses: Sequence[str],
    reference: Path | None,
    languages: str | None,
    skip_fuzzy: bool,
) -> "AuditInput":
    from namesake.audit.inputs import bilingual_file, line_files
    from namesake.text.languages import parse_languages

    pair = parse_languages(languages) if languages else None
    if bilingual:
        if source or hypotheses or reference:
            raise NamesakeError(
                f"{bilingual} has no option before it. Give either one bilingual file, or --source and "
                "a --hypothesis before each output."
            )
        return bilingual_file(bilingual, pair, skip_fuzzy=skip_fuzzy)
    if not (source and hypotheses):
        raise NamesakeError("Give a PO, XLIFF or TMX file, or both --source and --hypothesis.")
    if not pair:
        raise NamesakeError("Give the languages, as in --languages de-en. Numbers are read by them.")
    return line_files(source, hypotheses, reference, pair)


def _check_report_path(html: Path, inputs: Sequence[Path | None]) -> None:
    if html.is_dir() or html.resolve() in {path.resolve() for path in inputs if path}:
        raise NamesakeError(f"--html would replace {html}. Give a new file's name, such as audit.html.")


def _finder(glossaries: Sequence[Path], patterns: Sequence[str], languages: tuple[str, str]) -> "Finder":
    from namesake.find.finder import Finder
    from namesake.find.glossary import Glossary
    from namesake.find.patterns import Patterns, parse_pattern_options

    entries = []
    if glossaries:
        from namesake.find.glossary_files import read_glossary

        entries = [entry for path in glossaries for entry in read_glossary(path, *languages)]
    return Finder(Patterns(parse_pattern_options(patterns)), Glossary(entries))


def _tagging(name: str, language: str) -> dict[str, Any]:
    from namesake.find.taggers import load_tagger, settings_named
    from namesake.text.languages import same_language

    settings = settings_named(name)
    if settings.model.startswith(("dslim/", "en_")) and not same_language(language, "en"):
        log.warning(f"{settings.model} knows only English, and is given '{language}'. Expect false alarms.")
    return {"tagger": load_tagger(settings), "tagger_name": settings.signature}
