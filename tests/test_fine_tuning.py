"""What is refused before any job starts, of systems that start from a model or come from outside."""

import pytest
from toy import learn_toy_subwords, untrained_model, write_corpus

from namesake.errors import NamesakeError
from namesake.pipeline.plan import Plan


def plan(folder, systems, mask_indices=3):
    source, target = map(str, write_corpus(folder))
    return Plan(
        {
            "experiment": "more",
            "languages": {"source": "de", "target": "en"},
            "corpora": {"toy": {"source": source, "target": target}},
            "subwords": {"mask_indices": mask_indices},
            "systems": systems,
        }
    )


def starting_from(model):
    return {"training": {"start_from": str(model)}}


def test_only_the_system_that_starts_from_a_model_takes_its_size(tmp_path, guarded_model):
    networks = plan(tmp_path, {"baseline": None, "masked": starting_from(guarded_model)}).network_of
    assert (networks["baseline"].model.width, networks["masked"].model.width) == (128, 16)


def test_a_preset_adds_no_pointer_to_a_starting_model(tmp_path, guarded_model):
    guarded = starting_from(guarded_model) | {"entities": None}
    systems = {"guarded": guarded, "masked": starting_from(guarded_model) | {"pointer": {}}}
    networks = plan(tmp_path, systems).network_of
    assert networks["guarded"].pointer is None and networks["masked"].pointer


@pytest.mark.parametrize("name", ["fairseq", "lstm", "guarded"])
def test_an_outside_system_may_have_the_name_of_any_preset(tmp_path, name):
    assert list(plan(tmp_path, {name: {"command": ["cat"]}}).outside) == [name]


def test_starting_models_must_fit_the_experiment(tmp_path, guarded_model, monkeypatch):
    with pytest.raises(NamesakeError, match="mask_indices"):
        plan(tmp_path, {"masked": starting_from(guarded_model)}, mask_indices=4)
    subwords = learn_toy_subwords(tmp_path, more=" Zwölfeck")
    (tmp_path / "results").mkdir()
    other = untrained_model(tmp_path / "results" / "more", subwords)
    with pytest.raises(NamesakeError, match="different subwords"):
        plan(tmp_path, {"a": starting_from(guarded_model), "b": starting_from(other)})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NamesakeError, match="would overwrite"):
        plan(tmp_path, {"masked": starting_from(other)})


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (starting_from("nowhere"), "start_from`: nowhere is not a model folder"),
        ({"translations": {"tset": "a.txt"}}, "Did you mean `test`"),
        ({"translations": {"test": "a.txt"}, "masks": {}}, "cannot have `masks`"),
        ({"command": ["cat"], "seeds": [1, 2]}, "cannot have `seeds`"),
        ({"command": ["cat -u"]}, "there is no program cat -u"),
        ({"command": ["cat"], "masks": {"spellings": ["X"]}}, "one `#`"),
    ],
)
def test_mistakes(tmp_path, system, message):
    with pytest.raises(NamesakeError, match=message):
        plan(tmp_path, {"mine": system})
