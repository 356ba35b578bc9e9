"""Run the workflow on the toy corpus."""

import csv
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import yaml
from toy import write_corpus

from namesake.config.loading import overlay

REPOSITORY = Path(__file__).parent.parent
TINY = {
    "subwords": {"size": 150},
    "model": {"encoder_layers": 1, "decoder_layers": 1, "width": 32, "heads": 2, "feed_forward": 64},
    "training": {
        "updates": 300,
        "batch_tokens": 500,
        "learning_rate": 0.01,
        "warmup": 20,
        "validate_every": 100,
    },
    "held_out": {"valid": 20, "test": 40},
}

TAGGER = r"""
import json, re, sys
for line in sys.stdin:
    names = re.finditer(r"(?P<LOCATION>Berlin|Lisbon|Oslo|Quito)|(?P<PERSON>^\w+ [JNOR]\w+)", line)
    print(json.dumps([[*name.span(), name.lastgroup] for name in names]), flush=True)
"""


def snakemake(folder, config, *options, succeeds=True, prefix=(), cores=2, own_cache=True):
    (folder / "experiment.yaml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    command = [
        "-m",
        "snakemake",
        *options,
        "-s",
        REPOSITORY / "Snakefile",
        *([f"--cores={cores}"] if cores else []),
        "--scheduler=greedy",
        "--configfile",
        "experiment.yaml",
    ]
    cache = {"NAMESAKE_CACHE": str(folder / "cache")} if own_cache else {}
    done = subprocess.run(
        [*prefix, sys.executable, *command],
        cwd=folder,
        # With no cached bytecode, each of a hundred jobs would compile the package again.
        env=os.environ | cache | {"PYTHONDONTWRITEBYTECODE": ""},
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def planned(folder, config, *options):
    lines = snakemake(folder, config, *options, "--dry-run").splitlines()
    return Counter(line.split()[1].rstrip(":") for line in lines if line.startswith(("rule ", "localrule ")))


def scores(results):
    with (results / "tables" / "scores.tsv").open(encoding="utf-8") as stream:
        rows = csv.DictReader(stream, delimiter="\t")
        return {(row["system"], row["testset"], row["metric"]): float(row["value"] or "nan") for row in rows}


def tiny(config_file, folder, languages, **changes):
    """A shipped config, shrunk, on the toy corpus."""
    config = yaml.safe_load((REPOSITORY / config_file).read_bytes())
    config = overlay(config | {"training": {}} if config_file == "config.yaml" else config, TINY)
    source, target = write_corpus(folder, languages)
    corpora = {"toy": {"source": str(source), "target": str(target)}}
    return overlay(config, changes) | {
        "corpora": corpora,
        "languages": {"source": languages[0], "target": "en"},
    }
