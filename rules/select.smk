# For `only_with`: the pairs of a corpus that hold certain spans. Names need a dictionary of that corpus.

SELECTION = f"{WORK}/selection/{{corpus}}"


rule select:
    input:
        unpack(lambda w: plan.selection_inputs(w.corpus)),
        texts=plan.corpus_files("extracted", "{corpus}"),
    output:
        texts=plan.corpus_files("selected", "{corpus}"),
        report=f"{WORK}/selected/{{corpus}}.json",
    log:
        f"{LOGS}/select/{{corpus}}.log",
    threads: processes
    resources:
        **needs(mb=2500),
    params:
        labels=lambda w: plan.experiment.corpora[w.corpus].only_with,
        settings=lambda w: plan.settings("languages", "patterns"),
    script:
        "../scripts/select_pairs.py"


use rule ner as ner_selection with:
    input:
        text=lambda w: f"{WORK}/extracted/{w.corpus}.{plan.tagged[-1]}",
        shards=lambda w: plan.selection_shards(w.corpus),
    output:
        f"{SELECTION}/names.jsonl",
    log:
        f"{LOGS}/select/{{corpus}}/ner.log",
    threads: lambda w: tagger_threads(plan.experiment.taggers[plan.tagged[-1]], "train", CORES)
    resources:
        **needs(**TAGGING, gpu=lambda w: gpus_to_tag(plan.tagged[-1], plan.selection_shards(w.corpus))),
    params:
        tagger=lambda w: tagger_params(plan.experiment.taggers[plan.tagged[-1]]),


use rule ner_shard as ner_selection_shard with:
    input:
        text=lambda w: f"{WORK}/extracted/{w.corpus}.{plan.tagged[-1]}",
    output:
        temp(f"{SELECTION}/{{shard}}-of-{{shards}}.jsonl"),
    log:
        f"{LOGS}/select/{{corpus}}/ner.{{shard}}-of-{{shards}}.log",
    resources:
        **needs(**TAGGING, gpu=lambda w: gpus_to_tag(plan.tagged[-1])),
    params:
        tagger=lambda w: tagger_params(plan.experiment.taggers[plan.tagged[-1]]),


use rule dictionary as dictionary_selection with:
    input:
        texts=plan.pair(f"{WORK}/extracted/{{corpus}}"),
        names=f"{SELECTION}/names.jsonl",
    output:
        f"{SELECTION}/dictionary.jsonl",
    log:
        f"{LOGS}/select/{{corpus}}/dictionary.log",
