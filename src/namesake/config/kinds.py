"""The kinds of system. A new kind is one class here, and its place in `KINDS`."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, SerializeAsAny, create_model, model_validator

from namesake.config.endpoint import PublicEndpoint
from namesake.config.system import (
    Decoding,
    Entities,
    Factors,
    Masks,
    Model,
    Pointer,
    Section,
    Swaps,
    Training,
)

# The experiment hands these to every system, and a kind takes those that it has.
SHARED_KEYS = ("model", "training", "decoding")


class System(Section):
    chosen_by: ClassVar[str] = ""  # The key that makes a system one of this kind, as a user would add it.

    preset: str | None = Field(
        default=None, description="The preset to start from; by default, the system's name."
    )
    sweep: str | None = Field(
        default=None, description="Set for you: the entry whose lists gave this system."
    )
    swept: dict[str, Any] = Field(default={}, description="Set for you: its values from those lists.")


class FinishedSystem(System):
    chosen_by = "translations"
    translations: dict[str, str] = Field(
        min_length=1, description="An outside system: its finished file for each test set."
    )


class CopySystem(System):
    chosen_by = "copy_source: true"
    copy_source: bool = Field(default=False, description="Give the source back, as a floor for every score.")


class RunningSystem(System):
    """It translates during the experiment, so its input can be masked."""

    masks: Masks | None = Field(default=None, description="Replace spans by masks.")
    decoding: Decoding = Field(default=Decoding(), description="Overrides of the experiment's `decoding`.")


class OutsideSystem(RunningSystem):
    cache: bool | None = Field(
        default=None, description="Keep its answers on disk; by default, an endpoint's but not a command's."
    )


class EndpointSystem(OutsideSystem):
    chosen_by = "endpoint"
    endpoint: PublicEndpoint = Field(description="An outside system: an OpenAI-compatible chat endpoint.")


class CommandSystem(OutsideSystem):
    chosen_by = "command"
    command: list[str] = Field(
        min_length=1,
        description="An outside system: a program and its arguments, which translate stdin to stdout.",
    )


class WithPretrainedModel(RunningSystem):
    pretrained: str = Field(
        min_length=1,
        description="A Hugging Face model: its folder, `ID` or `ID@revision`. `masks` protects it.",
    )
    prefix: str | None = Field(
        default=None, description="What a pretrained model reads before each sentence, if not the usual."
    )

    @property
    def is_protected(self) -> bool:
        return self.masks is not None or self.decoding.guarantee


class PretrainedSystem(WithPretrainedModel):
    chosen_by = "pretrained"


class TrainedSystem(RunningSystem):
    corpora: list[str] | None = Field(
        default=None, min_length=1, description="The corpora to train on; by default, the shared ones."
    )
    names: str | None = Field(
        default=None,
        description="Show the source tagger's names as `placeholder`, `code-switch` or `brackets`.",
    )
    factors: Factors | None = Field(default=None, description="Mark spans with source factors.")
    entities: Entities | None = Field(default=None, description="Train with tag heads and the entity loss.")
    pointer: Pointer | None = Field(default=None, description="Let the network copy source subwords.")
    swaps: Swaps | None = Field(default=None, description="Add training pairs with their names swapped.")
    hints: bool = Field(default=False, description="Show how the training data translates each known name.")
    model: Model = Field(default=Model(), description="Overrides of the experiment's `model`.")
    training: Training = Field(default=Training(), description="Overrides of the experiment's `training`.")
    seeds: list[NonNegativeInt] | None = Field(
        default=None,
        min_length=1,
        description="Train once with each; by default, with the experiment's `seed`.",
    )

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        self._check_backend()
        if self.decoding.tag_loss and not (self.entities and self.entities.target_tags):
            raise ValueError("`decoding.tag_loss` needs the decoder's tag head; add `entities: {}`")
        if self.decoding.guarantee and self.names not in (None, "placeholder"):
            raise ValueError("with the guarantee, `names` can only be `placeholder`")
        is_new = not isinstance(self, WithPretrainedModel)
        if is_new and self.masks is None and (self.decoding.guarantee or self.decoding.demask == "aligner"):
            raise ValueError("the guarantee and the aligner work on masks; add `masks: {}` to this system")
        if is_new and self.training.learning_rate is None:
            raise ValueError("give `training.learning_rate` a number")
        if self.training.r_drop and not self.model.dropout:
            raise ValueError("`training.r_drop` compares two draws of dropout; set `model.dropout` too")
        if self.model.joint_windows and (self.entities or self.pointer):
            raise ValueError("joint attention has no encoder for `entities` or a `pointer`; remove them")
        factors = self.factors
        if factors and factors.combine == "concat" and factors.size * len(factors.labels) >= self.model.width:
            raise ValueError("the concatenated factors fill the model's width; lower `factors.size`")
        return self

    def _check_backend(self) -> None:
        """Refuse what this kind's toolkit cannot do, before asking for anything that it would need."""


