"""BLEU and chrF from sacreBLEU, which is slow to import and so waits until a metric is made."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from namesake.errors import NamesakeError
from namesake.evaluation.metrics.base import Metric, MetricSettings, ScoredLine
from namesake.evaluation.metrics.tokenisers import check_tokeniser, tokeniser_for


class _Overlap(Metric):
    """Against all of a line's references."""

    def __init__(self, settings: MetricSettings) -> None:
        super().__init__(settings)
        self._reference_counts: set[int] = set()

    def _references(self, line: ScoredLine) -> list[list[str]]:
        self._reference_counts.add(len(line.references))
        return [[reference] for reference in line.references]

    def _signed(self, scorer: Any) -> str:
        """sacreBLEU has seen one line at a time, so it cannot know that their numbers of references vary."""
        signature = str(scorer.get_signature())
        return re.sub(r"nrefs:\d+", "nrefs:var", signature) if len(self._reference_counts) > 1 else signature


class Bleu(_Overlap):
    """sacreBLEU's defaults for the language. `settings.bleu` may set `tokenize`, `lowercase` and `smooth`."""

    title = "BLEU"

    def __init__(self, settings: MetricSettings) -> None:
        from sacrebleu.metrics import BLEU

        from namesake.config.experiment import BleuTokeniser

        super().__init__(settings)
        tokenize, known = settings.bleu.get("tokenize"), get_args(BleuTokeniser)
        if tokenize is not None and tokenize not in known:
            raise NamesakeError(f"BLEU has no tokeniser `{tokenize}`. Choose from: {', '.join(known)}.")
        check_tokeniser(settings.target_language, tokenize)
        self._bleu = BLEU(
            tokenize=tokenize or tokeniser_for(settings.target_language),
            lowercase=settings.bleu.get("lowercase", False),
            smooth_method="exp" if settings.bleu.get("smooth", True) else "none",
        )

    def counts(self, line: ScoredLine) -> Sequence[float]:
        found = self._bleu.corpus_score([line.output], self._references(line))
        return [found.sys_len, found.ref_len, *found.counts, *found.totals]

    def score(self, totals: Sequence[float]) -> float:
        output_length, reference_length, *ngrams = map(int, totals)
        bleu, orders = self._bleu, self._bleu.max_ngram_order
        matched, found = ngrams[:orders], ngrams[orders:]
        return bleu.compute_bleu(matched, found, output_length, reference_length, bleu.smooth_method).score

    def signature(self) -> str:
        return self._signed(self._bleu)


class Chrf(_Overlap):
    """sacreBLEU has no public way to chrF's counts, so this calls the hooks of its own significance tests."""

    title = "chrF"
    in_significance_table = False

    def __init__(self, settings: MetricSettings) -> None:
        from sacrebleu.metrics import CHRF

        super().__init__(settings)
        self._chrf = CHRF()

    def counts(self, line: ScoredLine) -> Sequence[float]:
        return self._chrf._extract_corpus_statistics([line.output], self._references(line))[0]

    def score(self, totals: Sequence[float]) -> float:
        return self._chrf._compute_score_from_stats(list(map(int, totals))).score

    def signature(self) -> str:
        return self._signed(self._chrf)
