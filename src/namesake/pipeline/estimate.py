"""The table that ends a dry run: what the jobs that are left would use."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from tabulate import tabulate

from namesake.pipeline.rates import IDLE_JOB
from namesake.pipeline.resources import Requests
from namesake.pipeline.workload import ASSUMED_PAIRS

HEADERS = ("stage", "jobs", "CPU hours", "GPU hours", "peak memory, GB", "disk, GB")


class Share(NamedTuple):
    cpu_hours: float
    gpu_hours: float
    memory_gb: float
    disk_gb: float


def estimate(jobs: Iterable[Any], requests: Requests) -> str:
    """For Snakemake's jobs. Hours are those that a cluster charges: all of a job's cores, while it runs."""
    stages: dict[str, list[Share]] = defaultdict(list)
    for job in jobs:
        if job.output:
            stages[job.rule.name].append(_share(job, requests))
    if not stages:
        return ""
    rows = [_row(stage, shares) for stage, shares in sorted(stages.items())]
    rows.append(_row("in all", [share for shares in stages.values() for share in shares]))
    lines = ["", "A rough estimate of what these jobs use:", tabulate(rows, HEADERS, floatfmt=",.1f")]
    if requests.workload and (unsized := requests.workload.unsized_corpora()):
        lines.append(
            f"Counted as {ASSUMED_PAIRS:,} pairs each, for want of `expected_pairs`: {', '.join(unsized)}."
        )
    return "\n".join(lines)


def _share(job: Any, requests: Requests) -> Share:
    gpus, memory = job.resources.get("gpu", 0), job.resources.get("mem_mb")
    usage = requests.usage(job.rule.name, job.wildcards_dict, job.threads, gpus)
    hours = (IDLE_JOB.seconds + usage.seconds) / 3600
    memory_mb = memory if isinstance(memory, int) else IDLE_JOB.memory_mb
    return Share(hours * job.threads, hours * gpus, memory_mb / 1000, usage.disk_mb / 1000)


def _row(name: str, shares: list[Share]) -> tuple[Any, ...]:
    cpu, gpu, memory, disk = zip(*shares, strict=True)
    return name, len(shares), sum(cpu), sum(gpu), max(memory), sum(disk)