class NativeSystem(TrainedSystem):
    """Namesake's own network: the kind of a system that chooses no other."""


class FineTunedSystem(WithPretrainedModel, TrainedSystem):
    chosen_by = "fine_tune: true"
    fine_tune: bool = Field(default=False, description="Train the `pretrained` model further on the corpora.")

    def _check_backend(self) -> None:
        ours_alone = {
            "names": self.names,
            "model.joint_windows": self.model.joint_windows,
            "factors": self.factors,
            "pointer": self.pointer,
            "masks.loss_weight": self.masks and self.masks.loss_weight != 1,
            "decoding.demask: aligner": self.decoding.demask == "aligner",
            "decoding.tag_loss": self.decoding.tag_loss,
            "training.optimiser: muon": self.training.optimiser == "muon",
            "training.start_from": self.training.start_from,
        }
        if given := [key for key, value in ours_alone.items() if value]:
            raise ValueError(f"a pretrained model cannot be fine-tuned with `{given[0]}`; remove that")


class FairseqSystem(TrainedSystem):
    chosen_by = "backend: fairseq"
    backend: Literal["namesake", "fairseq"] = Field(
        default="namesake", description="The toolkit that trains and decodes."
    )
    architecture: Literal["transformer", "lstm", "lightconv", "dynamicconv"] = Field(
        default="transformer", description="All but the first need `backend: fairseq`."
    )

    def _check_backend(self) -> None:
        training = self.training
        ours_alone = {
            "factors": self.factors,
            "entities": self.entities,
            "model.joint_windows": self.model.joint_windows,
            "pointer": self.pointer,
            "masks.loss_weight": self.masks and self.masks.loss_weight != 1,
            "decoding.guarantee": self.decoding.guarantee,
            "training.optimiser: muon": training.optimiser == "muon",
            "training.schedule: plateau": training.schedule == "plateau",
            "training.r_drop": training.r_drop,
            "training.start_from": training.start_from,
        }
        if given := [key for key, value in ours_alone.items() if value]:
            raise ValueError(
                f"fairseq cannot do `{given[0]}`; change that for this system, or remove `backend`"
            )


KINDS: tuple[type[System], ...] = (
    FinishedSystem,
    CopySystem,
    CommandSystem,
    EndpointSystem,
    FineTunedSystem,
    PretrainedSystem,
    FairseqSystem,
    NativeSystem,
)

_FIELDS: dict[str, Any] = {
    key: (field.rebuild_annotation() | None, Field(default=None, description=field.description))
    if field.is_required()
    else (field.annotation, field)
    for kind in KINDS
    for key, field in kind.model_fields.items()
}
# The keys of all kinds as one section, for the docs and for editors, since a preset may choose the kind.
WrittenSystem = create_model("WrittenSystem", __base__=Section, **_FIELDS)


def kind_of(settings: Mapping[str, Any]) -> type[System]:
    given = _given(settings)
    return next((kind for kind in KINDS if kind.chosen_by.partition(":")[0] in given), NativeSystem)


def _given(settings: Mapping[str, Any]) -> list[str]:
    """The known keys that differ from their defaults. A stored config may spell the others too."""
    return [
        key
        for key, field in WrittenSystem.model_fields.items()
        if settings.get(key, field.default) != field.default
    ]


def _parse(settings: Any) -> Any:
    if not isinstance(settings, Mapping):
        return settings
    kind = kind_of(settings)
    foreign = set(WrittenSystem.model_fields) - set(kind.model_fields)
    if key := next((key for key in _given(settings) if key in foreign and key not in SHARED_KEYS), None):
        if kind is PretrainedSystem and key in FineTunedSystem.model_fields:
            raise ValueError(f"`{key}` is for training; add `fine_tune: true`, or remove it")
        if kind.chosen_by:
            raise ValueError(f"a system with `{kind.chosen_by}` cannot have `{key}`; remove one of them")
        owner = next(other for other in KINDS if key in other.model_fields)
        raise ValueError(f"to set `{key}`, add `{owner.chosen_by}`")
    return kind.model_validate({key: value for key, value in settings.items() if key not in foreign})


AnySystem = Annotated[SerializeAsAny[System], BeforeValidator(_parse, json_schema_input_type=WrittenSystem)]
