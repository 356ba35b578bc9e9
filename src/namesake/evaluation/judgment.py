"""Entity F1 of a translation that people have judged."""

import json
from pathlib import Path

from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.entities import EntityScore, entities_of
from namesake.text.files import read_parallel
from namesake.text.spans import Span


def score_submission(
    *,
    reference: str | Path,
    hypothesis: str | Path,
    reference_entities: str | Path,
    hypothesis_entities: str | Path,
    tagger_name: str,
    seed: int,
) -> Estimate:
    score = EntityScore(tagger_name)
    rows = read_parallel(hypothesis, hypothesis_entities, reference, reference_entities)
    for number, row in enumerate(rows):
        found, expected = (
            entities_of(line, (Span(*span) for span in json.loads(spans)))
            for line, spans in (row[:2], row[2:])
        )
        score.add(number, found, expected)
    if not (estimate := score.estimate(seed)):
        raise NamesakeError(
            f"{tagger_name} finds no entity in {reference}. Choose a tagger for its language."
        )
    return estimate
