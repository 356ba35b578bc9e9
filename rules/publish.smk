rule describe:
    input:
        data=DATA_FILES,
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
