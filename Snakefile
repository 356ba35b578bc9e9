# From a corpus and a list of systems to models, tables and a report. docs/experiment.md has the stages.

import sys

from snakemake.utils import min_version

from namesake.config.loading import overlay, with_types
from namesake.config.released import stable_dump
from namesake.errors import NamesakeError
from namesake.pipeline.judgment import JudgmentPlan
from namesake.pipeline.plan import REFERENCE, Plan, one_of
from namesake.report.catalog import FIGURES, TABLE_FORMATS, TABLES

min_version("9.27")

# Snakemake would merge a given config into the default one, and the demo's systems would leak into it.
if not workflow.config_settings.configfiles:

    configfile: f"{workflow.basedir}/config.yaml"


config = overlay(config, with_types(workflow.config_settings.config))

# Such a config scores other people's translations, and trains nothing.
JUDGING = "judgment" in config

try:
    plan = JudgmentPlan(config) if JUDGING else Plan(config)
except NamesakeError as error:
    print(f"Error in the config: {error}", file=sys.stderr)
    sys.exit(1)


include: "rules/machine.smk"


if JUDGING:

    include: "rules/judgment.smk"

else:

    include: "rules/common.smk"
    include: "rules/corpus.smk"
    include: "rules/ner.smk"
    include: "rules/annotate.smk"
    include: "rules/select.smk"
    include: "rules/own_corpora.smk"
    include: "rules/prepare.smk"
    include: "rules/train.smk"
    include: "rules/translate.smk"
    include: "rules/outside.smk"
    include: "rules/score.smk"
    include: "rules/report.smk"


include: "rules/publish.smk"


rule all:
    default_target: True
    input:
        RESULTS,
