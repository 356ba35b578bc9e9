"""What the stages cost. A cluster's requests and a dry run's estimate both come from here."""

from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float  # Of one core.
    memory_mb: float  # Beyond that of an idle job.
    disk_mb: float


# Europarl v7 French-English. The table's figures are for this much text, and scale with a corpus's bytes.
EUROPARL_PAIRS, BYTES_PER_PAIR = 2_050_000, 320
# From benchmarks/scale.py, rounded. The last four rows are scaled from smaller corpora.
EUROPARL = {
    "extract": Cost(20, 0, 200),
    "clean": Cost(90, 200, 650),
    "learn_bpe": Cost(5, 0, 0),
    "word_align": Cost(50, 0, 0),
    "project": Cost(220, 0, 55),
    "link_names": Cost(220, 0, 100),
    "entity_table": Cost(130, 200, 2),
    "mask": Cost(25, 0, 250),
    "bpe": Cost(90, 0, 230),
    "align_tags": Cost(7, 300, 310),
    "select": Cost(300, 0, 200),
    "dictionary": Cost(100, 300, 10),
    "binarise": Cost(600, 1200, 300),
    "synthesize": Cost(100, 0, 0),
}
# With added pairs, copies and hints.
AS_GUARDED = {"mask": Cost(800, 300, 540), "bpe": Cost(220, 0, 470), "align_tags": Cost(25, 1000, 1000)}
# Besides, these learn from a sample, which is full at this share of Europarl.
ON_A_SAMPLE = {"learn_bpe": Cost(50, 0, 0), "word_align": Cost(90, 1000, 50)}
SAMPLE_SHARE = 0.07
# For each further process of a job.
PROCESS_MB = 600
IDLE_JOB = Cost(5, 1500, 0)

# Sentences of Europarl's length that one core tags in a second. The figure for a command is a guess.
TAGGED_A_SECOND = {"transformers": 22, "deeppavlov": 10, "spacy": 300, "command": 1000}
# By a learnt metric, such as COMET. Also a guess.
SCORED_A_SECOND = 1
# In training, as measured on one Zen 3 core. A GPU's figures are assumed.
OPERATIONS_A_SECOND = {"core": 40e9, "gpu": 30e12}
# A small network takes as long to hand an update to a GPU as a larger one does.
SECONDS_PER_UPDATE = 0.02
# Sentences times parameters, on one core.
DECODED_A_SECOND = 3e8
# How many times faster than a core a GPU tags and decodes.
GPU_GAIN = 30
