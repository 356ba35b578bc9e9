"""Which results were made by other code than today's, and how to make them again."""

import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import chdir
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

from namesake.pipeline.code import CodeDigests
from namesake.pipeline.job_records import UNRECORDED, code_digests, read_record

# A download is a copy, whatever code made it. The last jobs run again by themselves when any code changes.
_UNMARKED = ("download", "download_mtdata", "prefetch", "describe", "report", "publish")


class Job(NamedTuple):
    """A job of Snakemake's graph as plain values. Jobs are known by their logs."""

    rule: str
    script: str
    output: str
    needs: list[str]
    system: str | None  # The one that it scores.
    is_pending: bool


def script_of(rule: Any) -> str:
    return str(Path(str(rule.basedir), rule.script))


def code_of_rules(rules: Iterable[Any], root: str) -> dict[str, str]:
    digests = code_digests(root)
    return {rule.name: digests.of(script_of(rule)) for rule in rules if rule.script}


def jobs_of(dag: Any) -> dict[str, Job]:
    def is_tracked(job: Any) -> bool:
        return bool(job.rule.script and job.output and job.log) and job.rule.name not in _UNMARKED

    return {
        str(job.log[0]): Job(
            rule=job.rule.name,
            script=script_of(job.rule),
            output=str(job.output[0]),
            needs=[str(other.log[0]) for other in dag.dependencies[job] if is_tracked(other)],
            system=job.wildcards.get("scored") if job.rule.name == "score" else None,
            # A dry run finishes its jobs too.
            is_pending=dag.needrun(job) and (dag.workflow.dryrun or not dag.finished(job)),
        )
        for job in filter(is_tracked, dag.jobs)
    }


def jobs_behind(dag: Any, rule: str) -> dict[str, Job]:
    """The jobs that have finished by the time that the rule runs."""
    jobs = jobs_of(dag)
    last = [other for job in dag.jobs if job.rule.name == rule for other in dag.dependencies[job]]
    behind = _reached(
        (str(job.log[0]) for job in last if job.log), {log: job.needs for log, job in jobs.items()}
    )
    return {log: job._replace(is_pending=False) for log, job in jobs.items() if log in behind}


class History:
    """What made each finished job. `marked` are those that today's code would not run in the same way."""

    def __init__(self, jobs: Mapping[str, Job], digests: CodeDigests) -> None:
        self._jobs = jobs
        self._needs = {log: job.needs for log, job in jobs.items()}
        self._users: dict[str, list[str]] = defaultdict(list)
        for log, job in jobs.items():
            for needed in job.needs:
                self._users[needed].append(log)
        records = {log: read_record(log) for log, job in jobs.items() if not job.is_pending}
        self._records = {
            log: record
            for log, record in records.items()
            if record is not UNRECORDED or Path(jobs[log].output).exists()
        }
        today = {script: digests.of(script) for script in {jobs[log].script for log in self._records}}
        self.marked = {log for log, made in self._records.items() if made["code"] != today[jobs[log].script]}

    def steps(self) -> list[dict[str, Any]]:
        """A row for each rule and each code that ran it."""
        groups = defaultdict(list)
        for log, record in self._records.items():
            groups[self._jobs[log].rule, record["code"] or "", record["commit"] or ""].append(log)
        return [
            {"rule": rule, "jobs": len(logs), "code": code or None, "commit": commit or None}
            | {"other_code": logs[0] in self.marked, "systems": self._systems(logs)}
            for (rule, code, commit), logs in sorted(groups.items())
        ]

    def revisions(self) -> dict[str, str]:
        """Of each model and tagger that a job ran. More than one means that it changed between jobs."""
        found = defaultdict(set)
        for record in self._records.values():
            for name, revision in record["models"].items():
                found[name].add(revision)
        return {name: ", ".join(sorted(found[name])) for name in sorted(found)}

    def notice(self) -> list[str]:
        """Sentences that name the marked results."""
        if not self.marked:
            return []
        rules = defaultdict(set)
        for log in self.marked:
            commit = self._records[log]["commit"]
            maker = f"commit {commit[:7]}{commit[40:]}" if commit else "no recorded commit"
            rules[maker].add(self._jobs[log].rule)
        made = "; ".join(f"{', '.join(sorted(names))} ({maker})" for maker, names in sorted(rules.items()))
        sentences = [f"Other code made the results of these rules: {made}."]
        if systems := self._systems(self.marked):
            sentences.append(f"The scores of these systems rest on them: {', '.join(systems)}.")
        return sentences

    def remedies(self) -> dict[str, str]:
        """Options for Snakemake, by what they do."""
        training = {log for log, job in self._jobs.items() if job.rule == "train"}
        cheap = self.marked - _reached(training, self._needs)
        if cheap == self.marked:
            return {"To make them again, with no training": self._forcing(cheap)} if cheap else {}
        remedies = {"To make again those that need no training": self._forcing(cheap)} if cheap else {}
        systems = ", ".join(self._systems(training & _reached(self.marked, self._users)))
        return remedies | {f"To make all again, which trains {systems} anew": self._forcing(self.marked)}

    def _systems(self, logs: Iterable[str]) -> list[str]:
        scored = {self._jobs[log].system for log in _reached(logs, self._users)}
        return sorted(system for system in scored if system and system != "reference")

    def _forcing(self, logs: set[str]) -> str:
        """Only the first jobs are named, and by their rule where that runs no job needlessly."""
        later = _reached((user for log in logs for user in self._users[log]), self._users)
        spared = {job.rule for log, job in self._jobs.items() if log not in logs and log not in later}
        first = (self._jobs[log] for log in logs - later)
        return shlex.join(["--forcerun", *sorted({j.output if j.rule in spared else j.rule for j in first})])


def _reached(start: Iterable[str], edges: Mapping[str, list[str]]) -> set[str]:
    reached, waiting = set(), set(start)
    while waiting:
        reached.add(log := waiting.pop())
        waiting.update(other for other in edges.get(log, ()) if other not in reached)
    return reached


def name_marked_results(dag: Any, folder: Path, root: str) -> None:
    """Print them. `folder` is the run's working folder, which Snakemake has left by now."""
    if dag is None:
        return
    with chdir(folder):
        history = History(jobs_of(dag), code_digests(root))
    if not history.marked:
        return
    lines = [fill(sentence, 110, break_on_hyphens=False) for sentence in history.notice()]
    # A part of the graph does not show which networks rest on its jobs.
    if any(job.rule.name == "describe" for job in dag.jobs):
        lines += [f"{what}, add:\n    {options}" for what, options in history.remedies().items()]
    else:
        lines.append("A dry run with no target says how to make them again.")
    print("", *lines, sep="\n", file=sys.stderr)
