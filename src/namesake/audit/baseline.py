"""The problems that a project already has, so that it fails only on new ones.

A problem is known by its file, its wording and its source text. Its line and its key may change.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from namesake.errors import NamesakeError
from namesake.text.files import write_lines
from namesake.text.languages import base_language

_VERSION_KEY, _VERSION = "namesake_baseline", 1


def fingerprint(problem: Mapping[str, Any], source: str, language: str) -> str:
    """Readable, so that a reviewer can tell what a change to the baseline lets through."""
    words = (problem.get(key) for key in ("severity", "kind", "label", "text", "found"))
    # A missing key is the same problem when its source is reworded.
    origin = f"{base_language(language)} {'' if problem['kind'] == 'missing' else source}"
    digest = hashlib.sha256(origin.encode(errors="backslashreplace")).hexdigest()[:12]
    return " ".join([*filter(None, words), digest]).encode(errors="backslashreplace").decode()


class Baseline:
    def __init__(self, path: Path, *, may_be_new: bool = False) -> None:
        self.path, self._folder = path, path.resolve().parent
        self._files: dict[str, list[str]] = {}
        if path.exists():
            self._files = _read(path)
        elif not may_be_new:
            raise NamesakeError(f"There is no baseline {path}. Make it with --update-baseline.")

    def known(self, file: Path) -> Counter[str]:
        return Counter(self._files.get(self._name(file), ()))

    def update(self, found: Mapping[Path, list[str]]) -> None:
        """Write these files' fingerprints in place of the old. Other files keep theirs while they exist."""
        files = {name: known for name, known in self._files.items() if (self._folder / name).exists()}
        files |= {self._name(file): sorted(fingerprints) for file, fingerprints in found.items()}
        content = {
            _VERSION_KEY: _VERSION,
            "files": {name: files[name] for name in sorted(files) if files[name]},
        }
        write_lines(self.path, [json.dumps(content, ensure_ascii=False, indent=1)])

    def _name(self, file: Path) -> str:
        return Path(os.path.relpath(file.parent.resolve() / file.name, self._folder)).as_posix()


def _read(path: Path) -> dict[str, list[str]]:
    try:
        content = json.loads(path.read_bytes())
        if content[_VERSION_KEY] == _VERSION:
            return {name: list(map(str, known)) for name, known in content["files"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise NamesakeError(
        f"{path} is not a baseline. Name another file, or delete it and give --update-baseline."
    )
