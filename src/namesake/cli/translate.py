"""`namesake translate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from namesake.cli import engines
from namesake.cli.options import (
    EXIT_UNTRANSLATED,
    GlossaryColumns,
    GlossaryFiles,
    Input,
    Output,
    PatternOptions,
    is_stream,
    reading,
    writing,
)
from namesake.errors import NamesakeError
from namesake.progress import log


def translate(
    model: Annotated[
        str | None,
        typer.Argument(help="A model folder, or a Hugging Face id or folder; by default, OPUS-MT's model."),
    ] = None,
    languages: Annotated[
        str | None, typer.Option(metavar="SRC-TGT", help="The two languages, as in en-de.")
    ] = None,
    prefix: Annotated[
        str | None, typer.Option(help="What a pretrained model was trained to read before each sentence.")
    ] = None,
    input_file: Input = None,
    output_file: Output = None,
    glossary: GlossaryFiles = None,
    glossary_columns: GlossaryColumns = None,
    hints: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A glossary of names that the model may follow, inflect or ignore."
        ),
    ] = None,
    pattern: PatternOptions = None,
    dialect: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The format of texts that declare none, such as c, icu or java."),
    ] = None,
    beam: Annotated[int | None, typer.Option(help="The beam size; by default, the model's.")] = None,
    guarantee: Annotated[
        bool | None, typer.Option(help="Keep every protected span; by default, as the model says.")
    ] = None,
    localise_numbers: Annotated[
        bool | None,
        typer.Option("--localise-numbers/--copy-numbers", help="Swap separators for the target locale's."),
    ] = None,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Accept a file that names other languages.")
    ] = False,
    trust_command: Annotated[
        bool, typer.Option("--trust-command", help="Let the model run the tagger command that it names.")
    ] = False,
    command: engines.Command = None,
    endpoint: engines.EndpointUrl = None,
    served_model: engines.ServedModel = None,
    key_variable: engines.KeyVariable = None,
    parallel: engines.Parallel = None,
    timeout: engines.Timeout = None,
    cache: engines.Cache = True,
) -> None:
    """Translate lines of text, or fill in what a localisation file lacks.

    Exits with 3 if anything had to be left untranslated.
    """
    from namesake.cli.destinations import check_formats, check_not_an_input
    from namesake.find.dialects import parse_dialect_options
    from namesake.find.patterns import parse_pattern_options
    from namesake.formats.registry import is_fillable

    engine = engines.Engine(command, endpoint, served_model, key_variable, parallel, timeout, cache)
    engine.check(model is not None, languages, beam)
    if prefix is not None and engine.is_chosen:
        raise NamesakeError("--prefix is for a pretrained MODEL. Remove it.")
    if model and Path(model).is_file():
        raise NamesakeError(
            f"{model} is a file, but MODEL is a folder or an id. To translate it, put -i before it."
        )
    patterns = parse_pattern_options(pattern or [])
    dialects = parse_dialect_options(dialect or [])
    # A stream such as /dev/stdout may lead to a file, but that is only added to.
    output = output_file if output_file and not is_stream(output_file) else None
    check_formats(input_file, output)
    check_not_an_input(
        output,
        input_file,
        [*(glossary or []), *(hints or []), *filter(None, [model]), *(command or "").split()],
    )
    switches = {"beam": beam, "guarantee": guarantee, "localise_numbers": localise_numbers}
    with reading(input_file) as (source, name), writing(output_file) as sink:
        from namesake.cli.inputs import fill_document, translate_text
        from namesake.translator import Translator

        given = {key: value for key, value in switches.items() if value is not None}
        options: dict[str, Any] = {"glossary": glossary, "hints": hints, "patterns": patterns, **given}
        options["glossary_columns"] = glossary_columns
        if engine.is_chosen:
            translator = engine.translator(languages or "", **options)
        elif model or languages:
            options |= {"languages": languages, "prefix": prefix, "trust_command": trust_command}
            translator = Translator.load(model, **options)
        else:
            raise NamesakeError("Give a MODEL, --command or --endpoint, or --languages alone for OPUS-MT.")
        if (glossary or patterns) and not translator.decoding.guarantee:
            log.warning("without --guarantee, this model may drop terms and pattern matches.")
        if input_file and is_fillable(input_file):
            failures = fill_document(translator, input_file, output, sink, any_language, dialects)
        else:
            failures = translate_text(translator, source, name, sink, dialects)
    if failures:
        raise typer.Exit(EXIT_UNTRANSLATED)
