"""fairseq's four architectures, through the workflow and beside ours."""

import pytest
from workflow import scores, snakemake, tiny

from namesake import Translator
from namesake.errors import NamesakeError
from namesake.text.files import read_json, read_lines

SYSTEMS = {
    "baseline": None,
    "fairseq": {"training": {"average": 2}},
    # It learns far more slowly than the others.
    "lstm": {"masks": {}, "training": {"updates": 1800, "validate_every": 600}},
    "lightconv": {"masks": {}},
    "dynamicconv": None,
    "fairseq-indexed": {"preset": "masked-indexed", "backend": "fairseq"},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fairseq")
    config = tiny("config.yaml", folder, ("de", "en")) | {
        "systems": SYSTEMS,
        "taggers": {},
        "synthetic": None,
    }
    snakemake(folder, config, own_cache=False)
    return folder / "results" / "demo"


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_architecture_learns_the_task_and_stands_in_the_one_table(results, system):
    assert scores(results)[system, "test", "bleu"] > 40


@pytest.mark.parametrize("system", ["fairseq-indexed", "lightconv", "lstm"])
def test_masks_are_restored(results, system):
    table = scores(results)
    assert table[system, "test", "intact"] >= 90 > table["fairseq", "test", "intact"]


def test_the_model_folder_translates_by_itself_and_holds_no_pickle(results):
    folder = results / "models" / "fairseq-indexed"
    translations = Translator.load(folder).translate(read_lines(results / "data" / "test.de"))
    assert translations == list(read_lines(results / "translations" / "fairseq-indexed" / "test.txt"))
    assert not [path for path in folder.rglob("*") if path.suffix in (".pt", ".npz")]
    with pytest.raises(NamesakeError, match="cannot give the guarantee"):
        Translator.load(folder, guarantee=True)


def test_the_history_has_the_curve_and_the_averaged_checkpoints(results):
    histories = [read_json(path) for path in results.glob("work/trained/*/history.json")]
    curves = {tuple(point["update"] for point in one["validations"]) for one in histories}
    assert curves == {(100, 200, 300), (600, 1200, 1800)}
    assert sorted(len(one["averaged"]) for one in histories) == [1, 1, 1, 1, 1, 2]
