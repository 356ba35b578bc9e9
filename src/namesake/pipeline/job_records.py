"""Each finished job leaves a record of the code and the models that it ran."""

from pathlib import Path
from typing import Any

from namesake.pipeline.code import CodeDigests, commit
from namesake.text.files import read_json, write_json

UNRECORDED: dict[str, Any] = {"code": None, "commit": None, "models": {}}


def code_digests(root: str | Path) -> CodeDigests:
    return CodeDigests(Path(root, "work", "code.json"))


def record_path(log: str | Path) -> Path:
    """`results/x/logs/a/b.log` has `results/x/work/provenance/a/b.json`."""
    results, experiment, _, *rest = Path(log).with_suffix(".json").parts
    return Path(results, experiment, "work", "provenance", *rest)


def read_record(log: str | Path) -> dict[str, Any]:
    path = record_path(log)
    return read_json(path) if path.is_file() else UNRECORDED


class JobRecord:
    """A job adds the revision of each model that it runs to `models`, by the model's name."""

    def __init__(self, log: str, script: str | None) -> None:
        self._log, self._made_by = log, {}
        self.models: dict[str, str] = {}
        if script:
            digests = code_digests(Path(*Path(log).parts[:2]))
            self._made_by = {"code": digests.of(script), "commit": commit()}
            digests.save()

    def starts(self, *, from_checkpoint: bool) -> None:
        """Work that goes on from another code's checkpoint is not this code's result."""
        started = record_path(self._log).with_suffix(".started")
        if from_checkpoint:
            earlier = read_json(started) if started.is_file() else UNRECORDED
            if earlier["code"] != self._made_by["code"]:
                self._made_by = {"code": None, "commit": earlier["commit"]}
        write_json(started, self._made_by)

    def save(self) -> None:
        if self._made_by:
            write_json(record_path(self._log), self._made_by | {"models": self.models})
