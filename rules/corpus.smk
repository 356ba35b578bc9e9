rule download:
    input:
        lambda w: plan.local_file(w.download),
    output:
        f"{WORK}/downloads/{{download}}",
    log:
        f"{LOGS}/download/{{download}}.log",
    wildcard_constraints:
        download=one_of(plan.downloads),
    localrule: True
    params:
        file=lambda w: stable_dump(plan.downloads[w.download], "file"),
    script:
        "../scripts/download.py"


rule download_mtdata:
    output:
        f"{WORK}/mtdata/{{corpus}}.jsonl",
    log:
        f"{LOGS}/download/{{corpus}}.log",
    localrule: True
    params:
        settings=plan.settings("languages"),
    script:
        "../scripts/download_mtdata.py"


rule extract:
    input:
        lambda w: plan.fetched("corpora", w.corpus),
    output:
        plan.corpus_files("extracted", "{corpus}"),
    log:
        f"{LOGS}/extract/corpora/{{corpus}}.log",
    resources:
        **needs(mb=2500),
    params:
        recipe=lambda w: plan.extraction("corpora", w.corpus),
    script:
        "../scripts/extract.py"


use rule extract as extract_test_set with:
    input:
        lambda w: plan.fetched("test_sets", w.extra),
    output:
        plan.data("{extra}"),
    log:
        f"{LOGS}/extract/test_sets/{{extra}}.log",
    wildcard_constraints:
        extra=one_of(plan.given_sets),
    params:
        recipe=lambda w: plan.extraction("test_sets", w.extra),


rule clean:
    input:
        corpora=plan.cleaning_inputs(),
        test_sets=[file for name in plan.barred_sets for file in plan.data(name)],
    output:
        **{name: plan.data(name) for name in ("train", *plan.drawn_sets)},
        report=f"{WORK}/cleaning.json",
    log:
        f"{LOGS}/clean.log",
    resources:
        **needs(),
    params:
        corpora=lambda w: plan.cleaning_recipes(),
        test_sets=plan.barred_sets,
        settings=plan.settings("held_out"),
        # Snakemake does not compare a parameter that takes `input`.
        draw=lambda w, input: plan.frozen.draw(),
        record=lambda w, input: plan.frozen.cleaning_record(plan.barred_sets),
    script:
        "../scripts/clean.py"


rule overlap:
    input:
        training=plan.data("{training}"),
        texts=plan.data("{testset}"),
    output:
        f"{WORK}/overlap/{{training}}/{{testset}}.json",
    log:
        f"{LOGS}/overlap/{{training}}/{{testset}}.log",
    wildcard_constraints:
        training=one_of(["train", *plan.own_training]),
    resources:
        **needs(),
    script:
        "../scripts/overlap.py"


rule synthesize:
    input:
        unpack(lambda w: plan.synthetic_inputs(w.synthetic)),
        texts=plan.data("train"),
    output:
        texts=plan.data("{synthetic}"),
        inserted=plan.values("{synthetic}"),
    log:
        f"{LOGS}/synthesize/{{synthetic}}.log",
    wildcard_constraints:
        synthetic=one_of(plan.synthetic_sets),
    threads: processes
    resources:
        **needs(mb=2500),
    params:
        recipe=lambda w: plan.synthetic_recipe(w.synthetic),
        settings=lambda w: plan.settings("languages", "patterns"),
    script:
        "../scripts/synthesize.py"
