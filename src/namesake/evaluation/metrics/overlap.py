"""BLEU and chrF from sacreBLEU, which is slow to import and so waits until a metric is made."""

import re
from collections.abc import Sequence
from typing import get_args

from namesake.errors import NamesakeError
from namesake.evaluation.metrics.base import Metric, MetricSettings, ScoredLine


class Bleu(Metric):
    """sacreBLEU's defaults for the language. `settings.bleu` may set `tokenize`, `lowercase` and `smooth`."""

    title = "BLEU"

    def __init__(self, settings: MetricSettings) -> None:
        from sacrebleu.metrics import BLEU

        from namesake.config.experiment import BleuTokeniser

        super().__init__(settings)
        language = re.split("[-_]", settings.target_language)[0].lower()
        tokenize, known = settings.bleu.get("tokenize"), get_args(BleuTokeniser)
        if tokenize is not None and tokenize not in known:
            raise NamesakeError(f"BLEU has no tokeniser `{tokenize}`. Choose from: {', '.join(known)}.")
        try:
            self._bleu = BLEU(
                trg_lang=language,
                tokenize=tokenize,
                lowercase=settings.bleu.get("lowercase", False),
                smooth_method="exp" if settings.bleu.get("smooth", True) else "none",
            )
        except RuntimeError:
            extra = (tokenize or language).partition("-")[0]
            raise NamesakeError(
                f"BLEU for '{extra}' needs sacreBLEU's tokeniser for it. "
                f"Run: pip install 'sacrebleu[{extra}]'"
            ) from None

    def counts(self, line: ScoredLine) -> Sequence[float]:
        found = self._bleu.corpus_score([line.output], [[line.reference]])
        return [found.sys_len, found.ref_len, *found.counts, *found.totals]

    def score(self, totals: Sequence[float]) -> float:
        output_length, reference_length, *ngrams = map(int, totals)
        bleu, orders = self._bleu, self._bleu.max_ngram_order
        matched, found = ngrams[:orders], ngrams[orders:]
        return bleu.compute_bleu(matched, found, output_length, reference_length, bleu.smooth_method).score

    def signature(self) -> str:
        return str(self._bleu.get_signature())


class Chrf(Metric):
    """sacreBLEU has no public way to chrF's counts, so this calls the hooks of its own significance tests."""

    title = "chrF"
    in_significance_table = False

    def __init__(self, settings: MetricSettings) -> None:
        from sacrebleu.metrics import CHRF

        super().__init__(settings)
        self._chrf = CHRF()

    def counts(self, line: ScoredLine) -> Sequence[float]:
        return self._chrf._extract_corpus_statistics([line.output], [[line.reference]])[0]

    def score(self, totals: Sequence[float]) -> float:
        return self._chrf._compute_score_from_stats(list(map(int, totals))).score

    def signature(self) -> str:
        return str(self._chrf.get_signature())
