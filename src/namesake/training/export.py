"""Gather everything that translating needs into one movable folder."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from safetensors.numpy import load_file, save

from namesake.backends import folder as layout
from namesake.backends.pretrained.description import Description, public_name, read_description
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.config.system import Decoding
from namesake.config.tagger import Tagger
from namesake.find.entity_table import read_entity_table
from namesake.find.glossary_files import read_glossary
from namesake.text.files import read_json, write_json, write_records


def export(
    folder: str,
    files: Mapping[str, str],
    *,
    languages: Languages,
    treatment: Treatment,
    decoding: Decoding,
    tagger: Tagger | None = None,
) -> None:
    """`files` has `weights`, `metadata` and `subwords`, and any of the optional parts."""
    out = Path(folder)
    out.mkdir(parents=True, exist_ok=True)
    metadata, weights = read_json(files["metadata"]), load_file(files["weights"])
    del metadata["tags"]
    # Only the loss uses the tag heads.
    for side in ("source",) if decoding.tag_loss else ("source", "target"):
        metadata["architecture"].pop(f"{side}_tags", None)
        weights = {key: value for key, value in weights.items() if not key.startswith(f"{side}_tagger.")}
    (out / layout.WEIGHTS).write_bytes(save(weights))
    for part, name in (("subwords", layout.SUBWORDS), ("aligner", layout.ALIGNER)):
        if part in files:
            shutil.copytree(files[part], out / name, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    _add_span_sources(out, files, languages)
    manifest = layout.Manifest(
        format_version=layout.FORMAT_VERSION,
        languages=languages,
        records=layout.count_records(out),
        treatment=treatment,
        decoding=decoding,
        tagger=tagger,
        parts=sorted(set(files) - {"weights", "metadata", "subwords", "earlier_table"}),
        **metadata,
    )
    # Last, so that a folder with a manifest is whole.
    write_json(out / layout.MANIFEST, manifest.model_dump())


def export_fine_tuned(folder: str, files: Mapping[str, str], description: Description) -> None:
    """A Hugging Face folder that needs nothing else. `subwords` is the starting model's folder."""
    from namesake.training.pretrained import save_fine_tuned  # The other export needs no torch.

    out, start = Path(folder), Path(files["subwords"])
    origin = read_description(start).model or ""
    save_fine_tuned(origin, files["weights"], out)
    _add_span_sources(out, files, description.languages)
    description.model_copy(update={"fine_tuned_from": public_name(origin)}).save(out)


def _add_span_sources(out: Path, files: Mapping[str, str], languages: Languages) -> None:
    if "dictionary" in files:
        shutil.copyfile(files["dictionary"], out / layout.DICTIONARY)
    if "entity_table" in files:
        earlier = read_entity_table(files["earlier_table"]) if "earlier_table" in files else {}
        write_records(out / layout.ENTITY_TABLE, (earlier | read_entity_table(files["entity_table"])).items())
    if "glossary" in files:
        write_records(out / layout.GLOSSARY, read_glossary(files["glossary"], *languages.both()))
