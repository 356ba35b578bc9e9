"""The files that a command names, and their state, so that a changed program is not taken for the old one."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from namesake.text.files import checksum

LARGEST_FILE_READ = 1 << 20
SCRIPT_SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".ts", ".pl", ".rb", ".R")
_PATH = re.compile(r"[\w.~/+-]+")


def names_in_command(command: Sequence[str]) -> list[str]:
    """Whatever in it may be a path."""
    program, *arguments = command
    # An argument may hold paths, as in `--model=FILE` or in a class path.
    parts = [part for argument in arguments for part in argument.rpartition("=")[2].split(os.pathsep)]
    return [shutil.which(program) or program, *arguments, *(part.removesuffix("*") for part in parts)]


def files_at(name: str, pattern: str = "**/*") -> Iterator[Path]:
    """The file of that name, or those that match in the folder of that name."""
    # os.path takes an argument that is too long for a file name; pathlib raises.
    if os.path.isfile(name):  # noqa: PTH113
        yield Path(name)
    # The working folder and those above it hold the results, which change all the time.
    elif os.path.isdir(name) and not Path.cwd().is_relative_to(Path(name).resolve()):  # noqa: PTH112
        files = (file for file in Path(name).glob(pattern) if "__pycache__" not in file.parts)
        yield from sorted(file for file in files if os.path.isfile(file))  # noqa: PTH113


def file_state(file: Path) -> str:
    status = file.stat()
    if status.st_size > LARGEST_FILE_READ or not os.access(file, os.R_OK):
        return f"{status.st_size} bytes at {status.st_mtime_ns}"
    return checksum(file)


def mentioned(command: Sequence[str]) -> tuple[set[Path], dict[str, str]]:
    """The files and the environment variables that a command names, or that its scripts name in turn."""
    files = {file.absolute() for name in names_in_command(command) for file in files_at(name)}
    texts = [(Path.cwd(), " ".join(command))]
    texts += [(file.parent, file.read_text("utf-8", "replace")) for file in files if is_script(file)]
    variables: dict[str, str] = {}
    while texts:
        folder, text = texts.pop()
        variables |= {name: os.environ[name] for name in re.findall(r"\w\w+", text) if name in os.environ}
        for file in {file for word in set(_PATH.findall(text)) for file in _meant_by(word, folder)} - files:
            files.add(file)
            if is_script(file):
                texts.append((file.parent, file.read_text("utf-8", "replace")))
    return files, variables


def is_script(file: Path) -> bool:
    if not os.access(file, os.R_OK) or file.stat().st_size > LARGEST_FILE_READ:
        return False
    with file.open("rb") as stream:
        return file.suffix in SCRIPT_SUFFIXES or stream.read(2) == b"#!"


def _meant_by(word: str, folder: Path) -> Iterator[Path]:
    """As a path or as a Python module, from the script's folder or from the working one."""
    path, module = os.path.expanduser(word), word.replace(".", "/").strip("/") + ".py"  # noqa: PTH111
    # Those of the system are streams, and differ at each look.
    if not path.startswith(("/dev", "/proc", "/sys")):
        for name in {start / name for start in (folder, Path.cwd()) for name in (path, module)}:
            yield from (Path(os.path.normpath(file)) for file in files_at(str(name), "*"))
