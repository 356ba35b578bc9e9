"""The headings of a paper's table, where a TSV file has names that a script can use."""

import re

from namesake.evaluation.metrics import metric_titles

_HEADINGS = {
    "testset": "Test set",
    "n": "n",
    "p": "p",
    "p_holm": "p (Holm)",
    "sd": "SD",
    "f1": "F1",
    "tacc": "TACC",
    "etacc": "ETACC",
    "low": "95% from",
    "high": "95% to",
    "difference_low": "95% from",
    "difference_high": "95% to",
    "min_entities": "Least entities",
    "first_tagger_f1": "F1, first tagger",
    "ms_per_sentence": "ms per sentence",
    "tagger_ms_per_sentence": "Tagger's ms",
    "ms_per_token": "ms per token",
    "mean_z": "Mean z",
}
_BY_LANGUAGE = re.compile(r"(source_words|target_words|entities)_(.+)")
_OURS = re.compile(r"[a-z]+(_[a-z]+)*")


def heading(column: str) -> str:
    """A name that is not in our style, such as `wmt15` or `alpha=0.3`, stays as the user wrote it."""
    titles = metric_titles()
    if known := _HEADINGS.get(column) or titles.get(column):
        return known
    metric, _, part = column.rpartition("_")
    if metric in titles:
        return f"{titles[metric]} {part}"
    if found := _BY_LANGUAGE.fullmatch(column):
        return f"{heading(found[1])} ({found[2]})"
    return column.replace("_", " ").capitalize() if _OURS.fullmatch(column) else column
