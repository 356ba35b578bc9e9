from namesake.pipeline.pretrained import local_files, start_description

# The first two are deleted once they are read. That is safe only while each has one reader: to make a file
# again for a new reader would run all its other readers again.
TREATED, IDS, ARRAYS = (
    f"{WORK}/treated/{{treatment}}/{{split}}{{part}}.{suffix}"
    for suffix in ("jsonl", "ids.jsonl", "safetensors")
)


rule learn_bpe:
    input:
        plan.data("train"),
    output:
        directory(f"{WORK}/subwords"),
    log:
        f"{LOGS}/learn_bpe.log",
    resources:
        **needs(mb=4000),
    params:
        settings=plan.settings("languages", "subwords"),
        name_labels=plan.name_labels,
    script:
        "../scripts/learn_bpe.py"


rule mask:
    input:
        unpack(lambda w: plan.mask_inputs(w.treatment, w.split)),
        shards=shards_of(TREATED),
    output:
        temp(TREATED),
    log:
        f"{LOGS}/mask/{{treatment}}.{{split}}{{part}}.log",
    threads: processes
    resources:
        **needs(mb=2500),
    params:
        treatment=lambda w: stable_dump(plan.treatments[w.treatment], "treatment"),
        settings=lambda w: plan.settings("languages", "seed"),
    script:
        "../scripts/mask.py"


rule bpe:
    input:
        treated=f"{WORK}/treated/{{treatment}}/{{split}}.jsonl",
        subwords=f"{WORK}/subwords",
        shards=shards_of(IDS),
    output:
        temp(IDS),
    log:
        f"{LOGS}/bpe/{{treatment}}.{{split}}{{part}}.log",
    wildcard_constraints:
        treatment=one_of(key for key, one in plan.treatments.items() if not one.start),
    threads: processes
    resources:
        **needs(),
    params:
        settings=plan.settings("languages"),
    script:
        "../scripts/bpe.py"


# The model that is fine-tuned. Local, because it downloads.
rule pin_start:
    input:
        lambda w: local_files(plan.starts[w.start].model, plan.experiment),
    output:
        directory(f"{WORK}/starts/{{start}}"),
    log:
        f"{LOGS}/pin_start/{{start}}.log",
    wildcard_constraints:
        start=one_of(plan.starts),
    localrule: True
    params:
        description=lambda w: start_description(plan.starts[w.start], plan.experiment),
    script:
        "../scripts/pin_start.py"


# In place of `bpe`, for a pretrained model.
rule tokenise:
    input:
        treated=f"{WORK}/treated/{{treatment}}/{{split}}.jsonl",
        start=lambda w: plan.subwords(plan.treatments[w.treatment]),
        shards=shards_of(IDS),
    output:
        temp(IDS),
    log:
        f"{LOGS}/tokenise/{{treatment}}.{{split}}{{part}}.log",
    wildcard_constraints:
        treatment=one_of(key for key, one in plan.treatments.items() if one.start),
    threads: processes
    resources:
        **needs(mb=2500),
    params:
        spelling=lambda w: plan.treatments[w.treatment].spelling,
    script:
        "../scripts/tokenise.py"


rule align_tags:
    input:
        ids=f"{WORK}/treated/{{treatment}}/{{split}}.ids.jsonl",
        shards=shards_of(ARRAYS),
    output:
        ARRAYS,
    log:
        f"{LOGS}/align_tags/{{treatment}}.{{split}}{{part}}.log",
    threads: processes
    resources:
        **needs(),
    params:
        factor_labels=lambda w: plan.treatments[w.treatment].factor_labels,
    script:
        "../scripts/align_tags.py"


rule binarise:
    input:
        pairs=f"{WORK}/treated/{{treatment}}/train.safetensors",
        valid=f"{WORK}/treated/{{treatment}}/valid.safetensors",
        subwords=f"{WORK}/subwords",
    output:
        directory(f"{WORK}/treated/{{treatment}}/binarised"),
    log:
        f"{LOGS}/binarise/{{treatment}}.log",
    resources:
        **needs(mb=2500),
    script:
        "../scripts/binarise.py"
