"""From parsed YAML to checked settings, or to one message that names the mistake."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from itertools import product
from typing import Any, TypeVar, get_origin

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from namesake.config.corpus import Cleaning
from namesake.config.experiment import Experiment, Scoring
from namesake.config.kinds import SHARED_KEYS, FineTunedSystem, PretrainedSystem, TrainedSystem, kind_of
from namesake.config.presets import (
    EXPERIMENT_PRESETS,
    FINE_TUNING,
    ONLY_WHEN_TRAINED,
    ONLY_WITH_TAGGER,
    SYSTEM_PRESETS,
)
from namesake.config.reference import section_in
from namesake.config.system import Decoding, Model, Section, Training
from namesake.errors import NamesakeError

Settings = TypeVar("Settings", bound=BaseModel)

PLAIN_VALUE = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?|[Tt]rue|[Ff]alse|null|")
EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text, in quotes if need be",
    "list_type": "a list, such as [a, b]",
    "dict_type": "a mapping of keys to values",
    "model_type": "a mapping of keys to values",
}
NAME_FORM = "a name or code of letters, digits and `_`, with no spaces or slashes"
FORMS = {"wheel": "`name==version`", "sha256": "64 hexadecimal digits", "md5": "32 hexadecimal digits"}
# Settings that are lists in their own right.
LIST_KEYS = ("corpora", "labels", "seeds", "command", "spellings", "joint_windows")


class _Shared(Section):
    """Checked before they are copied into systems and sets, so that a mistake is named where it was made."""

    model: Model = Model()
    training: Training = Training()
    decoding: Decoding = Decoding()
    cleaning: Cleaning = Cleaning()
    scoring: Scoring = Scoring()


def load_experiment(raw: Mapping[str, Any]) -> Experiment:
    settings = dict(raw)
    if (preset := settings.get("preset")) is not None:
        check_choice("preset", preset, EXPERIMENT_PRESETS)
        settings = overlay(EXPERIMENT_PRESETS[preset], settings)
    for group in ("corpora", "test_sets"):
        if isinstance(sets := settings.get(group), Mapping) and isinstance(settings.get("cleaning"), Mapping):
            settings[group] = {name: _with_cleaning(own, settings["cleaning"]) for name, own in sets.items()}
    if isinstance(systems := settings.get("systems"), Mapping):
        shared = {key: settings[key] for key in SHARED_KEYS if key in settings}
        skipped = settings.pop("skip_systems") if isinstance(settings.get("skip_systems"), list) else []
        for name in skipped:
            check_choice("skip_systems", name, systems)
        validate(_Shared, shared)
        for_fine_tuning = _shared_with_fine_tuned(shared, systems.values())
        settings["systems"] = {}
        for entry in (name for name in systems if name not in skipped):
            sections = for_fine_tuning if _kind(systems[entry]) is FineTunedSystem else shared
            system = _expand(entry, systems[entry], sections, bool(settings.get("taggers")))
            is_mapping = isinstance(system, Mapping)
            for name, point in expand_sweep(entry, system) if is_mapping else [(entry, system)]:
                if name in settings["systems"]:
                    raise NamesakeError(f"`systems.{entry}` gives a second system named {name}. Rename one.")
                settings["systems"][name] = point
        if skipped and "scoring" in settings:
            settings["scoring"] = _without_skipped(settings["scoring"], skipped, settings["systems"])
    return validate(Experiment, settings)


def validate(schema: type[Settings], settings: Mapping[str, Any]) -> Settings:
    try:
        return schema.model_validate(settings)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, and the misspelling is the better clue.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise NamesakeError(_explain(schema, first)) from None


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = overlay(base[key], value) if both_mappings else value
    return merged


def with_types(value: Any) -> Any:
    """Snakemake hands over the nested values of `--config` as text, numbers and switches too."""
    if isinstance(value, Mapping):
        return {key: with_types(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_types(inner) for inner in value]
    return yaml.safe_load(value) if isinstance(value, str) and PLAIN_VALUE.fullmatch(value) else value


def check_choice(key: str, value: object, choices: Iterable[str]) -> None:
    known = list(choices)
    if value not in known:
        raise NamesakeError(f"`{key}`: `{value}` is not known. {_suggest(str(value), known)}")


def _suggest(given: str, choices: list[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(given.lower(), by_lower_case, n=1):
        return f"Did you mean `{by_lower_case[close[0]]}`?"
    return f"Choose from: {', '.join(choices)}."


def _without_skipped(scoring: Any, skipped: list[str], systems: Mapping[str, Any]) -> Any:
    """A pair to compare goes with either of its systems, which may be a point of a sweep."""
    pairs = validate(_Shared, {"scoring": scoring}).scoring.compare
    starts = tuple(f"{entry}-" for entry in skipped)
    gone = {name for pair in pairs for name in pair if name not in systems and f"{name}-".startswith(starts)}
    return {**scoring, "compare": [pair for pair in pairs if gone.isdisjoint(pair)]}


def _with_cleaning(own: Any, shared: Mapping[str, Any]) -> Any:
    """A set's own filters are changes to the experiment's."""
    if not (isinstance(own, Mapping) and isinstance(own.get("cleaning"), Mapping)):
        return own
    validate(_Shared, {"cleaning": shared})
    return overlay({"cleaning": shared}, own)


def _kind(own: Any) -> type:
    return kind_of(own if isinstance(own, Mapping) else {})


def _shared_with_fine_tuned(shared: Mapping[str, Any], systems: Iterable[Any]) -> dict[str, Any]:
    """A rate that was chosen for networks that start from nothing would ruin a pretrained one."""
    kinds = set(map(_kind, systems)) - {FineTunedSystem}
    is_mixed = any(issubclass(kind, TrainedSystem) for kind in kinds)
    return overlay(shared, FINE_TUNING) if is_mixed else overlay(FINE_TUNING, shared)


def _expand(name: str, own: Any, shared: Mapping[str, Any], has_tagger: bool) -> Any:
    """A system is the experiment's sections, then its preset, then its own settings."""
    if not own and name not in SYSTEM_PRESETS:
        raise NamesakeError(
            f"`systems.{name}` has no settings and is no preset. {_suggest(str(name), list(SYSTEM_PRESETS))}"
        )
    own = {} if own is None else own
    if not isinstance(own, Mapping):
        return own
    # Copying takes no settings, so a system of that name with some is the user's own.
    is_preset = name in SYSTEM_PRESETS and not (name == "copy" and own)
    preset = own.get("preset") or (name if is_preset else "baseline")
    check_choice(f"systems.{name}.preset", preset, SYSTEM_PRESETS)
    left_out: tuple[str, ...] = () if has_tagger else ONLY_WITH_TAGGER.get(preset, ())
    kind = kind_of(own)
    if kind is PretrainedSystem and own.get("training"):
        raise NamesakeError(f"`systems.{name}` has `training`. Add `fine_tune: true`, or remove it.")
    left_out += () if issubclass(kind, TrainedSystem) else ONLY_WHEN_TRAINED
    left_out += ("pointer",) if kind is FineTunedSystem else ()
    parts = {key: value for key, value in SYSTEM_PRESETS[preset].items() if key not in left_out}
    own = overlay(parts, own)
    # Muon is the default, and fairseq lacks it.
    adam = {"training": {"optimiser": "adam"}} if own.get("backend") == "fairseq" else {}
    return overlay(overlay(shared, adam), own)


