from namesake.pipeline.pretrained import description_of


# Local, because it downloads.
rule pin:
    input:
        unpack(lambda w: plan.pin_inputs(w.pretrained)),
    output:
        directory(f"{ROOT}/models/{{pretrained}}"),
    log:
        f"{LOGS}/pin/{{pretrained}}.log",
    wildcard_constraints:
        pretrained=one_of(plan.pretrained),
    localrule: True
    params:
        description=lambda w: description_of(plan.pretrained[w.pretrained], plan.experiment),
    script:
        "../scripts/pin.py"


rule decode:
    input:
        unpack(lambda w: scoring.decoding_inputs(w.system, w.testset)),
        model=f"{ROOT}/models/{{system}}",
        source=plan.data("{testset}")[0],
    output:
        f"{WORK}/decoded/{{system}}/{{testset}}.{{shard}}-of-{{shards}}.jsonl",
    log:
        f"{LOGS}/decode/{{system}}/{{testset}}.{{shard}}-of-{{shards}}.log",
    wildcard_constraints:
        system=one_of(plan.with_models()),
    resources:
        **needs(mb=4000, minutes=30, gpu=1),
    script:
        "../scripts/decode.py"


# The protection loop has put the spans back. This joins the shards, and parts the text from the masks.
rule demask:
    input:
        lambda w: plan.decoded_shards(w.system, w.testset),
    output:
        text=f"{ROOT}/translations/{{system}}/{{testset}}.txt",
        record=f"{ROOT}/translations/{{system}}/{{testset}}.jsonl",
    log:
        f"{LOGS}/demask/{{system}}/{{testset}}.log",
    wildcard_constraints:
        system=one_of(plan.with_models()),
    resources:
        **needs(mb=2500),
    script:
        "../scripts/demask.py"


rule latency:
    input:
        models=[f"{ROOT}/models/{system}" for system in plan.latencies()],
        source=plan.data("test")[0],
    output:
        list(plan.latencies().values()),
    log:
        f"{LOGS}/latency.log",
    # It asks for every core so that nothing runs beside it, and uses one.
    threads: CORES
    resources:
        **needs(mb=2000 + 1500 * len(plan.latencies()), minutes=60, gpu=1),
    params:
        lines=plan.experiment.scoring.latency_lines,
    script:
        "../scripts/latency.py"


rule encoder_tags:
    input:
        unpack(lambda w: plan.network_files(w.system)),
        source=plan.data("test")[0],
        names=plan.names(plan.source, "test"),
    output:
        f"{WORK}/encoder_tags/{{system}}.jsonl",
    log:
        f"{LOGS}/encoder_tags/{{system}}.log",
    resources:
        **needs(mb=2000, mb_per_mb=3, minutes=30),
    params:
        language=plan.source,
    script:
        "../scripts/encoder_tags.py"
