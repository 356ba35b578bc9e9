"""The demo's data and the models that are timed, all made by the workflow."""

import subprocess
import sys
from pathlib import Path

import sacrebleu
import yaml

from namesake.pipeline.plan import Plan
from namesake.runtime.workflow_files import shipped_configs, workflow_folder
from namesake.text.files import read_lines

SCRATCH = Path("results/bench")
SMALL = {"encoder_layers": 6, "decoder_layers": 6, "width": 256, "heads": 4, "feed_forward": 1024}
# Fixed here, so that the figures do not move when the demo is tuned.
SETTINGS = {
    "experiment": "speed",
    "model": {"encoder_layers": 2, "decoder_layers": 2, "width": 128, "heads": 4, "feed_forward": 512},
    "training": {"updates": 1200, "batch_tokens": 2000, "learning_rate": 0.003, "validate_every": 200},
}
SYSTEMS = {
    "guarded": {"swaps": None},
    "fairseq": None,
    "small": {"model": SMALL | {"dropout": 0.1}, "training": {"learning_rate": 0.002, "updates": 600}},
}


def demo_with(systems):
    return yaml.safe_load(shipped_configs()["demo"].read_bytes()) | SETTINGS | {"systems": systems}


def plan_of(**system):
    """The demo with one system, named `timed`."""
    return Plan(demo_with({"timed": {"preset": "baseline", **system}}))


def data_files():
    plan = plan_of(backend="fairseq")
    return plan.train_inputs(next(iter(plan.networks)))


def model_folder(system):
    return Path(plan_of().root, "models", system)


def bleu(output, testset):
    return sacrebleu.corpus_bleu(output, [list(read_lines(plan_of().data(testset)[1]))]).score


def make(*targets):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "config.yaml").write_text(
        yaml.safe_dump(demo_with(SYSTEMS), sort_keys=False), encoding="utf-8"
    )
    options = ["--snakefile", workflow_folder() / "Snakefile", "--cores=all", "--rerun-triggers=mtime"]
    command = [sys.executable, "-m", "snakemake", *targets, *options, "--configfile", SCRATCH / "config.yaml"]
    if not all(Path(target).exists() for target in targets):
        subprocess.run(list(map(str, command)), check=True)
