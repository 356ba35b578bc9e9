"""Fine-tuned systems in a config and in a plan. tests/backends/backend_fine_tuning.py runs the workflow."""

import pytest
from workflow import planned

from namesake import NamesakeError
from namesake.pipeline.plan import Plan

BASE = {
    "experiment": "tiny",
    "languages": {"source": "de", "target": "en"},
    "corpora": {"c": {"file": "https://example.org/c.tmx"}},
    "taggers": {"en": {}},
}
TUNED = {"pretrained": "google-t5/t5-small", "fine_tune": True}


def networks(systems, **more):
    return Plan(BASE | {"systems": systems} | more).network_of


def test_settings_for_networks_that_start_from_nothing_do_not_reach_a_pretrained_one():
    shared = {"training": {"learning_rate": 0.01, "updates": 7}, "model": {"width": 64, "dropout": 0.3}}
    new, tuned = networks({"baseline": None, "tuned": TUNED}, **shared).values()
    assert (new.training.learning_rate, new.training.optimiser) == (0.01, "muon")
    assert (tuned.training.learning_rate, tuned.training.optimiser) == (None, "adam")
    assert tuned == networks({"tuned": TUNED}, training={"updates": 7})["tuned"]
    alone = networks({"tuned": TUNED}, **shared)["tuned"]
    assert (alone.training.learning_rate, alone.model.dropout) == (0.01, 0.3)


def test_numbers_are_masked_in_training_only_where_they_are_masked_later():
    protected = TUNED | {"decoding": {"guarantee": True}}
    found = networks({"plain": TUNED, "protected": protected, "masked": TUNED, "guarded": TUNED})
    assert found["plain"] == found["protected"]
    assert "NUMBER" in found["masked"].treatment.mask_labels
    assert "NUMBER" not in found["guarded"].treatment.mask_labels
    assert found["guarded"].treatment.hints and not found["guarded"].pointer


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"pretrained": "a/b", "training": {"updates": 5}}, "Add `fine_tune: true`"),
        ({"pretrained": "a/b", "entities": {}}, "add `fine_tune: true`"),
        ({"fine_tune": True}, "`systems.x.pretrained` is missing"),
        (TUNED | {"pointer": {}}, "cannot be fine-tuned with `pointer`"),
        (TUNED | {"training": {"optimiser": "muon"}}, "cannot be fine-tuned with `training.optimiser"),
        (TUNED | {"pretrained": "results/tiny"}, "would overwrite"),
        ({"training": {"learning_rate": None}}, "give `training.learning_rate` a number"),
    ],
)
def test_a_mistake_is_named(system, message):
    with pytest.raises(NamesakeError, match=message):
        networks({"x": system})


def test_systems_share_their_starting_model_and_only_new_networks_learn_subwords(tmp_path):
    jobs = planned(tmp_path, BASE | {"systems": {"baseline": None, "masked": TUNED, "guarded": TUNED}})
    wanted = {"pin_start": 1, "tokenise": 4, "bpe": 2, "train": 3, "export": 1, "export_fine_tuned": 2}
    assert {rule: jobs[rule] for rule in wanted} == wanted
