from pathlib import Path

from namesake.corpus.submissions import read_human_scores
from namesake.pipeline.job import job
from namesake.report.judgment import load_judged, write_judgment_figure, write_judgment_tables

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    pairs = load_judged(params.scores, read_human_scores(files.human), params.notices)
    write_judgment_tables(Path(snakemake.output.tables[0]).parent, pairs)
    write_judgment_figure(Path(snakemake.output.figures[0]).parent, pairs)
