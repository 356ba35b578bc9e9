"""What a job asks of a cluster. A request doubles only after the job has run out of that very thing."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, Literal

from namesake.pipeline.rates import IDLE_JOB
from namesake.pipeline.workload import Usage, Workload, size_mb

# A job that asks for more than its partition allows waits for ever. Training goes on in the next job.
MOST_MINUTES = 24 * 60
MOST_DOUBLINGS = 3
# A node may be slower than the machine that the rates come from.
TIME_MARGIN = 3

Limit = Literal["memory", "time"]


class Requests:
    """`most_gpus` is the user's limit for one job, if there is one."""

    def __init__(self, workload: Workload | None, most_gpus: int | None = None) -> None:
        self.workload, self._most_gpus = workload, most_gpus
        self._overruns: Counter[tuple[Limit, str, frozenset[tuple[str, str]]]] = Counter()

    def needs(
        self,
        mb: float = IDLE_JOB.memory_mb,
        minutes: float = 10,
        mb_per_mb: float = 0,
        minutes_per_mb: float = 0,
        gpu: int | Callable[[Any], int] = 0,
    ) -> dict[str, Any]:
        """A rule's resources: a fixed part, a part for each megabyte of input, and the rule's `Usage`."""

        def gpus(wildcards: Any) -> int:
            wanted = gpu(wildcards) if callable(gpu) else gpu
            return wanted if self._most_gpus is None else min(wanted, self._most_gpus)

        def usage(rule: str, wildcards: Any, threads: int) -> Usage:
            return self.usage(rule, dict(wildcards.items()), threads, gpus(wildcards))

        def memory(wildcards: Any, input: Any, threads: int, rulename: str) -> int:
            amount = mb + mb_per_mb * size_mb(input) + usage(rulename, wildcards, threads).memory_mb
            return self._raised(amount, "memory", rulename, wildcards)

        def time(wildcards: Any, input: Any, threads: int, rulename: str) -> int:
            expected = usage(rulename, wildcards, threads).seconds / 60
            amount = minutes + minutes_per_mb * size_mb(input) + TIME_MARGIN * expected
            return min(self._raised(amount, "time", rulename, wildcards), MOST_MINUTES)

        def disk(wildcards: Any, threads: int, rulename: str) -> int:
            return math.ceil(usage(rulename, wildcards, threads).disk_mb) or 1

        # Without `nodes`, SLURM may spread a job's GPUs over several.
        resources = {"mem_mb": memory, "runtime": time, "disk_mb": disk, "nodes": 1}
        return resources | {"gpu": gpus} if gpu else resources

    def usage(self, rule: str, wildcards: Mapping[str, str], threads: int, gpus: int) -> Usage:
        return self.workload.usage(rule, wildcards, threads, gpus) if self.workload else Usage()

    def ran_out(self, limit: Limit, rule: str, wildcards: Mapping[str, str]) -> None:
        self._overruns[limit, rule, frozenset(wildcards.items())] += 1

    def _raised(self, amount: float, limit: Limit, rule: str, wildcards: Any) -> int:
        overruns = self._overruns[limit, rule, frozenset(wildcards.items())]
        return math.ceil(amount * 2 ** min(overruns, MOST_DOUBLINGS))
