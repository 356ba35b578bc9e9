"""Which code a job runs: a digest of its script and all that it imports, and the commit."""

import ast
import hashlib
import json
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from namesake.runtime.workflow_files import workflow_folder
from namesake.text.files import read_json, write_json

PACKAGE = Path(__file__).parents[1]
# These change no result by themselves: they report, or they make the settings that Snakemake compares.
_LEFT_OUT = ("config", "errors", "progress", "pipeline.gpus", "pipeline.job", "pipeline.plan")
_KEPT = ("config.parts",)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


class CodeDigests:
    """Docstrings, comment lines and blank lines do not count. A file spares each job the parsing."""

    def __init__(self, cache_file: str | Path) -> None:
        self._cache = Path(cache_file)
        self._by_content = read_json(cache_file) if self._cache.is_file() else {}
        self._cached = len(self._by_content)
        self._by_file: dict[Path, tuple[str, set[Path]]] = {}

    def of(self, script: str | Path) -> str:
        digests: dict[Path, str] = {}
        waiting = {Path(script)}
        while waiting:
            file = waiting.pop()
            digests[file], imported = self._read(file)
            waiting |= imported - digests.keys()
        return _digest(" ".join(sorted(digests.values())).encode())

    def save(self) -> None:
        if len(self._by_content) > self._cached:
            write_json(self._cache, self._by_content)

    def _read(self, file: Path) -> tuple[str, set[Path]]:
        if file not in self._by_file:
            content = file.read_bytes()
            if (key := _digest(content)) not in self._by_content:
                self._by_content[key] = _outline(content.decode())
            digest, names = self._by_content[key]
            self._by_file[file] = (
                digest,
                {*filter(None, map(_file_of, names)), *_workers(file.parent)},
            )
        return self._by_file[file]


def _outline(source: str) -> tuple[str, list[str]]:
    """The digest of a file's code, and the names that it imports from Namesake."""
    lines, names = source.replace("\r\n", "\n").split("\n"), []
    for node in _statements(ast.parse(source)):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            start, end = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            lines[start:end] = [""] * (end - start)
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    code, in_text = [], False
    for line in lines:
        if in_text or line.strip()[:1] not in ("", "#"):
            code.append(line)
            in_text ^= line.count('"""') % 2 == 1
    own = [name.removeprefix("namesake.") for name in names if name.startswith("namesake.")]
    return _digest("\n".join(code).encode()), own


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not (isinstance(node, ast.If) and getattr(node.test, "id", None) == "TYPE_CHECKING"):
        for part in ("body", "orelse", "handlers", "finalbody", "cases"):
            for child in getattr(node, part, ()):
                yield from _statements(child)


@cache
def _file_of(name: str) -> Path | None:
    """The file of a module, or of the module that holds a name."""
    if _is_within(name, _LEFT_OUT) and not _is_within(name, _KEPT):
        return None
    return _modules().get(name) or _modules().get(name.rpartition(".")[0])


@cache
def _modules() -> dict[str, Path]:
    """By their names within the package."""
    files = {file: file.relative_to(PACKAGE).with_suffix("").parts for file in PACKAGE.rglob("*.py")}
    return {".".join(part for part in parts if part != "__init__"): file for file, parts in files.items()}


@cache
def _workers(folder: Path) -> list[Path]:
    """They run in other environments, so nothing imports them."""
    return list(folder.glob("workers/*.py"))


def _is_within(name: str, modules: Sequence[str]) -> bool:
    return any(f"{name}.".startswith(f"{module}.") for module in modules)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def commit() -> str | None:
    """The checkout's, with `-dirty` if its code is edited, or the one that pip installed, if any."""
    folder = workflow_folder()
    if not ((folder / ".git").exists() and shutil.which("git")):
        origin = json.loads(distribution("namesake").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    status = ["status", "--porcelain=v2", "--branch", "--", "src", "scripts", "rules", "Snakefile"]
    with suppress(subprocess.CalledProcessError):
        command = ["git", "-C", str(folder), "--no-optional-locks", *status]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        return lines[0].split()[-1] + "-dirty" * any(not line.startswith("#") for line in lines)
    return None
