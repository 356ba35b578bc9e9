"""The parts of a system that each stage depends on. Systems that agree on a part share its files."""

import hashlib
from collections.abc import Iterable
from typing import Any, ClassVar

from pydantic import Field
from pydantic_core import to_json

from namesake.config.experiment import Experiment
from namesake.config.kinds import FairseqSystem, FineTunedSystem, TrainedSystem
from namesake.config.released import stable_dump
from namesake.config.system import RUN_KEYS, Entities, Factors, Model, Pointer, Section, Swaps, Training
from namesake.text.spans import NAME_LABELS, NUMBER_LABELS, PATTERN_LABELS, Span


class Part(Section):
    released_as: ClassVar[str]

    def key(self) -> str:
        """A short name for these settings."""
        return hashlib.sha256(to_json(stable_dump(self, self.released_as, for_key=True))).hexdigest()[:10]


class Start(Part):
    """The pretrained model that is fine-tuned."""

    released_as = "start"
    model: str
    prefix: str | None = None


class Treatment(Part):
    """All that changes a system's training text."""

    released_as = "treatment"
    patterns: dict[str, str] = Field(default_factory=dict)
    masked: bool = False
    mask_labels: list[str] | None = None
    dictionary: bool = False
    indices: int = 0
    inject: float = 0.0
    factor_labels: list[str] = Field(default_factory=list)
    entities: bool = False
    copies: bool = False
    swaps: Swaps | None = None
    hints: bool = False
    names: str | None = None
    name_labels: list[str] = Field(default_factory=list)
    start: Start | None = None
    spelling: str | None = None  # Of the masks, for a pretrained model.
    corpora: list[str] | None = None  # If they are not the shared ones.

    def to_mask(self, spans: Iterable[Span]) -> list[Span]:
        return [s for s in spans if self.masked and (self.mask_labels is None or s.label in self.mask_labels)]

    def to_factor(self, spans: Iterable[Span]) -> list[Span]:
        return [span for span in spans if span.label in self.factor_labels]


class Network(Part):
    """All that changes a system's weights."""

    released_as = "network"
    treatment: Treatment
    fairseq: str | None = None  # The architecture, if fairseq trains it.
    factors: Factors | None
    entities: Entities | None
    pointer: Pointer | None = None
    mask_weight: float
    model: Model
    training: Training
    seed: int


def name_labels(experiment: Experiment) -> list[str]:
    """The labels of the source tagger, for which masks are reserved."""
    tagger = experiment.taggers.get(experiment.languages.source)
    return tagger.labels if tagger else []


def network_of(system: TrainedSystem, experiment: Experiment, seed: int) -> Network:
    entities = system.entities
    if entities and not (entities.source_tags or entities.target_tags):
        entities = None  # With every part off, it is the network without them.
    masks, factor_labels = system.masks, system.factors.labels if system.factors else []
    names_wanted = (masks and masks.dictionary) or not set(factor_labels).isdisjoint(NAME_LABELS)
    corpora = [name for name in experiment.corpora if name in (system.corpora or ())]
    treatment = Treatment(
        corpora=corpora if corpora and corpora != list(experiment.shared_corpora()) else None,
        patterns=experiment.patterns if masks or factor_labels else {},
        masked=masks is not None,
        mask_labels=sorted(set(masks.labels)) if masks and masks.labels is not None else None,
        dictionary=bool(names_wanted and experiment.dictionary),
        indices=experiment.subwords.mask_indices if masks and masks.indexed else 0,
        inject=masks.inject if masks else 0.0,
        factor_labels=factor_labels,
        entities=entities is not None,
        copies=bool(system.pointer and system.pointer.alignment_weight),
        swaps=system.swaps,
        hints=system.hints,
        names=system.names,
        name_labels=name_labels(experiment) if system.names else [],
    )
    model = system.model
    if isinstance(system, FineTunedSystem):
        treatment, model = _for_fine_tuning(treatment, system), Model(dropout=model.dropout)
    return Network(
        treatment=treatment,
        fairseq=system.architecture if isinstance(system, FairseqSystem) else None,
        factors=system.factors,
        entities=entities,
        pointer=system.pointer,
        mask_weight=masks.loss_weight if masks else 1.0,
        model=model,
        training=Training(**system.training.model_dump(exclude=set(RUN_KEYS))),
        seed=seed,
    )


def _for_fine_tuning(treatment: Treatment, system: FineTunedSystem) -> Treatment:
    """With the guarantee, the model sees plain numbers in training, as it does when it translates."""
    changes: dict[str, Any] = {"start": Start(model=system.pretrained, prefix=system.prefix), "indices": 0}
    if masks := system.masks:
        shown = NUMBER_LABELS if system.decoding.guarantee and masks.show_numbers else ()
        found = {*PATTERN_LABELS, *NAME_LABELS, *treatment.patterns}.difference(shown)
        labels = sorted(found) if masks.labels is None else treatment.mask_labels
        changes |= {"mask_labels": labels, "spelling": masks.spellings[0]}
    return treatment.model_copy(update=changes)
