from namesake.pipeline.tagging import tagger_gpus, tagger_params, tagger_threads

TAGGING = {"mb": 4000, "minutes": 20}


wildcard_constraints:
    tagged=one_of(plan.tagged),


rule ner:
    input:
        text=f"{ROOT}/data/{{dataset}}.{{tagged}}",
        shards=lambda w: plan.name_shards(w.dataset, w.tagged),
    output:
        f"{WORK}/names/{{dataset}}.{{tagged}}.jsonl",
    log:
        f"{LOGS}/ner/{{dataset}}.{{tagged}}.log",
    wildcard_constraints:
        dataset=one_of(["train", "valid", *plan.test_sets, *plan.own_training]),
    # Several systems wait for it, while others can train beside it.
    priority: 2
    threads: lambda w: tagger_threads(plan.experiment.taggers[w.tagged], w.dataset, CORES)
    resources:
        **needs(**TAGGING, gpu=lambda w: gpus_to_tag(w.tagged, plan.name_shards(w.dataset, w.tagged))),
    params:
        tagger=lambda w: tagger_params(plan.experiment.taggers[w.tagged]),
    script:
        "../scripts/ner.py"


rule ner_shard:
    input:
        text=f"{ROOT}/data/train.{{tagged}}",
    output:
        temp(f"{WORK}/name-shards/train.{{tagged}}.{{shard}}-of-{{shards}}.jsonl"),
    log:
        f"{LOGS}/ner/train.{{tagged}}.{{shard}}-of-{{shards}}.log",
    priority: 2
    resources:
        **needs(**TAGGING, gpu=lambda w: gpus_to_tag(w.tagged)),
    params:
        tagger=lambda w: tagger_params(plan.experiment.taggers[w.tagged]),
    script:
        "../scripts/ner.py"


rule ner_translation:
    input:
        text=lambda w: plan.translation(w.scored, w.testset),
    output:
        f"{WORK}/names/{{scored}}/{{testset}}.jsonl",
    log:
        f"{LOGS}/ner/{{scored}}/{{testset}}.log",
    resources:
        **needs(**TAGGING, gpu=lambda w: gpus_to_tag(plan.target)),
    params:
        tagger=lambda w: tagger_params(plan.experiment.taggers[plan.target]),
    script:
        "../scripts/ner.py"


if plan.experiment.scoring.second_tagger:

    use rule ner_translation as ner_second_tagger with:
        output:
            f"{WORK}/names-second/{{scored}}/{{testset}}.jsonl",
        log:
            f"{LOGS}/ner-second/{{scored}}/{{testset}}.log",
        resources:
            **needs(**TAGGING, gpu=lambda w: tagger_gpus(plan.experiment.scoring.second_tagger)),
        params:
            tagger=tagger_params(plan.experiment.scoring.second_tagger),


# All that needs a network, for a cluster whose nodes have none.
rule prefetch:
    input:
        [
            file
            for group, names in (("corpora", plan.experiment.corpora), ("test_sets", plan.given_sets))
            for name in names
            for file in plan.fetched(group, name)
        ],
        scoring.side_files(*plan.given_sets),
        PINNED,
        [f"{WORK}/starts/{start}" for start in plan.starts],
    log:
        f"{LOGS}/prefetch.log",
    localrule: True
    params:
        taggers=[
            tagger.model_dump()
            for tagger in (*plan.experiment.taggers.values(), plan.experiment.scoring.second_tagger)
            if tagger and tagger.type != "command"
        ],
        comet=[model for metric in scoring.scorers if (model := scoring.scorer(metric).comet)],
        environments=["fairseq"] if any(network.fairseq for network in plan.networks.values()) else [],
        for_gpus=MAY_USE_GPUS,
    script:
        "../scripts/prefetch.py"
