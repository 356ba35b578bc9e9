"""Named-entity taggers. A new type is one module and one entry in `TAGGERS`."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from namesake.annotate.taggers.command import CommandTagger
from namesake.annotate.taggers.deeppavlov import DeepPavlovTagger
from namesake.annotate.taggers.spacy import SpacyTagger
from namesake.config.tagger import Tagger as Settings
from namesake.errors import NamesakeError
from namesake.text.spans import Span


class Tagger(Protocol):
    def tag(self, lines: Iterable[str]) -> Iterator[list[Span]]:
        """For each line in turn, its names: sorted spans with no overlap."""
        ...

    def count_parameters(self) -> int | None:
        """None if that cannot be known."""
        ...


def _load_transformers(settings: Settings, threads: int | None) -> Tagger:
    # Imported here because torch takes seconds to load.
    from namesake.annotate.taggers.transformers import TransformersTagger

    return TransformersTagger(settings.model, threads, settings.precision)


TAGGERS: dict[str, Callable[[Settings, int | None], Tagger]] = {
    "transformers": _load_transformers,
    "spacy": SpacyTagger,
    "deeppavlov": DeepPavlovTagger,
    "command": CommandTagger,
}


def load_tagger(settings: Settings, threads: int | None = None) -> Tagger:
    if settings.type not in TAGGERS:
        raise NamesakeError(f"Unknown tagger type '{settings.type}'. Use one of: {', '.join(TAGGERS)}.")
    return TAGGERS[settings.type](settings, threads)


def settings_named(name: str) -> Settings:
    """From `TYPE`, `TYPE:MODEL`, `command:PROGRAM ARGUMENTS`, or the name of a transformers model."""
    kind, _, model = name.partition(":")
    if kind not in TAGGERS:
        return Settings(model=name)
    if kind != "command":
        return Settings(type=kind, model=model) if model else Settings(type=kind)
    try:
        return Settings(type=kind, command=shlex.split(model))
    except ValueError:
        raise NamesakeError(
            f"Cannot read the tagger '{name}'. Write 'command:PROGRAM ARGUMENTS', with all quotes closed."
        ) from None


def tagger_named(name: str) -> Tagger:
    return load_tagger(settings_named(name))
