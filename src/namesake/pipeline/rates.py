"""What the stages cost. A cluster's requests and a dry run's estimate both come from here."""

from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float  # Of one core.
    memory_mb: float  # Beyond that of an idle job.
    disk_mb: float


# Europarl v7 French-English. The table's figures are for this much text, and scale with a corpus's bytes.
EUROPARL_PAIRS, BYTES_PER_PAIR = 2_050_000, 320
# The seconds with a star were measured on Europarl. The other seconds and the memory are scaled from
# generated text, and the disk from small corpora.
EUROPARL = {
    "extract": Cost(20, 0, 680),
    "select": Cost(300, 0, 680),
    "clean": Cost(132, 200, 660),  # *
    "word_align": Cost(1193, 5000, 300),  # *
    "project": Cost(300, 0, 80),
    "dictionary": Cost(240, 300, 10),
    "link_names": Cost(450, 0, 160),
    "entity_table": Cost(40, 200, 10),
    "mask": Cost(140, 0, 800),
    "mask_with_alignments": Cost(1500, 300, 1600),  # * As for `guarded`.
    "bpe": Cost(381, 0, 1500),  # *
    "align_tags": Cost(88, 800, 600),  # *
    "binarise": Cost(600, 1200, 300),
    "synthesize": Cost(250, 0, 0),
}
# It learns from a sample of bounded size.
LEARN_BPE_SECONDS = 100
IDLE_JOB = Cost(5, 1500, 0)

# Sentences of Europarl's length that one core tags in a second. The figure for a command is a guess.
TAGGED_A_SECOND = {"transformers": 20, "deeppavlov": 10, "spacy": 300, "command": 1000}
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
