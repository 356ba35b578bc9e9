"""The stages before training give the same bytes however their blocks are shared out."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from toy import write_corpus
from workflow import TAGGER, planned, snakemake, tiny

from namesake.alignment.aligner import tokens, train_aligner
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.config.system import Swaps
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.pipeline.plan import Plan
from namesake.prepare.arrays import align_tags, join_arrays
from namesake.prepare.encoding import encode_corpus
from namesake.prepare.entity_table import build_entity_table, link_names
from namesake.prepare.projection import project_file
from namesake.prepare.treatments import Sources, Treater
from namesake.text import blocks
from namesake.text.blocks import Division, join_files
from namesake.text.files import read_lines, read_parallel, write_lines
from namesake.training.batches import Dataset

GUARDED = Treatment(
    masked=True, indices=2, inject=0.2, copies=True, swaps=Swaps(), hints=True, factor_labels=["URL"]
)


def prepared(folder, texts, names, aligner, subwords, processes, shards):
    def stage(name, work, join=join_files):
        parts = [folder / f"{name}.{shard}" for shard in range(shards)]
        for shard, part in enumerate(parts):
            work(part, Division(processes, shard, shards))
        join(parts, folder / name)
        return folder / name

    languages = Languages(source="de", target="en")
    entities = [stage("projected", partial(project_file, texts, names, aligner, "target")), names]
    links = stage("links", partial(link_names, texts, entities, aligner))
    build_entity_table(texts, links, folder / "table", True, Division(processes))
    treater = partial(Treater, Sources(texts, entities, links, folder / "table", aligner), GUARDED)
    treated = stage("treated", lambda out, part: treater(Finder.of({}, []), languages, 1, part).write(out))
    ids = stage("ids", partial(encode_corpus, treated, subwords, languages.model_dump()))
    stage("arrays", partial(align_tags, ids, ["URL"]), join_arrays)
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.suffix}


def test_processes_and_shards_change_no_byte(tmp_path, subwords, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_LINES", 130)
    texts = write_corpus(tmp_path)
    train_aligner(
        ((tokens(one), tokens(other)) for one, other in read_parallel(*texts)), tmp_path / "aligner"
    )
    names = subprocess.check_output([sys.executable, "-c", TAGGER], input=texts[1].read_bytes())
    (tmp_path / "names").write_bytes(names)
    run = partial(
        prepared, texts=texts, names=tmp_path / "names", aligner=tmp_path / "aligner", subwords=subwords
    )
    alone = run(tmp_path / "alone", processes=1, shards=1)
    assert run(tmp_path / "forked", processes=2, shards=2) == alone
    # More shards than blocks.
    assert run(tmp_path / "sharded", processes=1, shards=11) == alone
    assert len({path.stat().st_mode for path in (tmp_path / "alone").iterdir()}) == 1
    pairs = Dataset.load(tmp_path / "alone" / "arrays")
    assert len(pairs.longer_side) > 1.3 * len(list(read_lines(texts[0])))
    assert set(pairs.tags) == {"O", "B-PERSON", "I-PERSON", "B-LOCATION", "I-LOCATION"}
    assert all(pairs.arrays[name].any() for name in ("source_tags", "target_tags", "copies", "factors"))
    assert {values.itemsize for name, values in pairs.arrays.items() if "lengths" not in name} <= {1, 2}


def test_a_mistake_in_a_worker_reaches_the_user():
    def work(number, block):
        raise NamesakeError(f"Block {number} is bad.")

    with pytest.raises(NamesakeError, match="Block 0 is bad"):
        list(Division(2).map(work, lambda: ["a", "b", "c"], "work"))


def test_workers_end_when_their_job_is_killed():
    program = """
import os, time
from namesake.text.blocks import Division
list(Division(2).map(lambda *_: (os.write(1, b"x"), time.sleep(60)), lambda: ["a", "b"], "work"))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as job:
        assert job.stdout.read(2) == b"xx"
        assert len(psutil.Process(job.pid).children()) == 2
        os.kill(job.pid, signal.SIGKILL)
        start = time.monotonic()
        # The pipe closes with the last worker.
        assert job.stdout.read() == b"" and time.monotonic() - start < 50


def test_ids_of_another_version_are_refused(tmp_path):
    write_lines(tmp_path / "ids", ['{"source": [[5], [[0, 1]]]}'])
    with pytest.raises(NamesakeError, match="Delete it, and run again"):
        align_tags(tmp_path / "ids", [], tmp_path / "arrays")


def test_the_workflow_joins_shards_deletes_what_is_spent_and_runs_nothing_again(tmp_path):
    config = tiny("config.yaml", tmp_path, ("de", "en")) | {"systems": {"masked": None}, "shards": 2}
    plan = Plan(config)
    arrays = plan.train_inputs(*plan.networks)["pairs"]
    output = snakemake(tmp_path, config, arrays, "--quiet", "rules", "progress", "host")
    assert len(output.splitlines()) < 15 and "Results are in" in output, output
    assert [path.name for path in (tmp_path / arrays).parent.iterdir()] == ["train.safetensors"]
    assert len(Dataset.load(tmp_path / arrays).longer_side) == len(
        list(read_lines(tmp_path / plan.data("train")[0]))
    )
    # Another number of shards, and a new reader of the masked text.
    more = config | {"shards": 3, "systems": {"masked": None, "masked-aligner": None}}
    aligner = Plan(more).export_inputs("masked-aligner")["aligner"]
    assert planned(tmp_path, more, arrays, aligner) == {"word_align_masked": 1}
    assert planned(tmp_path, more | {"seed": 2}, arrays) == {"mask": 4, "bpe": 4, "align_tags": 4}
