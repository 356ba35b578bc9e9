rule word_align:
    input:
        texts=plan.data("train"),
    output:
        directory(f"{WORK}/aligner"),
    log:
        f"{LOGS}/word_align/train.log",
    resources:
        **needs(),
    script:
        "../scripts/word_align.py"


# Post's demasking aligner has to know the masks.
use rule word_align as word_align_masked with:
    input:
        treated=f"{WORK}/treated/{{treatment}}/train.jsonl",
    output:
        directory(f"{WORK}/treated/{{treatment}}/aligner"),
    log:
        f"{LOGS}/word_align/{{treatment}}.log",


rule project:
    input:
        texts=plan.data("train"),
        names=lambda w: plan.names(plan.tagged[0]),
        aligner=f"{WORK}/aligner",
    output:
        plan.names("{untagged}"),
    log:
        f"{LOGS}/project/train.{{untagged}}.log",
    wildcard_constraints:
        untagged=one_of(language for language in plan.languages if language not in plan.tagged),
    resources:
        **needs(),
    params:
        tagged_side=lambda w: "target" if w.untagged == plan.source else "source",
    script:
        "../scripts/project.py"


rule dictionary:
    input:
        texts=plan.data("train"),
        names=lambda w: plan.names(plan.tagged[-1]),
    output:
        f"{WORK}/dictionary.jsonl",
    log:
        f"{LOGS}/dictionary.log",
    resources:
        **needs(),
    params:
        language=lambda w: plan.tagged[-1],
        settings=plan.settings("dictionary", "languages"),
    script:
        "../scripts/dictionary.py"


rule link_names:
    input:
        texts=plan.data("{split}"),
        names=lambda w: [
            plan.names(language, w.split) for language in dict.fromkeys([plan.source, *plan.tagged])
        ],
        aligner=f"{WORK}/aligner",
    output:
        f"{WORK}/name_links/{{split}}.jsonl",
    log:
        f"{LOGS}/link_names/{{split}}.log",
    resources:
        **needs(),
    script:
        "../scripts/link_names.py"


rule entity_table:
    input:
        texts=plan.data("train"),
        links=f"{WORK}/name_links/train.jsonl",
    output:
        f"{WORK}/entity_table.jsonl",
    log:
        f"{LOGS}/entity_table.log",
    resources:
        **needs(),
    params:
        projected=plan.source not in plan.tagged,
    script:
        "../scripts/entity_table.py"
