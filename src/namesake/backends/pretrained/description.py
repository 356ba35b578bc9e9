"""How to use a pretrained model. A folder that holds one as `namesake.json` is a model folder."""

from pathlib import Path

from pydantic import Field

from namesake.backends.folder import reading
from namesake.config.corpus import Languages
from namesake.config.system import Decoding, Masks, Section, Spelling
from namesake.errors import NamesakeError
from namesake.text.files import read_json, write_json

DESCRIPTION = "namesake.json"
FORMAT_VERSION = 1


class Description(Section):
    format_version: int = FORMAT_VERSION
    model: str | None = None  # `ID@commit`, or a folder. By default, the folder of this description.
    fine_tuned_from: str | None = None
    languages: Languages
    prefix: str | None = None  # What precedes each sentence. By default, it follows from the languages.
    spellings: list[Spelling] = Field(default=Masks().spellings, min_length=1)
    always_masked: list[str] = Field(default=[])  # Labels that it never sees, even without the guarantee.
    hint: str | None = None  # What follows a known name, with `#` for its translation, as in training.
    patterns: dict[str, str] = Field(default={})
    decoding: Decoding = Decoding(beam=4, guarantee=True)

    def save(self, folder: Path) -> None:
        write_json(folder / DESCRIPTION, self.model_dump())


def public_name(model: str) -> str:
    """A model's id and commit. Of a local folder, only the name is recorded."""
    return Path(model).name if Path(model).is_absolute() else model


def read_description(folder: Path) -> Description:
    with reading(folder):
        stored = read_json(folder / DESCRIPTION)
        if "format_version" in stored and stored["format_version"] > FORMAT_VERSION:
            raise NamesakeError(f"{folder} is from a later Namesake. Upgrade Namesake.")
        return Description.model_validate(stored)
