"""Usage: spacy_worker.py MODEL. Answers each JSON list of texts on stdin with a JSON list of their spans."""

from typing import Any

from answering import serve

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


def tag(pipeline: Any, texts: list[str]) -> list[list[tuple[int, int, str]]]:
    documents = pipeline.pipe(texts, batch_size=TEXTS_PER_BATCH)
    return [[(name.start_char, name.end_char, name.label_) for name in doc.ents] for doc in documents]


def count(pipeline: Any) -> int:
    """The parameters of the components that run, and any word vectors."""
    layers = {
        one.id: one for _, pipe in pipeline.pipeline if hasattr(pipe, "model") for one in pipe.model.walk()
    }
    weights = (
        one.get_param(name) for one in layers.values() for name in one.param_names if one.has_param(name)
    )
    return sum(weight.size for weight in weights) + pipeline.vocab.vectors.size


if __name__ == "__main__":
    serve(load, tag, "Name a spaCy model that finds entities, or a folder that holds one.", count)
