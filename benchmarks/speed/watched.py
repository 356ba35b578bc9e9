"""Run one contestant in a process of its own, and note its time and its peak memory."""

import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

from namesake.runtime.processes import variables_for

# What our own code sets for itself. It speeds the peers up too.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(1 << 30), "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}


class Watched(NamedTuple):
    lines: list[tuple[float, str]]  # Each with the time at which it came.
    megabytes: float

    def result(self):
        """The contestant's last line of JSON, with the memory."""
        last = next(line for _, line in reversed(self.lines) if line.startswith("{"))
        return json.loads(last) | {"megabytes": self.megabytes}


def watch(command, threads, variables=None):
    variables = variables_for(threads) | ALLOCATOR | {"CUDA_VISIBLE_DEVICES": ""} | (variables or {})
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=variables, text=True
    )
    lines = [(time.perf_counter(), line.rstrip()) for line in process.stdout]
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("\n".join(["A contestant failed:", *(line[:300] for _, line in lines[-20:])]))
    return Watched(lines, usage.ru_maxrss / 1000)


def ours(task, threads, **arguments):
    return watch([sys.executable, "-m", "speed.ours", task, json.dumps(arguments)], threads).result()
