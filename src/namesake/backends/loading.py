"""From a model folder to its back end. A new one is a module and an entry in `BACKENDS`."""

from pathlib import Path
from pkgutil import resolve_name

from namesake.backends.folder import MANIFEST, read_manifest, reading
from namesake.backends.pretrained.description import DESCRIPTION
from namesake.config.corpus import Languages
from namesake.config.loading import validate
from namesake.errors import NamesakeError
from namesake.protect.interface import Backend
from namesake.text.languages import parse_languages, same_language

# By the `backend` of a manifest. Named and not imported, because most need torch.
BACKENDS = {
    "namesake": "namesake.backends.native:NativeBackend",
    "fairseq": "namesake.backends.fairseq.backend:FairseqBackend",
    "imported": "namesake.backends.fairseq.imported:ImportedBackend",
}


def load_backend(
    model: str | Path | None,
    trust_command: bool = False,
    languages: str | None = None,
    prefix: str | None = None,
) -> Backend:
    """A model folder's, or else a pretrained model's. Its weights are read when it is first configured."""
    pair = parse_languages(languages) if languages else None
    if model and ((Path(model) / MANIFEST).is_file() or (Path(model) / DESCRIPTION).is_file()):
        backend = _from_folder(Path(model), trust_command)
        if pair and not all(map(same_language, pair, backend.languages.both())):
            raise NamesakeError(f"{model} translates {'-'.join(backend.languages.both())}, not {languages}.")
        if prefix is not None:
            raise NamesakeError(f"{model} is a model folder, which needs no prefix. Leave it out.")
        return backend
    if not pair:
        raise NamesakeError(
            (f"{model} is not a model folder: it has no {MANIFEST}. " if model else "")
            + "Give a folder such as results/demo/models/guarded or, for a pretrained model, the languages, "
            'as in --languages en-de (in Python, languages="en-de").'
        )
    from namesake.backends.pretrained.loading import load_by_name

    return load_by_name(model, validate(Languages, {"source": pair[0], "target": pair[1]}), prefix)


def _from_folder(folder: Path, trust_command: bool) -> Backend:
    if not (folder / MANIFEST).is_file():
        from namesake.backends.pretrained.backend import PretrainedBackend

        with reading(folder):
            return PretrainedBackend.from_folder(folder)
    manifest = read_manifest(folder)
    if manifest.backend not in BACKENDS:
        raise NamesakeError(f"{folder} needs the unknown back end `{manifest.backend}`. Upgrade Namesake.")
    if manifest.tagger and manifest.tagger.type == "command" and not trust_command:
        raise NamesakeError(
            f"{folder} finds names by running the command in its {MANIFEST}. "
            "Read it, and pass --trust-command (in Python, trust_command=True) to allow that."
        )
    with reading(folder):
        return resolve_name(BACKENDS[manifest.backend])(folder, manifest)
