"""Usage: generate.py SETTINGS. Answers each JSON list of sentences of ids with ids and attention for each."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from fairseq import options
from fairseq.data import Dictionary, data_utils
from fairseq.models.lstm import LSTMModel
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks.translation import TranslationTask

# fairseq has <s>, <pad>, </s> and <unk> where we have two ids.
SHIFT = 2
TOKENS_PER_BATCH = 2000


def load(settings: dict[str, Any]) -> SequenceGenerator:
    dictionary = Dictionary()
    for token in range(SHIFT, settings["vocabulary"]):
        dictionary.add_symbol(str(token))
    arguments = options.parse_args_and_arch(options.get_training_parser(), ["data", *settings["network"]])
    model = TranslationTask(arguments, dictionary, dictionary).build_model(arguments)
    with np.load(settings["weights"]) as arrays:
        model.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    device = "cuda" if torch.cuda.is_available() else "cpu"
    generator = SequenceGenerator([model.to(device).eval()], dictionary, **settings["search"])
    banned = [dictionary.bos(), dictionary.unk(), *(token + SHIFT for token in settings["banned"])]
    generator.token_indices_to_suppress = torch.tensor(banned, device=device)
    return generator


def translate(generator: SequenceGenerator, sentences: list[dict[str, list[int]]]) -> list[Any]:
    answers: list[Any] = [None] * len(sentences)
    device = generator.token_indices_to_suppress.device
    is_lstm = isinstance(generator.model.single_model, LSTMModel)
    for batch in batches([len(sentence["ids"]) + 1 for sentence in sentences]):
        shifted = ([token + SHIFT for token in sentences[at]["ids"]] for at in batch)
        rows = [torch.tensor([*ids, generator.eos]) for ids in shifted]
        source = data_utils.collate_tokens(rows, generator.pad, left_pad=True).to(device)
        inputs = {"src_tokens": source, "src_lengths": torch.tensor(list(map(len, rows)), device=device)}
        found = generator.generate([], {"net_input": inputs})
        for at, row, (best, *_) in zip(batch, rows, found, strict=True):
            # The LSTM moves the padding to the right.
            real = slice(len(row)) if is_lstm else slice(-len(row), None)
            attention = best["attention"][real][sentences[at]["masks"], :-1]
            answers[at] = {"ids": (best["tokens"][:-1] - SHIFT).tolist(), "attention": attention.T.tolist()}
    return answers


def batches(lengths: list[int]) -> Iterator[list[int]]:
    """Longest first, as the LSTM needs them."""
    queue = sorted(range(len(lengths)), key=lambda at: -lengths[at])
    while queue:
        size = max(1, TOKENS_PER_BATCH // lengths[queue[0]])
        yield queue[:size]
        queue = queue[size:]


def main() -> None:
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    generator = load(json.loads(sys.argv[1]))
    for question in sys.stdin:
        print(json.dumps(translate(generator, json.loads(question))), file=answers, flush=True)


if __name__ == "__main__":
    main()
