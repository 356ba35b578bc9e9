"""Usage: oracle.py CHECKPOINT DATA OUTPUT. fairseq's own log-probabilities for the first test pairs."""

import json
import os
import sys
from pathlib import Path

import torch
from fairseq.checkpoint_utils import load_model_ensemble_and_task

PAIRS = 50

# The test trained this checkpoint itself.
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
checkpoint, data, output = sys.argv[1:]
(model,), _, task = load_model_ensemble_and_task([checkpoint], {"data": data})
task.load_dataset("test")
pairs, answers = task.dataset("test"), []
for index in range(PAIRS):
    with torch.no_grad():
        logits, _ = model.eval()(**pairs.collater([pairs[index]])["net_input"])
    answers.append(
        {"target": pairs[index]["target"][:-1].tolist(), "scores": logits[0].log_softmax(-1).tolist()}
    )
Path(output).write_text(json.dumps(answers), encoding="utf-8")
