from namesake.pipeline.resources import Requests
from namesake.pipeline.supervisor import Supervisor
from namesake.pipeline.tagging import tagger_gpus
from namesake.pipeline.workload import Workload
from namesake.runtime.gpu_access import inherited_gpu_limit, pass_on_gpu_limit, visible_gpus

# Only cluster executors limit the number of jobs. A submitted job reads this file again, on its node.
ON_CLUSTER = workflow.resource_settings.nodes is not None or workflow.remote_exec
# What one job may use. The workstation's count is not set in a dry run.
CORES = 4 if ON_CLUSTER else workflow.resource_settings.cores or 1
# Snakemake does not pass `--resources` on to a submitted job, which would ask for GPUs that it was not given.
if workflow.remote_exec and inherited_gpu_limit() is not None:
    workflow.register_resource("gpu", inherited_gpu_limit())
# No job is given more GPUs than this, so `--resources gpu=0` keeps all work on CPUs.
GPUS = workflow.global_resources.get("gpu").value
pass_on_gpu_limit(GPUS)
MAY_USE_GPUS = GPUS != 0
JOBS_PER_GPU = 1 if ON_CLUSTER or JUDGING else plan.experiment.jobs_per_gpu
if not ON_CLUSTER:
    GPUS = len(visible_gpus()[:GPUS])
    workflow.register_resource("gpu", GPUS * JOBS_PER_GPU)
elif workflow.output_settings.dryrun and workflow.resource_settings.cores == 1:
    # Snakemake gives a dry run one core, and would show no job with more.
    workflow.register_resource("_cores", sys.maxsize)

requests = Requests(None if JUDGING else Workload(plan), GPUS)
needs = requests.needs
supervisor = Supervisor(workflow, requests)


wildcard_constraints:
    shard=r"\d+",
    shards=r"\d+",


def drop_idle_rate_limit():
    """Snakemake's limiter starts one more endless timer for each job, and a few hundred of them fill a core.

    A workstation never reaches the default limit of 100 jobs a second. A lower one is the user's, and stays.
    No option switches the limiter off, and with a long timespan Snakemake waits for the timers before it exits.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and not ON_CLUSTER and limiter.max_jobs / limiter.timespan >= 100:
        workflow.scheduler.job_rate_limiter = None


def training_gpus(wildcards):
    wanted = plan.training_of(wildcards.network).gpus
    return wanted if GPUS is None else min(wanted, GPUS)


def training_threads(wildcards):
    """Small models get more done side by side than in turn."""
    processes = plan.training_of(wildcards.network).gpus
    room = GPUS * JOBS_PER_GPU // training_gpus(wildcards) if GPUS else len(plan.networks)
    side_by_side = min(len(plan.networks), room)
    return max(processes, CORES if ON_CLUSTER else CORES // side_by_side)


def gpus_to_tag(language, shards_to_join=()):
    return 0 if shards_to_join else tagger_gpus(plan.experiment.taggers[language])
