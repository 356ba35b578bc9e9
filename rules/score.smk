from namesake.check.problems import RULES_VERSION
from namesake.evaluation.metrics import METRICS

SPAN_SOURCES = plan.span_sources(dictionary=True, glossary=True)
TAGGERS = {"first": plan.experiment.taggers.get(plan.target), "second": plan.experiment.scoring.second_tagger}


rule score:
    input:
        unpack(lambda w: plan.score_inputs(w.scored, w.testset)),
        **SPAN_SOURCES,
    output:
        f"{WORK}/scores/{{scored}}/{{testset}}.json",
    log:
        f"{LOGS}/score/{{scored}}/{{testset}}.log",
    resources:
        **needs(mb=2500, minutes=20),
    params:
        settings=lambda w: plan.settings("languages", "patterns", "seed"),
        metrics=list(METRICS),
        intact_rules=RULES_VERSION,
        bleu=plan.experiment.scoring.bleu.model_dump(),
        taggers={key: tagger.signature for key, tagger in TAGGERS.items() if tagger},
    script:
        "../scripts/score.py"
