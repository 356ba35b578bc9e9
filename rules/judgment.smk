from namesake.pipeline.tagging import tagger_gpus, tagger_params
from namesake.report.catalog import JUDGMENT_FIGURES, JUDGMENT_TABLES

ROOT, WORK, LOGS = plan.root, plan.work, plan.logs
DATA_FILES = [str(plan.human_scores), *plan.texts.values()]
TABLE_FILES = [f"{ROOT}/tables/{name}.{suffix}" for name in JUDGMENT_TABLES for suffix in TABLE_FORMATS]
FIGURE_FILES = [f"{ROOT}/figures/{name}.svg" for name in JUDGMENT_FIGURES]
RESULTS = [f"{ROOT}/report.html", *TABLE_FILES, *FIGURE_FILES]
SCORES = {submission: plan.score(*submission) for submission in plan.submissions}


include: "captions.smk"


wildcard_constraints:
    pair=one_of(plan.notices),
    system=one_of(system for _, system in plan.texts),


onstart:
    drop_idle_rate_limit()
    supervisor.on_start()
    for pair, notice in plan.notices.items():
        if notice:
            logger.warning(f"The pair {pair} is {notice}.")


onsuccess:
    logger.info(f"Results are in {ROOT}/.")


rule ner:
    input:
        text=lambda w: plan.texts[w.pair, w.system],
    output:
        plan.names("{pair}", "{system}"),
    log:
        f"{LOGS}/ner/{{pair}}/{{system}}.log",
    resources:
        **needs(mb=4000, minutes=20),
        gpu=lambda w: tagger_gpus(plan.tagger(w.pair)),
    params:
        tagger=lambda w: tagger_params(plan.tagger(w.pair)),
    script:
        "../scripts/ner.py"


rule prefetch:
    log:
        f"{LOGS}/prefetch.log",
    localrule: True
    params:
        taggers=[one.model_dump() for one in plan.experiment.taggers.values() if one.type != "command"],
        comet=[],
        environments=[],
        for_gpus=MAY_USE_GPUS,
    script:
        "../scripts/prefetch.py"


rule score:
    input:
        unpack(lambda w: plan.score_inputs(w.pair, w.system)),
    output:
        plan.score("{pair}", "{system}"),
    log:
        f"{LOGS}/score/{{pair}}/{{system}}.log",
    resources:
        **needs(),
    params:
        tagger_name=lambda w: plan.tagger(w.pair).signature,
        seed=plan.experiment.seed,
    script:
        "../scripts/score_submission.py"


rule tables:
    input:
        scores=list(SCORES.values()),
        human=plan.human_scores,
    output:
        tables=shown_tables(JUDGMENT_TABLES),
        figures=shown_figures(JUDGMENT_FIGURES),
    log:
        f"{LOGS}/tables.log",
    localrule: True
    params:
        scores=lambda w: SCORES,
        notices=lambda w: plan.notices,
    script:
        "../scripts/judgment_tables.py"


rule report:
    input:
        scores=list(SCORES.values()),
        human=plan.human_scores,
        config=f"{ROOT}/config.yaml",
        provenance=f"{ROOT}/provenance.json",
    output:
        shown_page(),
    log:
        f"{LOGS}/report.log",
    localrule: True
    params:
        scores=lambda w: SCORES,
        notices=lambda w: plan.notices,
    script:
        "../scripts/judgment_report.py"
