from pathlib import Path

import pytest
import yaml

from namesake import NamesakeError
from namesake.config.kinds import CommandSystem, FairseqSystem, FinishedSystem, NativeSystem, WrittenSystem
from namesake.config.loading import overlay
from namesake.config.reference import key_table
from namesake.pipeline.plan import Plan

REPOSITORY = Path(__file__).parent.parent
TRAINING_CONFIGS = sorted(set(REPOSITORY.glob("configs/*.yaml")) - {REPOSITORY / "configs/xie-judgment.yaml"})
BASE = {
    "experiment": "x",
    "languages": {"source": "de", "target": "en"},
    "corpora": {"c": {"source": __file__, "target": __file__}},
    "systems": {"baseline": None},
}


def plan(**changes):
    return Plan(overlay(BASE, changes))


@pytest.mark.parametrize("path", [REPOSITORY / "config.yaml", *TRAINING_CONFIGS], ids=str)
def test_the_shipped_configs_are_valid_and_their_description_gives_the_same_networks(path):
    shipped = Plan(yaml.safe_load(path.read_bytes()))
    assert Plan(shipped.description()).networks == shipped.networks


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trainig": {}}, "`trainig` is not a known key. Did you mean `training`?"),
        ({"decoding": {"baem": 2}}, "`decoding.baem` is not a known key. Did you mean `beam`?"),
        ({"systems": {"masked": {"masks": {"index": True}}}}, "`systems.masked.masks.index`.*`indexed`"),
        ({"corpora": {"c": {"source": {"pth": "x"}}}}, "`corpora.c.source.pth`.*`path`"),
        ({"decoding": {"beam": "five"}}, "`decoding.beam` is 'five'. Make it a whole number"),
        ({"decoding": {"beam": True}}, "`decoding.beam` is True. Make it a whole number"),
        ({"decoding": {"beam": 0}}, "`decoding.beam` is 0.*greater than or equal to 1"),
        ({"languages": {"source": False}}, "`languages.source` is False.*quotes"),
        ({"systems": {"maskd": None}}, "`systems.maskd`.*Did you mean `masked`?"),
        ({"systems": {"a": {"preset": "gaurded"}}}, "`systems.a.preset`.*Did you mean `guarded`?"),
        ({"systems": {"a/b": {"preset": "masked"}}}, "`systems.a/b`.*letters, digits"),
        ({"systems": {"baseline": {"decoding": {"guarantee": True}}}}, "`systems.baseline`.*add `masks"),
        ({"systems": {"entity-aware": None}}, "`systems.entity-aware` needs a tagger"),
        ({"systems": {"reference": {"preset": "masked"}}}, "`systems.reference`.*Choose another"),
        ({"corpora": {"c": {"source": "nowhere.de"}}}, "`corpora.c.source`: there is no file .*nowhere.de"),
        ({"corpora": {"c": {"format": "gettext"}}}, "`corpora.c`: the format `gettext` takes `file`"),
        ({"glossary": "nowhere.csv"}, "`glossary`: there is no file"),
        ({"subwords": {"type": "sentencepeice"}}, "Did you mean `sentencepiece`?"),
        ({"synthetic": {"labels": ["url"]}}, "`synthetic.labels`.*Did you mean `URL`?"),
        ({"synthetic": {"labels": ["CITY"]}}, "Add `dictionary"),
        ({"patterns": {"SKU": "("}}, "The pattern for SKU"),
        ({"systems": {"code-switch": None}, "taggers": {"en": {}}}, "Add one as `taggers.de`"),
        ({"systems": {"a": {"entities": {"target_tags": False}}}}, "also set `weighted: false`"),
        ({"systems": {"a": {"decoding": {"tag_loss": True}}}}, "needs the decoder's tag head"),
        ({"model": {"heads": 3}}, "`model`: make width"),
        ({"training": {"r_drop": 2}}, "set `model.dropout` too"),
        ({"systems": {"a": {"hints": True}}}, "`systems.a` needs a tagger"),
        ({"systems": {"a": {"architecture": "lstm"}}}, "add `backend: fairseq`"),
        ({"systems": {"guarded": {"backend": "fairseq"}}}, "`systems.guarded`: fairseq cannot do `pointer`"),
        ({"systems": {"a": {"backend": "fairsq"}}}, "`systems.a.backend`.*'namesake' or 'fairseq'"),
        ({"systems": {"a": {"comand": "cat"}}}, "`systems.a.comand`.*Did you mean `command`?"),
        ({"systems": {"a": {"endpoint": "http://localhost"}}}, "write it as `{url: URL, model: NAME}`"),
        (
            {"systems": {"a": {"endpoint": {"url": "http://localhost"}}}},
            "`systems.a.endpoint.model` is missing",
        ),
        ({"systems": {"a": {"endpoint": {"url": "http://me:key@localhost"}}}}, "URL may hold a key"),
        ({"systems": {"a": {"endpoint": {"url": "http://localhost?key=1"}}}}, "URL may hold a key"),
        ({"systems": {"a": {"endpoint": {"key_variable": "sk-1"}}}}, "and not the key"),
        ({"systems": {"a": {"command": "cat"}}}, "`systems.a.command` is 'cat'. Make it a list"),
        ({"systems": {"a": {"command": ["cat"], "pointer": {}}}}, "with `command` cannot have `pointer`"),
        ({"systems": {"a": {"command": ["cat"], "backend": "fairseq"}}}, "cannot have `backend`"),
        ({"systems": {"a": {"translations": {"test": "x"}, "masks": {}}}}, "cannot have `masks`"),
        ({"systems": {"a": "masked"}}, "`systems.a` is 'masked'. Make it a mapping"),
        ({"systems": {"lstm": {"factors": {}}}}, "fairseq cannot do `factors`"),
        ({"systems": {"fairseq": {"masks": {}, "decoding": {"guarantee": True}}}}, "do `decoding.guarantee`"),
        ({"systems": {"fairseq": {"training": {"optimiser": "muon"}}}}, "do `training.optimiser: muon`"),
    ],
)
def test_a_mistake_is_named_with_its_mend(changes, message):
    with pytest.raises(NamesakeError, match=message):
        plan(**changes)


