"""CPU time and peak memory of each stage before training, on generated corpora of several sizes.

python benchmarks/scale.py FOLDER 100000 1000000
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import yaml
from tabulate import tabulate

from namesake.corpus.pairs import Pair, PairFiles
from namesake.pipeline.plan import Plan
from namesake.runtime.environments import workflow_folder

SYLLABLES = {
    "de": [onset + rest for onset in "bdfghklmnrstwz" for rest in ("a", "e", "ei", "u", "ü", "en", "ach")],
    "en": [onset + rest for onset in "bcdfhlmnprstvw" for rest in ("a", "e", "ea", "o", "y", "in", "ow")],
}
# Names are the only capitalised words, so that this stands in for a tagger, whose time is not measured.
TAGGER = r"""
import json, re, sys
for line in sys.stdin:
    names = re.finditer(r"(?P<PERSON>\b[A-Z][a-z]+ [A-Z][a-z]+)|(?P<LOCATION>\b[A-Z][a-z]+)", line)
    print(json.dumps([[*name.span(), name.lastgroup] for name in names]))
"""
LOADING = """
import itertools, sys
from namesake.pipeline.job import job
from namesake.training.batches import Dataset
with job(sys.argv[2]):
    dataset = Dataset.load(sys.argv[1])
    dataset.checksum()
    for pairs in itertools.islice(dataset.shuffled_forever(4096, 128, seed=1), 100):
        dataset.share(pairs, 4096)
"""
CONFIG = {
    "experiment": "scale",
    "languages": {"source": "de", "target": "en"},
    "corpora": {"generated": {"source": "corpus.de", "target": "corpus.en"}},
    "taggers": {"en": {"type": "command", "command": [sys.executable, "-c", TAGGER]}},
    "dictionary": {},
    "subwords": {"size": 8000},
    "synthetic": {"labels": ["URL"], "contexts": 100, "values": 5},
    "systems": {"guarded": None},
}
STAGES = "extract clean learn_bpe word_align project dictionary link_names entity_table mask bpe align_tags"
USAGE = re.compile(r"Used ([\d.]+) CPU seconds and ([\d,]+) MB")


def rank(chance: Random, spread: int) -> int:
    """Zipf's law with no last word, so that the vocabulary keeps growing with the corpus."""
    return int(spread * (chance.paretovariate(0.5) - 1))


@cache
def word(number: int, language: str) -> str:
    rest, last = divmod(number, len(SYLLABLES[language]))
    return (word(rest, language) if rest else "") + SYLLABLES[language][last]


def spans(chance: Random) -> Iterator[tuple[str, str]]:
    """Some of: a person, a place that is translated, a number, a placeholder, a URL, a word in tags."""
    if chance.random() < 0.15:
        person = " ".join(word(100 + rank(chance, 50), "en").title() for _ in range(2))
        yield person, person
    if chance.random() < 0.1:
        place = 100 + rank(chance, 50)
        yield word(place, "de").title(), word(place, "en").title()
    if chance.random() < 0.15:
        number = str(rank(chance, 50))
        yield number, number
    if chance.random() < 0.05:
        yield chance.choice([("%s", "%s"), ("%d", "%d"), ("{name}", "{name}")])
    if chance.random() < 0.02:
        url = f"https://example.org/{word(rank(chance, 1000), 'en')}"
        yield url, url
    if chance.random() < 0.03:
        inner = rank(chance, 20)
        yield f"<b>{word(inner, 'de')}</b>", f"<b>{word(inner, 'en')}</b>"


def generated_pairs(count: int) -> Iterator[Pair]:
    """Word-for-word translations of 3 to 15 words, with spans, a word added and two words swapped."""
    chance = Random(1)
    for _ in range(count):
        numbers = [rank(chance, 20) for _ in range(chance.randint(3, 15))]
        both = [(word(number, "de"), word(number, "en")) for number in numbers]
        for span in spans(chance):
            both.insert(chance.randrange(len(both)), span)
        source, target = map(list, zip(*both, strict=True))
        place = chance.randrange(1, len(target))
        target[place - 1], target[place] = target[place], target[place - 1]
        side, language = chance.choice([(source, "de"), (target, "en")])
        side.insert(chance.randrange(len(side)), word(rank(chance, 2), language))
        yield Pair(" ".join(source) + ".", " ".join(target) + ".")


def measure(folder: Path, pairs: int) -> dict[str, tuple[float, int]]:
    """Run the workflow up to training, and read what each job's log says that it used."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "config.yaml").exists():
        PairFiles(folder / "corpus.de", folder / "corpus.en").write(generated_pairs(pairs))
        config = CONFIG | {"data_folder": str(folder.absolute())}
        (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    plan = Plan(yaml.safe_load((folder / "config.yaml").read_bytes()))
    (treatment,) = plan.treatments.values()
    arrays = f"{plan.treated(treatment)}/train.safetensors"
    targets = [arrays, f"{plan.work}/dictionary.jsonl", f"{plan.work}/entity_table.jsonl"]
    targets += plan.data("synthetic-url")
    options = ["--cores=1", "--scheduler=greedy", "--configfile=config.yaml"]
    variables = os.environ | {"NAMESAKE_CACHE": "cache"}
    snakefile = workflow_folder() / "Snakefile"
    subprocess.run(
        [sys.executable, "-m", "snakemake", *targets, "-s", snakefile, *options],
        cwd=folder,
        env=variables,
        check=True,
    )
    subprocess.run([sys.executable, "-c", LOADING, arrays, f"{plan.logs}/load.log"], cwd=folder, check=True)
    used = {}
    for stage in (*STAGES.split(), "synthesize", "load"):
        logs = folder / plan.logs
        (log,) = [*logs.glob(f"{stage}.log"), *logs.glob(f"{stage}/**/*.log")]
        seconds, megabytes = USAGE.findall(log.read_text(encoding="utf-8"))[-1]
        used[stage] = float(seconds), int(megabytes.replace(",", ""))
    return used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="For the corpora and all stages' files. A run resumes there."
    )
    parser.add_argument("sizes", type=int, nargs="+", help="Numbers of pairs, smallest first.")
    options = parser.parse_args()
    runs = [measure(options.folder / str(size), size) for size in options.sizes]
    headers = [
        "stage",
        *(f"{unit}, {size:,}" for unit in ("CPU s", "MB") for size in options.sizes),
        "growth",
    ]
    rows = []
    for stage in runs[0]:
        seconds, megabytes = zip(*(run[stage] for run in runs), strict=True)
        rows.append([stage, *seconds, *megabytes, seconds[-1] / seconds[0]])
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
