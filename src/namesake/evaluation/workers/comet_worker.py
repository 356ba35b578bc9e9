"""Usage: comet_worker.py MODEL. Answers each JSON list of `[source, hypothesis, reference]` with scores."""

import json
import os
import sys
from pathlib import Path


def main(name: str) -> None:
    # Whatever the libraries print must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    import comet
    import torch

    try:
        checkpoint = Path(name if Path(name).is_file() else comet.download_model(name)).absolute()
        model = comet.load_from_checkpoint(str(checkpoint))
    except Exception as error:  # COMET raises plain exceptions.
        print(json.dumps({"error": str(error).strip('"\n ').partition("\n")[0]}), file=answers, flush=True)
        return
    # In the Hub's cache, this folder's name is the model's commit.
    folder = checkpoint.parents[1].name
    signature = f"comet:{folder if Path(name).is_file() else f'{name}@{folder}'}|version:{comet.__version__}"
    options = {"gpus": int(torch.cuda.is_available()), "progress_bar": False, "num_workers": 0}
    for question in sys.stdin:
        samples = [dict(zip(("src", "mt", "ref"), row, strict=True)) for row in json.loads(question)]
        scores = model.predict(samples, **options).scores if samples else []
        print(json.dumps({"signature": signature, "scores": scores}), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
