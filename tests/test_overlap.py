import pytest
from sacrebleu import corpus_bleu

from namesake import NamesakeError
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine
from namesake.evaluation.metrics.overlap import Bleu
from namesake.evaluation.metrics.tokenisers import tokeniser_for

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


@pytest.mark.parametrize(
    ("codes", "tokeniser"),
    [
        ("zh zho cmn zho_Hans zh-TW yue", "zh"),
        ("ja jpn jpn_Jpan JA-jp", "ja-mecab"),
        ("ko kor kor_Hang", "ko-mecab"),
        ("en deu kok jav zha", "13a"),
    ],
)
def test_a_language_gets_its_tokeniser_however_its_code_is_written(codes, tokeniser):
    assert {tokeniser_for(code) for code in codes.split()} == {tokeniser}


def test_an_unknown_tokeniser_is_named():
    with pytest.raises(NamesakeError, match="no tokeniser `spm`"):
        bleu(tokenize="spm")
