from namesake.pipeline.resources import training_memory, training_minutes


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
        gpu=training_gpus,
        # One task, which starts a process for each GPU. SLURM would otherwise start one for each.
        tasks=0,
        mem_mb=lambda w, input, attempt: training_memory(
            plan.networks[w.network], plan.training_of(w.network).gpus, input.size_mb, attempt
        ),
        runtime=lambda w, input, threads, attempt: training_minutes(
            plan.networks[w.network], training_gpus(w), threads, input.size_mb, attempt
        ),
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
    localrule: True
    params:
        treatment=lambda w: stable_dump(plan.network_of[w.system].treatment, "treatment"),
        decoding=lambda w: stable_dump(plan.systems[w.system].decoding, "decoding"),
        tagger=lambda w: plan.source_tagger(w.system),
        settings=plan.settings("languages"),
    script:
        "../scripts/export.py"
