"""Build the environments and fetch the models that jobs need, on a machine with a network."""

import os
import sys
from collections.abc import Iterable

from namesake.annotate.taggers import load_tagger
from namesake.config.tagger import Tagger
from namesake.evaluation.scorers import Comet
from namesake.progress import log
from namesake.runtime.environments import CUDA_OVERRIDE, USUAL_CUDA, environment_python
from namesake.runtime.workflow_files import environment_file


def prefetch(
    taggers: Iterable[Tagger], comet_models: Iterable[str], environments: Iterable[str], for_gpus: bool
) -> None:
    """`for_gpus` gets CUDA builds though this machine has no GPU."""
    if for_gpus and sys.platform == "linux":
        os.environ.setdefault(CUDA_OVERRIDE, USUAL_CUDA)
    for name in environments:
        environment_python(environment_file(name))
        log.info(f"The {name} environment is ready.")
    for tagger in taggers:
        load_tagger(tagger, threads=1)
        log.info(f"The tagger {tagger.signature} is ready.")
    for model in comet_models:
        log.info(f"The metric {Comet(model, threads=1).signature} is ready.")
