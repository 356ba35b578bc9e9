import random
import re
from collections import Counter

import pytest
from crowded import crowded_lines
from tiny_pretrained import FAMILIES, WORDS, generate, tiny_model

from namesake import Translator
from namesake.backends.pretrained.network import LENGTH_LIMIT


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("NAMESAKE_CACHE", str(folder))
        patch.setenv("OMP_NUM_THREADS", "1")
        yield folder / "pretrained"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    return lambda family: root / family if (root / family).exists() else tiny_model(root / family, family)


@pytest.mark.parametrize("family", FAMILIES)
def test_without_the_guarantee_each_family_writes_what_transformers_writes(models, family):
    chance = random.Random(2)
    lines = [" ".join(chance.choices([*WORDS, "5", "%s", "詳"], k=length)) for length in range(1, 7)]
    translator = Translator.load(
        models(family), languages="de-en", guarantee=False, beam=1, precision="float32"
    )
    factor, margin = LENGTH_LIMIT
    expected = list(generate(models(family), family, lines, lambda tokens: factor * tokens + margin))
    assert [" ".join(text.split()) for text in translator.translate(lines)] == expected
    assert len(set(expected)) > 3


@pytest.mark.parametrize("family", FAMILIES)
def test_a_random_network_of_each_family_keeps_crowded_lines_intact(models, family):
    lines = crowded_lines(11, seed=FAMILIES.index(family), most_spans=10)
    translator = Translator.load(models(family), languages="de-en", beam=2)
    for line, translation in zip(lines, translator.translate(lines), strict=True):
        assert translation != line and translator.checker.check(line, translation).intact
        # The same again, without trusting the checker.
        ordered, copied = r"%s|%d|%5\.2f|\{\}", r"</?[abip]\b|%1\$s|\{\w+\}|\w+@\w+|://\w+"
        assert re.findall(ordered, translation) == re.findall(ordered, line)
        assert Counter(re.findall(copied, translation)) == Counter(re.findall(copied, line))
