from dataclasses import replace
from pathlib import Path

from namesake.evaluation.metrics.base import MetricSettings
from namesake.evaluation.scorers import LineScores
from namesake.evaluation.scores import Scores, load, save
from namesake.evaluation.scoring import score_translation
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.text.files import read_json

with job(snakemake.log[0]):
    settings, taggers = snakemake.params.settings, snakemake.params.taggers
    source, target = settings["languages"].values()
    files = {key: path for key, path in snakemake.input.items() if key not in ("dictionary", "glossary")}
    overlap = files.pop("overlap", None)
    line_scores = {
        Path(path).parents[1].name: load(path, LineScores) for path in files.pop("line_scores", ())
    }
    scores = score_translation(
        files,
        MetricSettings(source, target, tagger_name=taggers.get("first"), bleu=snakemake.params.bleu),
        load_finder(snakemake.input, settings),
        settings["seed"],
        second_tagger_name=taggers.get("second"),
        line_scores=line_scores,
    )
    if overlap:
        scores = replace(scores, in_training=read_json(overlap))
    save(snakemake.output[0], Scores, scores)
