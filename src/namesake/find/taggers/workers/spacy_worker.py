"""Usage: spacy_worker.py MODEL. Answers each JSON list of texts on stdin with a JSON list of their spans."""

import json
import os
import sys
from typing import Any

TEXTS_PER_BATCH = 128


def load(model: str) -> Any:
    import spacy

    pipeline = spacy.load(model)
    if not any("doc.ents" in pipeline.get_pipe_meta(name).assigns for name in pipeline.pipe_names):
        raise ValueError("it has no component that finds entities")
    # In spaCy's own pipelines the recogniser needs no other component, save an encoder that it shares.
    if pipeline.meta.get("author") == "Explosion":
        encoders = [name for name, pipe in pipeline.pipeline if "ner" in getattr(pipe, "listener_map", ())]
        pipeline.select_pipes(enable=[*encoders, "ner"])
    return pipeline


def main() -> None:
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        pipeline = load(sys.argv[1])
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        message = f"{reason}. Name a spaCy model that finds entities, or a folder that holds one."
        print(json.dumps({"error": message}), file=answers, flush=True)
        return
    for question in sys.stdin:
        documents = pipeline.pipe(json.loads(question), batch_size=TEXTS_PER_BATCH)
        spans = [[(name.start_char, name.end_char, name.label_) for name in doc.ents] for doc in documents]
        print(json.dumps(spans), file=answers, flush=True)


if __name__ == "__main__":
    main()