@pytest.mark.parametrize("taggers", [{}, {"en": {}}])
def test_guarded_has_the_parts_that_need_a_tagger_only_where_there_is_one(taggers):
    system = plan(systems={"guarded": {"entities": None}}, taggers=taggers).systems["guarded"]
    assert system.pointer and system.hints == bool(system.swaps) == bool(taggers)


def test_a_system_is_parsed_into_its_kind_also_where_a_stored_config_spells_every_key():
    written = {
        "baseline": None,
        "lstm": None,
        "guarded": {"command": ["cat"]},
        "vendor": {"translations": {"test": __file__}},
    }
    parsed = plan(systems=written, model={"width": 64})
    systems = parsed.experiment.systems
    assert list(map(type, systems.values())) == [NativeSystem, FairseqSystem, CommandSystem, FinishedSystem]
    spelt = {name: WrittenSystem().model_dump() | system.model_dump() for name, system in systems.items()}
    assert plan(systems=spelt).experiment.systems == Plan(parsed.description()).experiment.systems == systems


def test_a_number_that_yaml_reads_as_text_is_still_a_number():
    assert plan(**yaml.safe_load("training: {learning_rate: 5e-4}")).experiment.training.learning_rate == 5e-4


def test_systems_that_differ_only_after_training_share_a_network():
    safe = {"preset": "masked", "decoding": {"guarantee": True, "beam": 9}}
    assert len(plan(systems={"masked": None, "masked-aligner": None, "safe": safe}).networks) == 2


def test_the_papers_untried_ideas_are_plain_config():
    idea = {"masks": {"loss_weight": 2}, "factors": {"labels": ["URL"]}, "decoding": {"guarantee": True}}
    network = plan(systems={"masked-indexed": idea}).network_of["masked-indexed"]
    assert (network.mask_weight, network.treatment.factor_labels, network.treatment.indices) == (
        2,
        ["URL"],
        8,
    )


def test_a_system_overrides_the_experiment_which_overrides_its_preset():
    systems = {"small": {"model": {"width": 64}}}
    network = plan(preset="post-2019", model={"heads": 2}, systems=systems).network_of["small"]
    assert (network.model.width, network.model.heads, network.model.encoder_layers) == (64, 2, 4)
    assert (network.training.learning_rate, network.training.patience) == (2e-4, 10)


def test_an_optional_test_set_is_left_out_when_it_is_missing():
    sets = {"gone": {"source": "a", "target": "b", "optional": True}, "here": BASE["corpora"]["c"]}
    assert plan(test_sets=sets).test_sets == ["test", "here"]


def test_lists_expand_into_systems_and_seeds_into_runs():
    grid = {"masks": {"labels": ["URL"], "loss_weight": [1, 2]}, "decoding": {"beam": [1, 5]}}
    swept = plan(systems={"baseline": {"seeds": [4, 5]}, "g": grid, "masked": None}, skip_systems=["masked"])
    assert list(swept.systems) == [
        "baseline",
        "baseline.seed5",
        *(f"g-loss_weight{weight}-beam{beam}" for weight in (1, 2) for beam in (1, 5)),
    ]
    assert [network.seed for network in swept.networks.values()] == [4, 5, 1, 1]
    assert swept.run_descriptions()["g-loss_weight2-beam1"]["swept"] == {
        "masks.loss_weight": 2,
        "decoding.beam": 1,
    }


def test_with_every_part_off_an_entity_aware_system_is_the_baseline():
    off = {"entities": {"weighted": False, "source_tags": False, "target_tags": False}}
    assert len(plan(systems={"off": off}, taggers={"en": {}}).networks) == 1


def test_the_ablations_use_the_data_and_networks_of_xie_small():
    small, ablations = (
        Plan(yaml.safe_load((REPOSITORY / f"configs/xie-{name}.yaml").read_bytes()))
        for name in ("small", "ablations")
    )
    shared = ("corpora", "held_out", "subwords", "taggers")
    assert small.settings(*shared) == ablations.settings(*shared)
    assert small.network_of["entity-aware"] == ablations.network_of["entity-aware"]


def test_the_docs_list_the_keys_of_the_schema():
    assert (REPOSITORY / "docs/config.md").read_text(encoding="utf-8").endswith(key_table())
