"""The options of `namesake translate` that put an outside engine in place of a model."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from namesake.errors import NamesakeError

if TYPE_CHECKING:
    from namesake.translator import Translator

Command = Annotated[
    str | None,
    typer.Option(
        metavar="'PROGRAM ARGS'", help="In place of MODEL: a program that translates stdin to stdout."
    ),
]
EndpointUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="In place of MODEL: an OpenAI-compatible server.")
]
ServedModel = Annotated[str | None, typer.Option("--model", metavar="NAME", help="The endpoint's model.")]
KeyVariable = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The variable with the endpoint's key; by default, NAMESAKE_API_KEY."),
]
Parallel = Annotated[int | None, typer.Option(help="Requests to the endpoint at a time; by default, 4.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help="How long an engine may be silent; for an endpoint, 120 by default."
    ),
]
Cache = Annotated[bool, typer.Option(help="Keep an outside engine's answers on disk, and use those kept.")]


class Engine(NamedTuple):
    command: str | None
    endpoint: str | None
    model: str | None
    key_variable: str | None
    parallel: int | None
    timeout: float | None
    cache: bool

    @property
    def is_chosen(self) -> bool:
        return self.command is not None or self.endpoint is not None

    def check(self, has_model: bool, languages: str | None, beam: int | None) -> None:
        """Refuse options that do not go together."""
        if has_model + (self.command is not None) + (self.endpoint is not None) > 1:
            raise NamesakeError("Give only one of MODEL, --command and --endpoint.")
        for name in ("model", "key_variable", "parallel"):
            if getattr(self, name) is not None and self.endpoint is None:
                hint = " Name any other model without --model." if name == "model" else ""
                raise NamesakeError(f"--{name.replace('_', '-')} needs --endpoint.{hint}")
        if self.timeout is not None and not self.is_chosen:
            raise NamesakeError("--timeout needs --command or --endpoint.")
        if self.endpoint is not None and not self.model:
            raise NamesakeError("Say which model the endpoint is to use, with --model NAME.")
        if self.is_chosen and not languages:
            raise NamesakeError("Say which languages the engine translates, as in --languages en-de.")
        if self.is_chosen and beam is not None:
            raise NamesakeError("An outside engine does its own search. Remove --beam.")

    def translator(self, languages: str, **options: Any) -> "Translator":
        from namesake.translator import Translator

        settings = {"key_variable": self.key_variable, "parallel": self.parallel, "timeout": self.timeout}
        options |= {key: value for key, value in settings.items() if value is not None}
        if self.command is not None:
            return Translator.from_command(self.command, languages, cache=self.cache, **options)
        return Translator.from_endpoint(
            self.endpoint or "", self.model or "", languages, cache=self.cache, **options
        )
