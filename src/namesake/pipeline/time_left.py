"""One line, now and then, for the whole run: how much is done, what is running, and the time left."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from namesake.pipeline.rates import IDLE_JOB
from namesake.pipeline.resources import Requests
from namesake.progress import log

SECONDS_BETWEEN_LINES = 30
# Until the run has gone on for about this long, the rates count for more than its own pace.
SECONDS_OF_TRUST = 120
# A job that is overdue is not yet done.
MOST_DONE_WHILE_RUNNING = 0.95


class Task(NamedTuple):
    rule: str
    wildcards: Mapping[str, str]
    threads: int
    gpus: int


class Forecast:
    """`cost` gives a task's expected core seconds, which change as its input comes to exist."""

    def __init__(self, tasks: Mapping[Any, Task], cost: Callable[[Task], float], cores: int) -> None:
        self._tasks, self._cost, self._cores = tasks, cost, cores
        self._started: dict[Any, float] = {}

    def note(self, running: Collection[Any], seconds: float) -> None:
        for job in running:
            self._started.setdefault(job, seconds)

    def line(self, finished: Collection[Any], running: Collection[Any], seconds: float) -> str:
        costs = {job: self._cost(task) for job, task in self._tasks.items()}
        active = [job for job in running if job in costs and job not in finished]
        done = sum(costs[job] for job in finished)
        for job in active:
            spent = (seconds - self._started.get(job, seconds)) * self._tasks[job].threads
            done += min(spent, MOST_DONE_WHILE_RUNNING * costs[job])
        total = sum(costs.values())
        pace = (done + self._cores * SECONDS_OF_TRUST) / (seconds + SECONDS_OF_TRUST)
        rules = Counter(self._tasks[job].rule for job in active)
        named = ", ".join(rule + f" ({count})" * (count > 1) for rule, count in sorted(rules.items()))
        left = _minutes((total - done) / pace)
        line = f"{int(100 * done / total)}% done after {_minutes(seconds)}, about {left} left."
        return f"{line} {len(finished)} of {len(costs)} jobs have finished." + f" Running: {named}." * bool(
            named
        )


def _minutes(seconds: float) -> str:
    if seconds < 60:
        return f"{round(seconds / 10) * 10 or 10} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@contextmanager
def showing_time_left(workflow: Any, requests: Requests, cores: int) -> Iterator[None]:
    dag, ended, start = workflow.dag, threading.Event(), time.monotonic()
    tasks = {
        job: Task(job.rule.name, job.wildcards_dict, job.threads, job.resources.get("gpu", 0))
        for job in dag.needrun_jobs()
    }
    forecast = Forecast(
        tasks, lambda task: (IDLE_JOB.seconds + requests.usage(*task).seconds) * task.threads, cores
    )

    def show() -> None:
        shown = 0.0
        while not ended.wait(1):
            # The scheduler and the jobs go on meanwhile, and may change what this reads.
            with suppress(RuntimeError, OSError):
                running, seconds = set(workflow.scheduler.running), time.monotonic() - start
                forecast.note(running, seconds)
                if seconds - shown >= SECONDS_BETWEEN_LINES:
                    log.info(forecast.line(set(filter(dag.finished, tasks)), running, shown := seconds))

    threading.Thread(target=show, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
