include: "captions.smk"


DATA = {name: plan.data(name) for name in ("train", *plan.own_training, "valid", *plan.test_sets)}
DATA_FILES = [file for files in DATA.values() for file in files]
TABLE_FILES = [f"{ROOT}/tables/{name}.{suffix}" for name in TABLES for suffix in TABLE_FORMATS]
FIGURE_FILES = [f"{ROOT}/figures/{name}.svg" for name in FIGURES]
MODELS = [f"{ROOT}/models/{system}" for system in plan.with_models()]
TRANSLATIONS = [plan.translation(system, testset) for system, testset in plan.scored()]
# Snakemake makes a deleted file again only if it is asked for by name.
RESULTS = [f"{ROOT}/report.html", *TABLE_FILES, *FIGURE_FILES, *MODELS, *TRANSLATIONS]
RUNS = plan.run_descriptions()
# A system's first run has its name, and stands for it in the learning curves.
HISTORIES = {run: path for run, path in plan.histories().items() if RUNS[run]["system"] == run}
SCORES = plan.scores()
VALUES = {name: plan.values(name) for name in plan.synthetic_sets}


rule tables:
    input:
        **SPAN_SOURCES,
        scores=list(SCORES.values()),
        data=DATA_FILES,
        inserted=list(VALUES.values()),
        cleaning=f"{WORK}/cleaning.json",
        histories=list(HISTORIES.values()),
        latencies=list(plan.latencies().values()),
        encoder_tags=list(plan.encoder_tags().values()),
        entities=[file for files in plan.entity_files().values() for file in files.values()],
    output:
        tables=shown_tables(TABLES),
        grids=f"{WORK}/tables.json",
    log:
        f"{LOGS}/tables.log",
    resources:
        **needs(mb_per_mb=1, minutes_per_mb=0.2),
    params:
        scores=lambda w: SCORES,
        runs=lambda w: RUNS,
        files=lambda w: {
            "data": DATA,
            "values": VALUES,
            "histories": HISTORIES,
            "latencies": plan.latencies(),
            "encoder_tags": plan.encoder_tags(),
            "entities": plan.entity_files(),
        },
        compare=plan.experiment.scoring.compare,
        settings=lambda w: plan.settings("languages", "patterns"),
    script:
        "../scripts/tables.py"


rule figures:
    input:
        scores=list(SCORES.values()),
        histories=list(HISTORIES.values()),
    output:
        shown_figures(FIGURES),
    log:
        f"{LOGS}/figures.log",
    localrule: True
    params:
        scores=lambda w: SCORES,
        runs=lambda w: RUNS,
        histories=lambda w: HISTORIES,
    script:
        "../scripts/figures.py"


rule report:
    input:
        grids=rules.tables.output.grids,
        scores=list(SCORES.values()),
        histories=list(HISTORIES.values()),
        config=f"{ROOT}/config.yaml",
        provenance=f"{ROOT}/provenance.json",
    output:
        shown_page(),
    log:
        f"{LOGS}/report.log",
    localrule: True
    params:
        scores=lambda w: SCORES,
        runs=lambda w: RUNS,
        histories=lambda w: HISTORIES,
    script:
        "../scripts/report.py"
