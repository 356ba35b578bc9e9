"""How much of a test set stands in the training data."""

from namesake.corpus.pairs import PairFiles
from namesake.progress import track


def lines_in_training(test_set: PairFiles, training: PairFiles) -> int:
    """The pairs whose source or reference is a line of the training data, ignoring case and spacing."""
    pairs = [pair.identities() for pair in test_set.read()]
    unmet = set().union(*pairs)
    for pair in track(training.read(), f"Looking for {test_set.source} in training", "pairs"):
        unmet -= pair.identities()
    return sum(not lines <= unmet for lines in pairs)
