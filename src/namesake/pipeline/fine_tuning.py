"""Systems that train an existing model further. Its folder gives them their subwords and their size."""

from pathlib import Path
from typing import Any

from namesake.backends.folder import SUBWORDS, Manifest, read_manifest
from namesake.config.experiment import Experiment
from namesake.config.kinds import TrainedSystem
from namesake.config.parts import name_labels
from namesake.config.presets import SYSTEM_PRESETS
from namesake.config.system import Model
from namesake.errors import NamesakeError
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.protect.masks import reserved_masks
from namesake.protect.names import name_kinds


def start_folder(system: TrainedSystem, experiment: Experiment) -> Path | None:
    path = system.training.start_from
    return experiment.locate(path) if path else None


def with_size_of_start(name: str, system: TrainedSystem, experiment: Experiment) -> TrainedSystem:
    if not (folder := start_folder(system, experiment)):
        return system
    try:
        manifest = read_manifest(folder)
        _check_start(folder, manifest, system, experiment)
    except NamesakeError as error:
        raise NamesakeError(f"`systems.{name}.training.start_from`: {error}") from None
    size = {key: manifest.architecture.get(key) for key in Model.model_fields if key != "dropout"}
    changes: dict[str, Any] = {"model": system.model.model_copy(update=size)}
    # A short run cannot learn these from nothing, so a preset does not add them.
    preset = SYSTEM_PRESETS.get(system.preset or name, {})
    if "pointer" in preset and not manifest.architecture.get("pointer"):
        changes["pointer"] = None
    if "hints" in preset and not manifest.treatment.hints:
        changes["hints"] = False
    return system.model_copy(update=changes)


def borrowed_subwords(experiment: Experiment) -> Path | None:
    """All systems of an experiment share one subword model, so that they compare fairly."""
    trained = experiment.systems_of(TrainedSystem).values()
    folders = [folder for system in trained if (folder := start_folder(system, experiment))]
    for other in folders[1:]:
        if Vocabulary.load(other / SUBWORDS).spellings != Vocabulary.load(folders[0] / SUBWORDS).spellings:
            raise NamesakeError(
                f"`training.start_from`: {folders[0]} and {other} have different subwords. "
                "Train each further in an experiment of its own."
            )
    if not folders:
        return None
    wanted = reserved_masks(experiment.subwords.mask_indices, name_kinds(name_labels(experiment)))
    if missing := set(wanted) - set(Vocabulary.load(folders[0] / SUBWORDS).masks):
        raise NamesakeError(
            f"`training.start_from`: {folders[0]} has no mask {min(missing)}. Give `subwords.mask_indices` "
            "and the source tagger's `labels` the values that it was trained with."
        )
    return folders[0] / SUBWORDS


def _check_start(folder: Path, manifest: Manifest, system: TrainedSystem, experiment: Experiment) -> None:
    if folder.resolve().is_relative_to(Path("results", experiment.experiment).resolve()):
        raise NamesakeError(f"this experiment would overwrite {folder}. Give `experiment` a new name.")
    if manifest.backend != "namesake":
        raise NamesakeError(f"fairseq trained {folder}. Only Namesake's own networks can be trained further.")
    shape, factors = manifest.architecture, system.factors
    if shape["entity_features"] and not (system.entities and system.entities.source_tags):
        raise NamesakeError(f"{folder} was trained with `entities`. Add `entities: {{}}` to this system.")
    if shape.get("joint_windows") and (system.entities or system.pointer):
        raise NamesakeError(f"{folder} has joint attention, which takes no `entities` and no `pointer`.")
    if shape.get("pointer") and not system.pointer:
        raise NamesakeError(f"{folder} was trained with a `pointer`. Add `pointer: {{}}` to this system.")
    size = factors.size if factors and factors.combine == "concat" else None
    trained_with = manifest.treatment.factor_labels, shape["factor_size"]
    if shape["factors"] and trained_with != (factors.labels if factors else [], size):
        raise NamesakeError(f"{folder} was trained with other `factors`. Give this system the same.")
