"""BLEU and chrF, line by line, from sacreBLEU."""

import re
from collections.abc import Sequence
from typing import get_args

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from namesake.config.experiment import BleuTokeniser
from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Estimate, Statistics

BLEU_TOKENISERS = get_args(BleuTokeniser)


class OverlapScore:
    """A sacreBLEU metric as a stream. It calls the two hooks that sacreBLEU's own significance tests use."""

    def __init__(self, metric: Metric) -> None:
        self._metric = metric
        self.statistics = Statistics(self._formula)
        self._lines = 0

    def _formula(self, totals: Sequence[int]) -> float:
        return float(self._metric._compute_score_from_stats(list(totals)).score)

    def add(self, unit: int, hypothesis: str, reference: str) -> None:
        [counts] = self._metric._extract_corpus_statistics([hypothesis], [[reference]])
        self.statistics.add(unit, counts)
        self._lines += 1

    def estimate(self, seed: int) -> Estimate | None:
        if not self._lines:
            return None
        signature = str(self._metric.get_signature())
        return self.statistics.estimate(n=self._lines, signature=signature, seed=seed)


def overlap_scores(
    target_language: str, *, tokenize: str | None = None, lowercase: bool = False, smooth: bool = True
) -> dict[str, OverlapScore]:
    """sacreBLEU's defaults, with the tokeniser that it chooses for the language.

    The options change BLEU alone, as they do on sacreBLEU's command line.
    """
    language = re.split("[-_]", target_language)[0].lower()
    if tokenize is not None and tokenize not in BLEU_TOKENISERS:
        raise NamesakeError(f"BLEU has no tokeniser `{tokenize}`. Choose from: {', '.join(BLEU_TOKENISERS)}.")
    try:
        bleu = BLEU(
            trg_lang=language,
            tokenize=tokenize,
            lowercase=lowercase,
            smooth_method="exp" if smooth else "none",
        )
    except RuntimeError:
        extra = (tokenize or language).partition("-")[0]
        raise NamesakeError(
            f"BLEU for '{extra}' needs sacreBLEU's tokeniser for it. Run: pip install 'sacrebleu[{extra}]'"
        ) from None
    return {"bleu": OverlapScore(bleu), "chrf": OverlapScore(CHRF())}
