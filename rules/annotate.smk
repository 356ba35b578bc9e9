PROJECTED = plan.names("{untagged}", part="{part}")
NAME_LINKS = f"{WORK}/name_links/{{split}}{{part}}.jsonl"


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


# Post's demasking aligner has to know the masks. It treats the pairs itself: `mask`'s file is deleted, and to
# make that again would train the network again.
rule word_align_masked:
    input:
        unpack(lambda w: plan.mask_inputs(w.treatment, "train")),
    output:
        directory(f"{WORK}/treated/{{treatment}}/aligner"),
    log:
        f"{LOGS}/word_align/{{treatment}}.log",
    threads: processes
    resources:
        **needs(),
    params:
        treatment=lambda w: stable_dump(plan.treatments[w.treatment], "treatment"),
        settings=lambda w: plan.settings("languages", "seed"),
    script:
        "../scripts/word_align_masked.py"


rule project:
    input:
        texts=plan.data("train"),
        names=lambda w: plan.names(plan.tagged[0]),
        aligner=f"{WORK}/aligner",
        shards=shards_of(PROJECTED),
    output:
        PROJECTED,
    log:
        f"{LOGS}/project/train.{{untagged}}{{part}}.log",
    wildcard_constraints:
        untagged=one_of(language for language in plan.languages if language not in plan.tagged),
    threads: processes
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
    threads: processes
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
        shards=shards_of(NAME_LINKS),
    output:
        NAME_LINKS,
    log:
        f"{LOGS}/link_names/{{split}}{{part}}.log",
    threads: processes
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
    threads: processes
    resources:
        **needs(),
    params:
        projected=plan.source not in plan.tagged,
    script:
        "../scripts/entity_table.py"
