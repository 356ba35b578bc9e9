"""The settings of a metric that another program computes, line by line."""

from typing import Self

from pydantic import model_validator

from namesake.config.system import Number, Section, setting


class Scorer(Section):
    command: list[str] = setting(
        [],
        "A program that prints a score for each line. In its arguments, `{source}`, `{hypothesis}` and "
        "`{reference}` stand for the files.",
    )
    comet: str | None = setting(None, "Or a COMET model: its Hugging Face id, or its checkpoint's path.")
    scale: Number | None = setting(
        None, "Multiplies the scores: by default 1, or 100 for COMET. Make it negative if lower is better."
    )

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.command) == bool(self.comet):
            raise ValueError("give either `command` or `comet`")
        if self.command and not any("{hypothesis}" in argument for argument in self.command):
            raise ValueError('give the command the file to score, as "{hypothesis}" in quotes')
        if self.scale == 0:
            raise ValueError("a `scale` of 0 makes every score 0; give another")
        return self
