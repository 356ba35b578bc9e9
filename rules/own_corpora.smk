# For a system with its own `corpora`: its training pairs, and all that is learnt from them.

OWN = f"{WORK}/{{own}}"
OWN_PROJECTED = plan.names("{untagged}", "{own}", "{part}")
OWN_NAME_LINKS = f"{OWN}/name_links/train{{part}}.jsonl"


wildcard_constraints:
    own=one_of(plan.own_training),


rule clean_own:
    input:
        corpora=lambda w: plan.cleaning_inputs(plan.own_training[w.own]),
        # Their groups say which pairs belong with a held-out one.
        shared=[file for name in plan.shared_corpora for file in plan.cleaning_recipes()[name]["files"]],
        test_sets=[file for name in plan.barred_sets for file in plan.data(name)],
        drawn=[file for name in plan.drawn_sets for file in plan.data(name)],
    output:
        plan.data("{own}"),
    log:
        f"{LOGS}/clean/{{own}}.log",
    resources:
        **needs(),
    params:
        corpora=lambda w: plan.cleaning_recipes(plan.own_training[w.own]),
        test_sets=plan.barred_sets,
        drawn=plan.drawn_sets,
        draw=lambda w, input: plan.frozen.draw(),
        seed=plan.experiment.held_out.seed,
    script:
        "../scripts/clean_own.py"


use rule word_align as word_align_own with:
    input:
        texts=plan.data("{own}"),
    output:
        directory(f"{OWN}/aligner"),
    log:
        f"{LOGS}/word_align/{{own}}.log",


use rule project as project_own with:
    input:
        texts=plan.data("{own}"),
        names=lambda w: plan.names(plan.tagged[0], w.own),
        aligner=f"{OWN}/aligner",
        shards=shards_of(OWN_PROJECTED),
    output:
        OWN_PROJECTED,
    log:
        f"{LOGS}/project/{{own}}.{{untagged}}{{part}}.log",


use rule link_names as link_names_own with:
    input:
        texts=plan.data("{own}"),
        names=lambda w: [
            plan.names(language, w.own) for language in dict.fromkeys([plan.source, *plan.tagged])
        ],
        aligner=f"{OWN}/aligner",
        shards=shards_of(OWN_NAME_LINKS),
    output:
        OWN_NAME_LINKS,
    log:
        f"{LOGS}/link_names/{{own}}{{part}}.log",


use rule entity_table as entity_table_own with:
    input:
        texts=plan.data("{own}"),
        links=f"{OWN}/name_links/train.jsonl",
    output:
        f"{OWN}/entity_table.jsonl",
    log:
        f"{LOGS}/entity_table/{{own}}.log",
