from namesake.config.kinds import CopySystem


rule copy_source:
    input:
        plan.data("{testset}")[0],
    output:
        plan.translation("{outside}", "{testset}"),
    log:
        f"{LOGS}/copy_source/{{outside}}/{{testset}}.log",
    wildcard_constraints:
        outside=one_of(plan.experiment.systems_of(CopySystem)),
    localrule: True
    shell:
        "cat {input:q} >{output:q} 2>{log:q}"


rule collect:
    input:
        source=plan.data("{testset}")[0],
        given=finished_file,
    output:
        plan.translation("{outside}", "{testset}"),
    log:
        f"{LOGS}/collect/{{outside}}/{{testset}}.log",
    wildcard_constraints:
        outside=one_of(plan.finished),
    localrule: True
    params:
        tie=lambda w: plan.frozen.tie(w.outside, w.testset),
    script:
        "../scripts/collect.py"


# Local, because an engine is often a service, and a cluster's nodes often have no network.
rule run_command:
    input:
        unpack(lambda w: plan.engine_inputs(w.outside)),
        unpack(lambda w: scoring.decoding_inputs(w.outside, w.testset)),
        source=plan.data("{testset}")[0],
    output:
        text=plan.translation("{outside}", "{testset}"),
        record=f"{ROOT}/translations/{{outside}}/{{testset}}.jsonl",
    log:
        f"{LOGS}/run_command/{{outside}}/{{testset}}.log",
    wildcard_constraints:
        outside=one_of(plan.engines),
    localrule: True
    params:
        system=lambda w: plan.outside[w.outside].model_dump(
            include={
                "command": True,
                "endpoint": {"url", "model"},
                "masks": True,
                "decoding": {"localise_numbers"},
            }
        ),
        settings=lambda w: plan.settings("languages", "patterns"),
    script:
        "../scripts/run_command.py"
