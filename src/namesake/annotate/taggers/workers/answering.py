"""How a tagger's worker talks to Namesake: a line of JSON for each that it reads."""

import gc
import json
import os
import sys
from collections.abc import Callable
from typing import Any


def torch_parameters(model: Any) -> int:
    """All that this process has loaded, however the library holds them."""
    import torch

    gc.collect()
    return sum(one.numel() for one in gc.get_objects() if type(one) is torch.nn.Parameter)


def serve(
    load: Callable[..., Any],
    tag: Callable[[Any, Any], Any],
    mend: str = "",
    count: Callable[[Any], int] = torch_parameters,
) -> None:
    """`load` takes the script's arguments, `tag` its model and a question, and `count` its model."""
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        model = load(*sys.argv[1:])
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        message = f"{reason.rstrip('.')}. {mend}" if mend else reason
        print(json.dumps({"error": message}), file=answers, flush=True)
        return
    for question in map(json.loads, sys.stdin):
        answer = count(model) if question == "parameters" else tag(model, question)
        print(json.dumps(answer), file=answers, flush=True)
