import atexit

from namesake.pipeline.other_code import code_of_rules, jobs_behind, name_marked_results

# Snakemake has no hook for a dry run, or for a run with nothing to be done.
if workflow.is_main_process:
    atexit.register(lambda folder: name_marked_results(workflow.dag, folder, ROOT), Path.cwd())


rule describe:
    input:
        data=DATA_FILES,
        results=[*TABLE_FILES, *FIGURE_FILES],
        histories=[] if JUDGING else list(plan.histories().values()),
        pretrained=[] if JUDGING else [*PINNED, *(f"{ROOT}/models/{run}" for run in plan.fine_tuned)],
    output:
        config=f"{ROOT}/config.yaml",
        provenance=f"{ROOT}/provenance.json",
    log:
        f"{LOGS}/describe.log",
    localrule: True
    params:
        config=lambda w: plan.description(),
        # So that the report is made again, and marks the results, when any code changes.
        code=lambda w: code_of_rules(workflow.rules, ROOT),
        jobs=lambda w, input: jobs_behind(workflow.dag, "describe"),
    script:
        "../scripts/describe.py"


# It declares no output: committed files would make a fresh clone think that the work is done.
rule publish:
    input:
        RESULTS,
    log:
        f"{LOGS}/publish.log",
    localrule: True
    params:
        destination=f"results/published/{plan.experiment.experiment}",
    script:
        "../scripts/publish.py"
