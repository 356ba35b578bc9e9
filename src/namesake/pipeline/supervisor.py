"""What happens around Snakemake's own run. All that leans on its internals is here and in `slurm`."""

import logging
import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from namesake.errors import NamesakeError
from namesake.pipeline.estimate import estimate
from namesake.pipeline.job import QUIET_VARIABLE
from namesake.pipeline.recovery import recover_from_dead_runs
from namesake.pipeline.resources import Requests
from namesake.pipeline.run_record import recorded
from namesake.pipeline.shards import is_shard
from namesake.pipeline.slurm import SlurmWatch
from namesake.pipeline.time_left import showing_time_left
from namesake.progress import log, log_to_stderr

# An experiment seldom has work for more at a time.
MOST_CORES = 16
# Snakemake says these for each job, even with `--quiet rules`.
CHATTER = ("Select jobs to execute", "Execute ", "Removing temporary output")


class Supervisor:
    """Snakemake has no hook for the time before it locks the results, and none for a dry run."""

    def __init__(self, workflow: Any, requests: Requests) -> None:
        self._workflow, self._requests, self._until_the_end = workflow, requests, ExitStack()
        if workflow.is_main_process:
            self._execute, workflow.execute = workflow.execute, self._supervised
        _overlook_shards(workflow)

    def on_start(self) -> None:
        workflow, slurm_name = self._workflow, None
        if workflow.executor_plugin.name == "slurm":
            executor = workflow.scheduler._executor
            SlurmWatch(executor, self._requests, self._saved_at)
            slurm_name = executor.run_uuid
        # Only the default kind of persistence keeps its locks in files.
        lock_files = getattr(workflow.persistence, "_lockfile", {}).values()
        self._until_the_end.enter_context(recorded(lock_files, slurm_name))
        quiet = {str(kind) for kind in workflow.output_settings.quiet or ()}
        if quiet & {"rules", "all"}:
            os.environ[QUIET_VARIABLE] = "1"
            logging.getLogger("snakemake.logging").addFilter(
                lambda record: not str(record.msg).startswith(CHATTER)
            )
        if "all" not in quiet:
            cores = workflow.resource_settings.nodes or workflow.resource_settings.cores or 1
            self._until_the_end.enter_context(
                showing_time_left(workflow, self._requests, min(cores, MOST_CORES))
            )

    def _supervised(self, **settings: Any) -> Any:
        is_dry = settings["executor_plugin"].common_settings.dryrun_exec
        if not is_dry:
            log_to_stderr()
            try:
                recover_from_dead_runs()
            except NamesakeError as error:
                log.error(f"{error}")
                sys.exit(1)
        with self._until_the_end:
            result = self._execute(**settings)
        if is_dry and (table := estimate(self._workflow.dag.needrun_jobs(False), self._requests)):
            print(table)
        return result

    def _saved_at(self, job: Any) -> float:
        if job.rule.name == "train" and self._requests.workload:
            own = Path(self._requests.workload.plan.checkpoint(job.wildcards.network))
            with suppress(OSError, ValueError):
                saved = [own, *own.with_suffix("").glob("*/*.pt")]  # The others are fairseq's.
                return max(path.stat().st_mtime for path in saved if path.exists())
        return 0


def _overlook_shards(workflow: Any) -> None:
    """Any number of shards gives the same bytes, so another number must not count as other input files."""
    prepare = workflow._prepare_dag

    def prepared(*arguments: Any, **settings: Any) -> None:
        prepare(*arguments, **settings)
        inputs_of = workflow.persistence._input
        workflow.persistence._input = lambda job: [path for path in inputs_of(job) if not is_shard(path)]

    workflow._prepare_dag = prepared
