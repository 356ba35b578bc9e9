"""What an outside engine has answered, kept so that no question is paid for twice."""

import hashlib
import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

from namesake.progress import log
from namesake.runtime.environments import CACHE_VARIABLE, cache_folder

SECONDS_TO_WAIT_FOR_LOCK = 60
_TABLE = "CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL) WITHOUT ROWID"


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class Answers:
    """JSON values by the digest of their question. Threads and processes may share one engine's answers."""

    def __init__(self, engine: Any, on_disk: bool) -> None:
        """`engine` is a JSON value that tells it from others. Unless `on_disk`, answers end with this run."""
        self._path = cache_folder() / "answers" / f"{digest(engine)[:32]}.sqlite" if on_disk else None
        self._database: sqlite3.Connection | None = None
        self._passing: dict[str, Any] = {}
        self._own: set[str] = set()  # Asked in this run, or reused and said so.
        self._turn = threading.Lock()

    def get(self, questions: Iterable[str]) -> dict[str, Any]:
        """The answers that are known."""
        keys = [(question,) for question in questions]
        rows = self._run("SELECT question, answer FROM answers WHERE question = ?", keys)
        passing = {question: self._passing[question] for (question,) in keys if question in self._passing}
        return passing | {question: json.loads(answer) for question, answer in rows}

    def reuse(self, questions: Iterable[str]) -> dict[str, Any]:
        """As `get`, and the user is told of those from earlier runs."""
        known = self.get(questions)
        if self._path and (count := len(known.keys() - self._own)):
            log.info(f"Answers taken from the cache in {self._path.parent}: {count:,}.")
            self._own.update(known)
        return known

    def put(self, answers: Mapping[str, Any], lasting: bool = True) -> None:
        """All or none are stored. Those that are not `lasting` are asked again by the next run."""
        self._own.update(answers if self._path else ())
        if lasting:
            rows = [(question, json.dumps(answer)) for question, answer in answers.items()]
            self._run("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
        else:
            self._passing |= answers

    def _run(self, statement: str, rows: Iterable[tuple[str, ...]]) -> list[tuple[str, str]]:
        with self._turn:
            while True:
                try:
                    self._database = self._database or self._open()
                    with self._database as database:
                        return [found for row in rows for found in database.execute(statement, row)]
                except (OSError, sqlite3.Error) as error:
                    if self._path is None:
                        raise
                    reason = getattr(error, "strerror", None) or error
                    log.warning(
                        f"cannot keep answers in {self._path}: {reason}. A rerun will ask again. "
                        f"Delete that file, or move the cache with {CACHE_VARIABLE}."
                    )
                    self._path = self._database = None

    def _open(self) -> sqlite3.Connection:
        if self._path:
            # The answers are users' texts, which may be confidential.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # With no name, SQLite makes a temporary file of its own.
        database = sqlite3.connect(self._path or "", SECONDS_TO_WAIT_FOR_LOCK, check_same_thread=False)
        weakref.finalize(self, database.close)
        database.execute(_TABLE)
        return database
