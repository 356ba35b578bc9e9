"""`namesake annotate`."""

from typing import Annotated

import typer

from namesake.cli.options import (
    GlossaryColumns,
    GlossaryFiles,
    Input,
    Output,
    PatternOptions,
    reading,
    writing,
)


def annotate(
    input_file: Input = None,
    output_file: Output = None,
    glossary: GlossaryFiles = None,
    glossary_columns: GlossaryColumns = None,
    pattern: PatternOptions = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The text's language. Words in another script are then spans."),
    ] = None,
    tagger: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Find names too: `transformers`, or a model's name or folder."),
    ] = None,
) -> None:
    """Print the spans of each line, as one JSON object a line."""
    from namesake.annotate.listing import list_spans
    from namesake.annotate.taggers import tagger_named
    from namesake.find.finder import Finder
    from namesake.find.glossary import Glossary
    from namesake.find.glossary_files import read_glossary
    from namesake.find.patterns import Patterns, parse_pattern_options

    terms = Glossary(
        entry for path in glossary or [] for entry in read_glossary(path, language, None, glossary_columns)
    )
    finder = Finder(Patterns(parse_pattern_options(pattern or [])), terms).full(language)
    with reading(input_file) as (source, name), writing(output_file) as sink:
        list_spans(source, name, sink, finder, tagger_named(tagger) if tagger else None)
