from namesake.pipeline.pretrained import fine_tuned_description


rule train:
    input:
        unpack(lambda w: plan.train_inputs(w.network)),
    output:
        weights=f"{WORK}/trained/{{network}}/weights.safetensors",
        metadata=f"{WORK}/trained/{{network}}/facts.json",
        history=f"{WORK}/trained/{{network}}/history.json",
    log:
        f"{LOGS}/train/{{network}}.log",
    priority: 1
    threads: training_threads
    resources:
        **needs(mb=0, gpu=training_gpus),
        # One task, which starts a process for each GPU. SLURM would otherwise start one for each.
        tasks=0,
    params:
        network=lambda w: stable_dump(plan.networks[w.network], "network"),
    script:
        "../scripts/train.py"


if plan.borrowed_subwords:

    ruleorder: borrow_subwords > learn_bpe

    rule borrow_subwords:
        input:
            plan.borrowed_subwords,
        output:
            directory(f"{WORK}/subwords"),
        log:
            f"{LOGS}/borrow_subwords.log",
        localrule: True
        script:
            "../scripts/borrow_subwords.py"


rule export:
    input:
        unpack(lambda w: plan.export_inputs(w.system)),
    output:
        directory(f"{ROOT}/models/{{system}}"),
    log:
        f"{LOGS}/export/{{system}}.log",
    wildcard_constraints:
        system=one_of(run for run in plan.systems if run not in plan.fine_tuned),
    localrule: True
    params:
        treatment=lambda w: stable_dump(plan.network_of[w.system].treatment, "treatment"),
        decoding=lambda w: stable_dump(plan.systems[w.system].decoding, "decoding"),
        tagger=lambda w: plan.source_tagger(w.system),
        settings=plan.settings("languages"),
    script:
        "../scripts/export.py"


# Not local, because it holds the whole model in memory, twice.
rule export_fine_tuned:
    input:
        unpack(lambda w: plan.export_inputs(w.system)),
    output:
        directory(f"{ROOT}/models/{{system}}"),
    log:
        f"{LOGS}/export/{{system}}.log",
    wildcard_constraints:
        system=one_of(plan.fine_tuned),
    resources:
        **needs(mb=2500, mb_per_mb=3, minutes_per_mb=0.01),
    params:
        description=lambda w: fine_tuned_description(
            plan.systems[w.system], plan.network_of[w.system].treatment, plan.experiment
        ),
    script:
        "../scripts/export_fine_tuned.py"
