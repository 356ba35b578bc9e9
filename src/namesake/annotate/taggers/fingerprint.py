"""What a tagger's spans depend on, so that a changed tagger is never taken for the old one."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from namesake.annotate.taggers.deeppavlov import weight_folders
from namesake.config.tagger import Tagger as Settings
from namesake.runtime.named_files import file_state, files_at, names_in_command
from namesake.runtime.workflow_files import environment_file

# Raise this with any change to Namesake that changes a tagger's spans.
REVISION = 2


def local_files(settings: Settings) -> dict[str, str]:
    """The state of each file that the settings name, and of those in each folder that they name."""
    names = [settings.model, settings.weights or ""]
    if settings.type == "deeppavlov" and not settings.weights:
        names += weight_folders(settings.model)
    if settings.command:
        names = names_in_command(settings.command)
    return {str(file): file_state(file) for name in names for file in files_at(name)}


def fingerprint(settings: Settings) -> dict[str, Any]:
    """What a tagger's spans depend on, so that a changed tagger is never taken for the old one."""
    state = {"revision": REVISION, **settings.recipe(), "files": local_files(settings)}
    if (environment := environment_file(settings.type)).is_file():
        state["environment"] = file_state(environment)
    if settings.type == "transformers":
        state["library"] = version("transformers")
    if hub_model := settings.model if settings.type == "transformers" else settings.weights:
        state["snapshot"] = _snapshot(hub_model)
    return state


def revision(settings: Settings) -> str:
    """The commit of a model from the Hub. For any other tagger, a digest of its files and its environment."""
    state = fingerprint(settings)
    digest = hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()
    return state.get("snapshot") or f"digest:{digest[:16]}"


def _snapshot(model: str) -> str | None:
    """The commit of a Hugging Face model that is in the local cache, which is the one that loads."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:
        return None
    return Path(config).parent.name if isinstance(config, str) else None
