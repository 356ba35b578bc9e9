from unittest.mock import patch

import pytest
import torch
from hypothesis import settings
from hypothesis.internal.constants_ast import Constants
from toy import learn_toy_subwords, untrained_model

from namesake.progress import log_to_stderr

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever of our modules are loaded, so its examples would depend on
# which tests ran before. It has no setting for that.
patch("hypothesis.internal.conjecture.providers._get_local_constants", Constants).start()
# Tiny tensors gain nothing from threads, and lose much on a busy machine.
torch.set_num_threads(1)
log_to_stderr()


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NAMESAKE_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
    return folder


@pytest.fixture(scope="session")
def subwords(tmp_path_factory):
    return learn_toy_subwords(tmp_path_factory.mktemp("subwords"))


@pytest.fixture(scope="session")
def guarded_model(tmp_path_factory, subwords):
    return untrained_model(tmp_path_factory.mktemp("guarded"), subwords)
