"""How a tagger's worker talks to Namesake: a line of JSON for each that it reads."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any


def serve(load: Callable[..., Any], tag: Callable[[Any, Any], Any], mend: str = "") -> None:
    """`load` takes the script's arguments, and `tag` takes its model and a question."""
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
    for question in sys.stdin:
        print(json.dumps(tag(model, json.loads(question))), file=answers, flush=True)
