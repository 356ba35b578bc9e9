"""Time, memory and disk of the stages before training, on the start of a real corpus and on all of it.

python benchmarks/scale.py FOLDER europarl.fr europarl.en --runs 200000:2 all:2 all:1
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import yaml
from tabulate import tabulate

from namesake.pipeline.plan import Plan
from namesake.runtime.workflow_files import workflow_folder
from namesake.text.files import checksum, read_lines, write_lines

# A real tagger would take many times as long as all the rest. This one takes each run of capitalised words
# inside a sentence for a name, and so finds more than a real one.
TAGGER = r"""
import re, sys
NAME = re.compile(r"(?<=[a-z,;] )[A-Z]\w+(?:[ -][A-Z]\w+)*")
for line in sys.stdin:
    print("[" + ",".join(f'[{name.start()},{name.end()},"PERSON"]' for name in NAME.finditer(line)) + "]")
"""
STAGES = "extract clean ner learn_bpe word_align project link_names entity_table mask bpe align_tags"
USAGE = re.compile(r"Used ([\d.]+) CPU seconds and ([\d,]+) MB")
SECONDS_BETWEEN_LOOKS = 2


class Run(NamedTuple):
    stages: dict[str, tuple[float, int]]  # CPU seconds, and the megabytes of the largest process.
    totals: dict[str, Any]


def configured(folder: Path, texts: list[Path], pairs: int | None, shards: int) -> dict[str, Any]:
    folder.mkdir(parents=True)
    for text in texts:
        write_lines(folder / f"corpus{text.suffix}", islice(read_lines(text), pairs))
    source, target = (text.suffix[1:] for text in texts)
    config = {
        "experiment": "scale",
        "languages": {"source": source, "target": target},
        "data_folder": str(folder.absolute()),
        "corpora": {"corpus": {"source": f"corpus.{source}", "target": f"corpus.{target}"}},
        "taggers": {target: {"type": "command", "command": [sys.executable, "-I", "-c", TAGGER]}},
        "subwords": {"size": 8000},
        "shards": shards,
        "systems": {"baseline": None, "guarded": None},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    return config


def measure(folder: Path, config: dict[str, Any], cores: int) -> Run:
    plan = Plan(config)
    arrays = [plan.train_inputs(network)[split] for network in plan.networks for split in ("pairs", "valid")]
    options = [f"--cores={cores}", "--scheduler=greedy", "--configfile=config.yaml"]
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arrays,
        "-s",
        str(workflow_folder() / "Snakefile"),
        *options,
    ]
    cpus = sorted(os.sched_getaffinity(0))[:cores]
    start, before, job_mb, disk_mb = time.monotonic(), sum(os.times()[2:4]), 0, 0
    workflow = subprocess.Popen(command, cwd=folder, env=os.environ | {"NAMESAKE_CACHE": "cache"})
    os.sched_setaffinity(workflow.pid, cpus)
    while workflow.poll() is None:
        job_mb, disk_mb = max(job_mb, largest_job(workflow.pid)), max(disk_mb, size(folder / plan.work))
        with suppress(subprocess.TimeoutExpired):
            workflow.wait(SECONDS_BETWEEN_LOOKS)
    if workflow.returncode:
        sys.exit(workflow.returncode)
    totals = {
        "seconds on the clock": round(time.monotonic() - start),
        "CPU seconds, with Snakemake's own": round(sum(os.times()[2:4]) - before),
        "MB of the largest job, with all its processes": job_mb,
        "MB of work files, at most": disk_mb,
        "MB of work files that remain": size(folder / plan.work),
        "MB of data sets": size(folder / plan.root / "data"),
        "checksums of the arrays": " ".join(checksum(folder / file)[:6] for file in arrays[::2]),
    }
    return Run(usage(folder / plan.logs, plan), totals)


def usage(logs: Path, plan: Plan) -> dict[str, tuple[float, int]]:
    """What the jobs' logs say, summed over shards."""
    systems = {network.treatment.key(): name for name, network in plan.network_of.items()}
    used: dict[str, tuple[float, int]] = defaultdict(lambda: (0, 0))
    for stage in STAGES.split():
        for log in sorted([*logs.glob(f"{stage}.log"), *logs.glob(f"{stage}/**/*.log")]):
            name = ", ".join(filter(None, [stage, systems.get(log.name.partition(".")[0])]))
            seconds, megabytes = USAGE.findall(log.read_text(encoding="utf-8"))[-1]
            used[name] = used[name][0] + float(seconds), max(used[name][1], int(megabytes.replace(",", "")))
    return used


def largest_job(workflow: int) -> int:
    """Pages that a job's processes share count once."""
    with suppress(psutil.Error):
        jobs = ([job, *job.children(recursive=True)] for job in psutil.Process(workflow).children())
        return max((sum(one.memory_full_info().pss for one in job) for job in jobs), default=0) // 10**6
    return 0


def size(folder: Path) -> int:
    with suppress(FileNotFoundError):
        return sum(path.lstat().st_size for path in folder.rglob("*")) // 10**6
    return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="A new one, for all the files.")
    parser.add_argument(
        "texts", type=Path, nargs=2, help="Source and target, with their languages as suffixes."
    )
    parser.add_argument("--runs", nargs="+", required=True, help="Each is PAIRS:CORES or PAIRS:CORES:SHARDS.")
    options = parser.parse_args()
    runs = {}
    for name in options.runs:
        pairs, cores, shards, *_ = f"{name}:1".split(":")
        folder = options.folder / name.replace(":", "-")
        config = configured(folder, options.texts, None if pairs == "all" else int(pairs), int(shards))
        runs[name] = measure(folder, config, int(cores))
    first = next(iter(runs.values()))
    rows = [
        [stage, *(value for run in runs.values() for value in run.stages[stage])] for stage in first.stages
    ]
    headers = ["stage", *(f"{unit}, {name}" for name in runs for unit in ("CPU s", "MB"))]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"), end="\n\n")
    rows = [[what, *(run.totals[what] for run in runs.values())] for what in first.totals]
    print(tabulate(rows, ["", *runs], tablefmt="github"))


if __name__ == "__main__":
    main()
