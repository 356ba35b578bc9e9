"""Folders that stand for a pretrained model. They name its weights by their commit, and hold no copy."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from namesake.backends.folder import GLOSSARY
from namesake.backends.pretrained.description import Description, public_name, read_description
from namesake.backends.pretrained.hub import HUB_NAME, find_checkpoint, model_files
from namesake.config.experiment import Experiment
from namesake.config.kinds import FineTunedSystem, PretrainedSystem, WithPretrainedModel
from namesake.config.parts import Start, Treatment
from namesake.config.system import Masks
from namesake.errors import NamesakeError
from namesake.text.files import write_records
from namesake.text.spans import NUMBER_LABELS


def model_name(name: str, experiment: Experiment) -> str:
    """A folder's path starts at `data_folder`."""
    folder = experiment.locate(name)
    return str(folder) if folder.is_dir() else name


def check_model_name(key: str, system: WithPretrainedModel, experiment: Experiment) -> None:
    name = model_name(system.pretrained, experiment)
    if not (Path(name).is_dir() or HUB_NAME.fullmatch(name)):
        raise NamesakeError(f"`{key}`: there is no folder {name}, and that is no Hugging Face id either.")
    if Path(name).resolve().is_relative_to(Path("results", experiment.experiment).resolve()):
        raise NamesakeError(f"`{key}`: this experiment would overwrite {name}. Give `experiment` a new name.")


def local_files(name: str, experiment: Experiment) -> list[str]:
    folder = experiment.locate(name)
    return list(map(str, model_files(folder))) if folder.is_dir() else []


def description_of(system: PretrainedSystem, experiment: Experiment) -> dict[str, Any]:
    """As plain values, in which Snakemake can see a change."""
    masks, decoding = (
        system.masks or Masks(),
        system.decoding.model_copy(update={"guarantee": system.is_protected}),
    )
    return Description(
        model=model_name(system.pretrained, experiment),
        languages=experiment.languages,
        prefix=system.prefix,
        spellings=masks.spellings,
        always_masked=[*(masks.labels or ()), *(() if masks.show_numbers else NUMBER_LABELS)],
        patterns=dict(experiment.patterns) if system.is_protected else {},
        decoding=decoding,
    ).model_dump()


def fine_tuned_description(
    system: FineTunedSystem, treatment: Treatment, experiment: Experiment
) -> dict[str, Any]:
    """The model is shown masks and hints as it was in training."""
    from namesake.prepare.spelling import HINT

    return Description(
        languages=experiment.languages,
        prefix=system.prefix,
        spellings=(system.masks or Masks()).spellings,
        always_masked=treatment.mask_labels or [],
        hint=HINT if treatment.hints else None,
        patterns=dict(experiment.patterns) if system.is_protected else {},
        decoding=system.decoding,
    ).model_dump()


def start_description(start: Start, experiment: Experiment) -> dict[str, Any]:
    """Only what changes training, since any other key would make it run again."""
    languages = experiment.languages.model_dump()
    return {"model": model_name(start.model, experiment), "prefix": start.prefix, "languages": languages}


def pin_start(folder: str, described: Mapping[str, Any]) -> None:
    """With the model's subwords and info, which are all of the converted model but its weights."""
    from namesake.backends.pretrained.cache import converted
    from namesake.backends.pretrained.network import WEIGHTS

    pin(folder, described, None)
    checkpoint = find_checkpoint(described["model"])
    checkpoint.with_weights()  # Training reads them, perhaps on a node with no network.
    source = converted(checkpoint, WEIGHTS["auto"])
    for file in (*source.glob("*.json"), *source.glob("*.spm")):
        shutil.copyfile(file, Path(folder) / file.name)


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
    """For each system, the model that it runs or that it started from."""
    described = {Path(folder).name: read_description(Path(folder)) for folder in folders}
    return {system: one.fine_tuned_from or public_name(one.model or "") for system, one in described.items()}
