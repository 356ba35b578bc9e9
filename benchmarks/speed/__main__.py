"""Run the groups of measures that are named, or else all, and write results/bench.tsv."""

import argparse

from speed.decoding import decoding, guarantee
from speed.pretrained import pretrained
from speed.rows import TABLE, record
from speed.training import throughput, time_to_bleu

GROUPS = {group.__name__: group for group in (throughput, time_to_bleu, decoding, guarantee, pretrained)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", nargs="+", choices=list(GROUPS), default=list(GROUPS))
parser.add_argument("--threads", type=int, default=1, help="Of each contestant.")
arguments = parser.parse_args()
for name in arguments.only:
    print(f"Measuring {name}", flush=True)
    rows, notes = GROUPS[name](arguments.threads)
    record(name, rows, notes | {"threads": arguments.threads})
print(TABLE.read_text(encoding="utf-8"))
