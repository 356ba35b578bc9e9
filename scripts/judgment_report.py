from pathlib import Path

import yaml

from namesake.corpus.submissions import read_human_scores
from namesake.pipeline.job import job
from namesake.report.judgment import load_judged, write_judgment_report
from namesake.text.files import read_json

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    pairs = load_judged(params.scores, read_human_scores(files.human), params.notices)
    config = yaml.safe_load(Path(files.config).read_bytes())
    write_judgment_report(snakemake.output[0], pairs, config, read_json(files.provenance))