def _explain(schema: type[BaseModel], problem: ErrorDetails) -> str:
    location = [part for part in problem["loc"] if part != "[key]"]
    key = ".".join(map(str, location))
    kind = problem["type"]
    if kind == "extra_forbidden":
        return f"`{key}` is not a known key. {_suggest(str(location[-1]), _keys_at(schema, location[:-1]))}"
    if kind == "missing":
        return f"`{key}` is missing. Add it; docs/config.md describes every key."
    if kind == "value_error":
        return f"`{key}`: {problem['ctx']['error']}."
    if kind == "string_pattern_mismatch":
        return f"`{key}` is {problem['input']!r}. Make it {FORMS.get(str(location[-1]), NAME_FORM)}."
    if kind in EXPECTED:
        return f"`{key}` is {problem['input']!r}. Make it {EXPECTED[kind]}."
    return f"`{key}` is {problem['input']!r}. {problem['msg']}."


def _keys_at(section: type[BaseModel], location: list[str | int]) -> list[str]:
    parts = (part for part in location if not isinstance(part, int))
    for part in parts:
        annotation = section.model_fields[str(part)].annotation
        if get_origin(annotation) is dict:
            next(parts, None)
        section = section_in(annotation) or section
    return list(section.model_fields)


def expand_sweep(name: str, system: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """A system for each combination of lists: `alpha: [0.3, 0.6]` gives `grid-alpha0.3` and so on."""
    axes = dict(_axes(system, ()))
    if not axes:
        yield name, system
        return
    for path, values in axes.items():
        if not values:
            raise NamesakeError(f"`systems.{name}.{'.'.join(path)}` is an empty list. Give it a value.")
    for combination in product(*axes.values()):
        point, swept, suffix = deepcopy(dict(system)), {}, ""
        for path, value in zip(axes, combination, strict=True):
            section = point
            for key in path[:-1]:
                section = section[key]
            section[path[-1]] = swept[".".join(path)] = value
            suffix += f"-{path[-1]}{str(value).lower()}"
        yield name + suffix, point | {"sweep": name, "swept": swept}


def _axes(section: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from _axes(value, (*path, str(key)))
        elif isinstance(value, list) and key not in LIST_KEYS:
            yield (*path, str(key)), value
