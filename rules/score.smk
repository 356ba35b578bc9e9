from namesake.check.problems import RULES_VERSION
from namesake.evaluation.metrics import METRICS

SPAN_SOURCES = plan.span_sources(dictionary=True, glossary=True)
TAGGERS = {"first": plan.experiment.taggers.get(plan.target), "second": plan.experiment.scoring.second_tagger}


rule annotations:
    input:
        unpack(lambda w: scoring.annotation_inputs(w.annotated)),
    output:
        whole=scoring.annotations("{annotated}"),
        for_systems=scoring.for_systems("{annotated}"),
    log:
        f"{LOGS}/annotations/{{annotated}}.log",
    wildcard_constraints:
        annotated=one_of(scoring.annotated),
    resources:
        **needs(mb=2500, mb_per_mb=1),
    params:
        recipe=lambda w: scoring.annotation_recipe(w.annotated),
    script:
        "../scripts/line_annotations.py"


rule line_scores:
    input:
        named=lambda w: scoring.scorer_files(w.metric),
        source=plan.data("{testset}")[0],
        hypothesis=plan.translation("{scored}", "{testset}"),
        reference=plan.data("{testset}")[1],
    output:
        scoring.line_scores("{metric}", "{scored}", "{testset}"),
    log:
        f"{LOGS}/line_scores/{{metric}}/{{scored}}/{{testset}}.log",
    wildcard_constraints:
        metric=one_of(scoring.scorers),
    resources:
        **needs(mb=8000, minutes=60, gpu=lambda w: int(bool(scoring.scorers[w.metric].comet))),
    params:
        scorer=lambda w: scoring.scorer(w.metric).model_dump(),
    script:
        "../scripts/line_scores.py"


rule score:
    input:
        unpack(lambda w: plan.score_inputs(w.scored, w.testset)),
        unpack(lambda w: scoring.score_inputs(w.scored, w.testset)),
        **SPAN_SOURCES,
    output:
        f"{WORK}/scores/{{scored}}/{{testset}}.json",
    log:
        f"{LOGS}/score/{{scored}}/{{testset}}.log",
    resources:
        **needs(mb=2500, minutes=20),
    params:
        settings=lambda w: plan.settings("languages", "patterns", "seed"),
        metrics=[*METRICS, *scoring.scorers],
        intact_rules=RULES_VERSION,
        bleu=plan.experiment.scoring.bleu.model_dump(),
        taggers={key: tagger.signature for key, tagger in TAGGERS.items() if tagger},
    script:
        "../scripts/score.py"
