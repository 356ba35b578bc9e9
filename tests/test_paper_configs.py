"""The data stages of the paper-scale configs. tests/backends/backend_recipes.py runs the whole of each."""

import os
from pathlib import Path

import pytest
import yaml
from stand_ins import CONFIGS, PAPER_SCALE, TEST_LINES, TRAINING_LINES, lines, stand_in_site

from namesake.corpus.annotations import of_given_set
from namesake.corpus.download import obtain
from namesake.corpus.extract import extract
from namesake.corpus.pairs import PairFiles
from namesake.evaluation.metrics import METRICS
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine
from namesake.find.patterns import Patterns
from namesake.pipeline.plan import Plan
from namesake.protect.masks import mask_kind
from namesake.text.files import read_lines, read_records

DATA = Path(os.environ.get("NAMESAKE_TEST_DATA", ""))
needs_data = pytest.mark.skipif(
    "NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set"
)
# The stand-ins that each test set joins, in order.
IWSLT = ["TED.dev2010", *(f"TED.tst{year}" for year in range(2010, 2018))]
MTNT = {"test": ["mtnt test"], "mtnt-train": ["mtnt train"]}
SETS = {
    "xie-de": {
        "test": ["TED.dev2010", "TEDX.dev2012", *IWSLT[1:4]],
        "er-iwslt": IWSLT,
        "er-wmt": [f"newstest{year}" for year in range(2014, 2020)],
    },
    "xie-zh": {"valid": IWSLT[4:7], "test": ["TED.tst2017"]},
    "xie-ja": {
        "valid": ["kftt dev", "jesc dev", "TED.tst2014"],
        "test": ["kftt test"],
        "jesc": ["jesc test"],
        "ted": ["TED.tst2015"],
    },
    "post-fr": {"valid": ["newstest2014", "mtnt valid"], "wmt15": ["newsdiscusstest2015"], **MTNT},
    "post-ja": {"valid": ["mtnt valid"], **MTNT},
}
JAPANESE = ["kftt train", "jesc train", "ted"]
CORPORA = {"de": ["ted"], "zh": ["ted"], "ja": JAPANESE, "fr": ["europarl", "news", "un"]}


@pytest.fixture(scope="module")
def redirected(tmp_path_factory):
    with stand_in_site(tmp_path_factory.mktemp("site")) as redirected:
        yield redirected


def shipped(name):
    return Plan(yaml.safe_load((CONFIGS / f"{name}.yaml").read_bytes()))


def extracted(plan, group, name, folder, locate, **changes):
    files = [file for source in plan.sources[group, name] for file in source.files().values()]
    output = PairFiles(folder / "source", folder / "target")
    extract(plan.extraction(group, name) | changes, map(locate, files), output)
    return [list(read_lines(path)) for path in output[:2]]


@pytest.mark.parametrize("name", PAPER_SCALE)
def test_each_set_is_read_from_the_right_members_in_the_right_direction(redirected, tmp_path, name):
    plan = Plan(redirected(name))
    [other] = set(plan.languages) - {"en"}

    def read(group, entry):
        return extracted(plan, group, entry, tmp_path, lambda file: obtain(file, tmp_path), preprocessing=[])

    def expected(names, count):
        return [[line for one in names for line in lines(one, code, count)] for code in plan.languages]

    assert name == "-".join([name.partition("-")[0], *plan.languages]) == plan.experiment.experiment
    assert [read("corpora", entry) for entry in plan.experiment.corpora] == [
        expected([one], TRAINING_LINES) for one in CORPORA[other]
    ]
    sets = SETS[f"{name.partition('-')[0]}-{other}"]
    assert {entry: read("test_sets", entry) for entry in plan.given_sets} == {
        entry: expected(names, TEST_LINES) for entry, names in sets.items()
    }


@needs_data
def test_the_iwslt14_recipe_gives_fairseqs_test_set(tmp_path):
    plan = shipped("xie-de-en")
    recipe = plan.extraction("test_sets", "test")
    files = [source[side] for source in recipe["sources"] for side in ("source", "target")]
    paths = [DATA / "iwslt14/orig" / file.pop("member") for file in files]
    extract(recipe, paths, PairFiles(tmp_path / "test.de", tmp_path / "test.en"))
    for name in ("test.de", "test.en"):
        published = list(read_lines(DATA / "iwslt14/fairseq-tok" / name))
        assert len(published) == 6750
        assert [
            pair for pair in zip(read_lines(tmp_path / name), published, strict=True) if pair[0] != pair[1]
        ] == []


@pytest.mark.parametrize(
    "path", sorted(set(CONFIGS.glob("*.yaml")) - {CONFIGS / "xie-judgment.yaml"}), ids=str
)
def test_no_config_trains_on_xc_translate_and_the_presets_search_plainly(path):
    experiment = shipped(path.stem).experiment
    assert not any("/xct/" in corpus.model_dump_json() for corpus in experiment.corpora.values())
    if experiment.preset:
        searches = {(one.decoding.prune, one.decoding.precision) for one in experiment.systems.values()}
        assert searches == {(None, "float32")}


@pytest.mark.parametrize("name", ["post-fr-en", "post-ja-en", "post-small"])
def test_in_posts_configs_a_time_has_the_mask_of_a_number(name):
    treatment = shipped(name).network_of["masked"].treatment
    [span] = treatment.to_mask(Patterns().find("at 14:30"))
    assert (span[:2], mask_kind(span.label, "14:30")) == ((3, 8), "NUMBER")


def test_the_ablations_on_iwslt14_have_the_data_and_networks_of_the_main_experiment():
    main, ablations = shipped("xie-de-en"), shipped("xie-de-en-ablations")
    assert ablations.sources.items() <= main.sources.items()
    assert all(ablations.network_of[run] == main.network_of[run] for run in ("baseline", "entity-aware"))
    assert list(ablations.systems) == list(shipped("xie-ablations").systems)


@needs_data
def test_copying_has_its_published_m_eta_on_xc_translate():
    plan, paths = shipped("xc-translate"), [DATA / "downloads/de_DE.jsonl"]
    notes = of_given_set(plan.experiment.test_sets["test"], plan.extraction("test_sets", "test"), paths, [])
    metric = METRICS["m_eta"](MetricSettings())
    for unit, (row, line) in enumerate(zip(read_records(paths[0]), notes, strict=True)):
        metric.add(unit, ScoredLine("", row["source"], "", mentions=line["mentions"]))
    assert round(metric.estimate(1).value, 1) == 6.4
