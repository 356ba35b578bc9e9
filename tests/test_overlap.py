import pytest
from sacrebleu import corpus_bleu

from namesake import NamesakeError
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine
from namesake.evaluation.metrics.overlap import Bleu

HYPOTHESES = ["The Cat sat on the mat, didn't it?", "It costs $3.50 (or so) in New York."]
REFERENCES = ["the cat sat on the mat, did it not?", "It costs $3.50 (roughly) in New York."]


def bleu(language="en", hypotheses=HYPOTHESES, references=REFERENCES, **options):
    score = Bleu(MetricSettings(target_language=language, bleu=options))
    for unit, lines in enumerate(zip(hypotheses, references, strict=True)):
        score.add(unit, ScoredLine("", *lines))
    return score.estimate(seed=1)


@pytest.mark.parametrize("options", [{"tokenize": "none"}, {"tokenize": "char"}, {"lowercase": True}])
def test_bleu_takes_sacrebleus_options(options):
    assert bleu(**options).value == corpus_bleu(HYPOTHESES, [REFERENCES], **options).score
    assert bleu(**options).value != bleu().value


def test_with_no_smoothing_a_missing_four_gram_gives_zero_as_in_multi_bleu():
    lines = {"hypotheses": ["a b c x d"], "references": ["a b c y d"], "tokenize": "none"}
    assert bleu(**lines, smooth=False).value == 0 < bleu(**lines).value


def test_an_unknown_tokeniser_is_named():
    with pytest.raises(NamesakeError, match="no tokeniser `spm`"):
        bleu(tokenize="spm")
