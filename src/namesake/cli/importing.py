"""`namesake import`."""

from pathlib import Path
from typing import Annotated

import typer

from namesake.cli.options import takes
from namesake.errors import NamesakeError
from namesake.progress import log


def import_checkpoint(
    checkpoint: Annotated[Path, typer.Argument(help="A checkpoint of fairseq-train.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The new model folder.")],
    languages: Annotated[str, takes("de-en", "Its source and target language.")],
    data: Annotated[
        Path | None, takes("DIR", "The folder with dict.<language>.txt; by default, the checkpoint's.")
    ] = None,
    dictionary: Annotated[
        list[Path] | None, takes("FILE", "Or a shared dictionary; or twice, one for each side.")
    ] = None,
    sentencepiece: Annotated[
        Path | None, takes("FILE", "The sentencepiece model of the source side.")
    ] = None,
    bpe_codes: Annotated[Path | None, takes("FILE", "Or its codes, of subword-nmt or fastBPE.")] = None,
    moses: Annotated[bool, typer.Option("--moses", help="The text was tokenised by Moses.")] = False,
    lowercase: Annotated[bool, typer.Option("--lowercase", help="The text was lower-cased.")] = False,
) -> None:
    """Turn a fairseq Transformer into a model folder."""
    from namesake.backends.fairseq.importing import Trained, import_model
    from namesake.config.corpus import Languages
    from namesake.text.languages import parse_languages

    if not (subword_model := sentencepiece or bpe_codes) or (sentencepiece and bpe_codes):
        raise NamesakeError("Give the subword model, as either --sentencepiece or --bpe-codes.")
    source, target = parse_languages(languages)
    if dictionary and (data or len(dictionary) > 2):
        raise NamesakeError("Give either --data, or --dictionary once or twice.")
    files = dictionary or [(data or checkpoint.parent) / f"dict.{code}.txt" for code in (source, target)]
    trained = Trained(checkpoint, (files[0], files[-1]), subword_model, bool(sentencepiece), moses, lowercase)
    import_model(trained, Languages(source=source, target=target), output)
    log.info(f"The model is in {output}.")
