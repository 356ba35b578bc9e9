"""From a model folder to its back end. A new one is a module and an entry in `BACKENDS`."""

from pathlib import Path
from pkgutil import resolve_name

from namesake.backends.folder import MANIFEST, read_manifest, reading
from namesake.errors import NamesakeError
from namesake.protect.interface import Backend

# By the `backend` of a manifest. Named and not imported, because most need torch.
BACKENDS = {
    "namesake": "namesake.backends.native:NativeBackend",
    "fairseq": "namesake.backends.fairseq.backend:FairseqBackend",
    "imported": "namesake.backends.fairseq.imported:ImportedBackend",
}


def load_backend(folder: Path, trust_command: bool = False) -> Backend:
    """The model in a folder. Its weights are read when it is first configured."""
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
