"""The files under a folder that are the project's own."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

_FOREIGN_FOLDERS = {"node_modules", "__pycache__", "Pods"}


class Exclusions:
    """Patterns as in `.gitignore`, for the paths under a folder."""

    def __init__(self, folder: Path, patterns: Sequence[str]) -> None:
        self._prefix = os.path.join(absolute(folder), "")  # noqa: PTH118
        self._patterns = GitIgnoreSpec.from_lines(filter(_is_valid, patterns))

    def verdict(self, path: Path, is_folder: bool = False) -> bool | None:
        """True if a pattern excludes the path, False if one with `!` takes it in again, and else None."""
        name = str(absolute(path)).removeprefix(self._prefix)
        return self._patterns.check_file(name + "/" * is_folder).include


def _is_valid(pattern: str) -> bool:
    """As in git, any other matches nothing."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


def absolute(path: Path) -> Path:
    """Without `..`, but with its links, whose names may tell a language."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def walk(top: Path, excluded: Sequence[Exclusions], on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """In order. Hidden folders, environments and what a `.gitignore` at or under `top` lists are left out."""
    waiting: list[tuple[Path, list[Exclusions]]] = [(top, [])]
    while waiting:
        folder, ignored = waiting.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
            if ".gitignore" in entries:
                patterns = (folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
                ignored = [Exclusions(folder, patterns), *ignored]
        except OSError as error:
            on_error(error)
            continue
        if folder is not top and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            continue
        folders = []
        for name, entry in sorted(entries.items()):
            path, is_folder = folder / name, entry.is_dir(follow_symlinks=False)
            verdicts = (rules.verdict(path, is_folder) for rules in (*excluded, *ignored))
            if name.startswith(".") or name in _FOREIGN_FOLDERS:
                continue
            if next((verdict for verdict in verdicts if verdict is not None), False):
                continue
            if is_folder:
                folders.append((path, ignored))
            elif entry.is_file():
                yield path
        waiting += reversed(folders)
