"""The config's JSON Schema, for editors. It describes what users write, before presets and sweeps apply."""

import json
from copy import deepcopy
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from namesake.config.corpus import File
from namesake.config.experiment import Experiment, JudgmentExperiment
from namesake.config.loading import LIST_KEYS
from namesake.config.presets import EXPERIMENT_PRESETS, SYSTEM_PRESETS

# The newest draft that most editors read.
DIALECT = "http://json-schema.org/draft-07/schema#"
DEFINITIONS = "#/definitions/"
EXPONENT = r"^\d+\.?\d*[eE][-+]?\d+$"
NOT_SWEPT = (*LIST_KEYS, "preset", "sweep", "swept")


def schema_text() -> str:
    _, generated = models_json_schema(
        [(Experiment, "validation"), (JudgmentExperiment, "validation")],
        ref_template=DEFINITIONS + "{model}",
        schema_generator=_AsWritten,
    )
    sections = generated["$defs"]
    keys = sections["Experiment"]["properties"]
    keys["preset"] = _choice(keys["preset"], list(EXPERIMENT_PRESETS))
    system = _swept("WrittenSystem", sections)
    system_keys = sections["SweptWrittenSystem"]["properties"]
    system_keys["preset"] = _choice(system_keys["preset"], list(SYSTEM_PRESETS))
    # Only a preset's name says enough by itself.
    keys["systems"]["additionalProperties"] = system
    keys["systems"]["properties"] = {name: {"anyOf": [system, {"type": "null"}]} for name in SYSTEM_PRESETS}
    del sections["WrittenSystem"], sections["System"]
    schema = {
        "$schema": DIALECT,
        "title": "A Namesake experiment",
        "if": {"required": ["judgment"]},
        "then": {"$ref": DEFINITIONS + "JudgmentExperiment"},
        "else": {"$ref": DEFINITIONS + "Experiment"},
        "definitions": sections,
    }
    return json.dumps(schema, ensure_ascii=False, indent=2) + "\n"


class _AsWritten(GenerateJsonSchema):
    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        """Bounds that come after a validator would keep pydantic's own names, which editors ignore."""
        bounds = self.ValidationsMapping.numeric
        return {bounds.get(key, key): value for key, value in super().generate_inner(schema).items()}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        """To a YAML 1.1 parser, `5e-4` is text."""
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": EXPONENT}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        """Pydantic would let a key that misses the pattern pass, with any value."""
        mapping = super().dict_schema(schema)
        for pattern, values in mapping.pop("patternProperties", {}).items():
            mapping |= {"propertyNames": {"pattern": pattern}, "additionalProperties": values}
        return mapping

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        """A path or a URL can stand for a whole file."""
        section = super().model_schema(schema)
        return section | {"type": ["object", "string"]} if schema["cls"] is File else section

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _choice(key: JsonSchemaValue, names: list[str]) -> JsonSchemaValue:
    return {"description": key["description"], "enum": [*names, None]}


def _swept(name: str, sections: dict[str, JsonSchemaValue]) -> JsonSchemaValue:
    """Add a copy of the section in which a list may stand for a value, and refer to it."""
    section = sections[f"Swept{name}"] = deepcopy(sections[name])
    for key, value in section["properties"].items():
        if key in NOT_SWEPT:
            continue
        inner = [option for option in value.get("anyOf", [value]) if "$ref" in option]
        for option in inner:
            option.update(_swept(option["$ref"].removeprefix(DEFINITIONS), sections))
        if not inner:
            notes = {note: value.pop(note) for note in ("description", "default") if note in value}
            several = {"type": "array", "items": value, "minItems": 1}
            section["properties"][key] = notes | {"anyOf": [value, several]}
    return {"$ref": f"{DEFINITIONS}Swept{name}"}
