"""A tagger's script of `workers/`, in its own environment."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from namesake.errors import NamesakeError
from namesake.runtime.processes import Process, variables_for

WORKERS = Path(__file__).parent / "workers"


class Worker(Process):
    """It answers a JSON list, or `{"error": message}`."""

    def __init__(
        self, name: str, python: Path, script: str, arguments: Sequence[str], threads: int | None
    ) -> None:
        # -I keeps the caller's PYTHONPATH and user packages out of the environment.
        command = [str(python), "-I", str(WORKERS / script), *arguments]
        super().__init__(f"tagger '{name}'", command, variables_for(threads))
        # A model that cannot load fails here, and no later line pays for the loading.
        self.answer([])

    def answer(self, batch: list[Any]) -> list[Any]:
        answer = self.ask(json.dumps(batch))
        if isinstance(answer, dict):
            self.stop()
            raise NamesakeError(f"Cannot load the {self.name}: {answer['error']}")
        return answer
