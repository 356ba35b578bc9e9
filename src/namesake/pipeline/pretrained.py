"""A pretrained system's model folder. It names the weights by their commit, and does not copy them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from namesake.backends.folder import GLOSSARY
from namesake.backends.pretrained.description import NUMBER_LABELS, Description, read_description
from namesake.backends.pretrained.hub import HUB_NAME, find_checkpoint, model_files
from namesake.config.experiment import Experiment
from namesake.config.kinds import PretrainedSystem
from namesake.config.system import Masks
from namesake.errors import NamesakeError
from namesake.text.files import write_records


def model_name(system: PretrainedSystem, experiment: Experiment) -> str:
    """A folder's path starts at `data_folder`."""
    folder = experiment.locate(system.pretrained)
    return str(folder) if folder.is_dir() else system.pretrained


def check_model_name(key: str, system: PretrainedSystem, experiment: Experiment) -> None:
    name = model_name(system, experiment)
    if not (Path(name).is_dir() or HUB_NAME.fullmatch(name)):
        raise NamesakeError(f"`{key}`: there is no folder {name}, and that is no Hugging Face id either.")


def local_files(system: PretrainedSystem, experiment: Experiment) -> list[str]:
    folder = experiment.locate(system.pretrained)
    return list(map(str, model_files(folder))) if folder.is_dir() else []


def description_of(system: PretrainedSystem, experiment: Experiment) -> dict[str, Any]:
    """As plain values, in which Snakemake can see a change."""
    masks, decoding = (
        system.masks or Masks(),
        system.decoding.model_copy(update={"guarantee": system.is_protected}),
    )
    return Description(
        model=model_name(system, experiment),
        languages=experiment.languages,
        prefix=system.prefix,
        spellings=masks.spellings,
        always_masked=[*(masks.labels or ()), *(() if masks.show_numbers else NUMBER_LABELS)],
        patterns=dict(experiment.patterns) if system.is_protected else {},
        decoding=decoding,
    ).model_dump()


def pin(folder: str, described: Mapping[str, Any], glossary: str | None) -> None:
    """Fetch and convert the model, so that decoding needs no network, and write its folder."""
    from namesake.backends.pretrained.backend import PretrainedBackend
    from namesake.find.glossary_files import read_glossary

    checkpoint = find_checkpoint(described["model"])
    description = Description.model_validate({**described, "model": checkpoint.name})
    PretrainedBackend(checkpoint, description).configured({})
    if glossary:
        write_records(Path(folder) / GLOSSARY, read_glossary(glossary, *description.languages.both()))
    description.save(Path(folder))


def pinned_models(folders: Iterable[str]) -> dict[str, str]:
    """For each system, its model's id and commit. Of a local folder, only the name is recorded."""
    names = {Path(folder).name: read_description(Path(folder)).model or "" for folder in folders}
    return {system: Path(name).name if Path(name).is_absolute() else name for system, name in names.items()}
