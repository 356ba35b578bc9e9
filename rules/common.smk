from namesake.pipeline.scoring_plan import ScoringPlan
from namesake.pipeline.shards import PART, parts

ROOT, WORK, LOGS = plan.root, plan.work, plan.logs
scoring = ScoringPlan(plan)
PINNED = [f"{ROOT}/models/{system}" for system in plan.pretrained]


wildcard_constraints:
    corpus="[^/]+",
    split="train|valid",
    part=PART,
    system=one_of(plan.systems),
    scored=one_of([*plan.systems, *plan.outside, REFERENCE]),
    testset=one_of(["valid", *plan.test_sets]),
    treatment=one_of(plan.treatments),
    network=one_of(plan.networks),


def shards_of(output):
    """An input function: what the job for the whole file joins. Only training data is worth several jobs."""

    def shards(wildcards):
        if wildcards.part or wildcards.get("split") == "valid":
            return []
        return [output.format_map({**wildcards, "part": part}) for part in parts(plan.experiment.shards)]

    return shards


def processes(wildcards):
    """For a rule that works line by line."""
    return requests.workload.processes(dict(wildcards.items()), CORES)


def finished_file(wildcards):
    """A missing file stops only the runs that need it, so that its source can be made first."""
    path = plan.finished_file(wildcards.outside, wildcards.testset)
    if not Path(path).is_file():
        logger.error(
            f"Error in the config: `systems.{wildcards.outside}.translations.{wildcards.testset}`: there is "
            f"no file {Path(path).absolute()}. Mend the path, or set `data_folder`. To get the source "
            f"first, run again with the target {plan.data(wildcards.testset)[0]}."
        )
    return path


onstart:
    drop_idle_rate_limit()
    plan.frozen.adopt(scored for scored in plan.scored() if scored[0] in plan.finished)
    supervisor.on_start()
    for name, path in plan.skipped.items():
        logger.warning(f"The optional test set {name} is left out: there is no file {path}.")


onsuccess:
    for network in plan.networks:
        if Path(rules.train.output.weights.format(network=network)).exists():
            Path(plan.checkpoint(network)).unlink(missing_ok=True)
    logger.info(f"Results are in {ROOT}/.")
