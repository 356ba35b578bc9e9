import subprocess
import sys

import pytest
import torch

from namesake.pipeline.workload import TRAINING_PROCESS_MB
from namesake.runtime.hardware import has_bf16

PRODUCTS_OF_MANY_SHAPES = """
import itertools, torch
from namesake.pipeline.job import _peak_megabytes
from namesake.runtime.hardware import prepare_for_training

prepare_for_training()
for rows, columns in itertools.product(range(10, 110), repeat=2):
    torch.ones(8, rows, 32, dtype=torch.bfloat16) @ torch.ones(8, 32, columns, dtype=torch.bfloat16)
print(_peak_megabytes())
"""


@pytest.mark.skipif(not has_bf16(torch.device("cpu")), reason="only bf16 kernels are kept")
def test_kept_kernels_fit_the_memory_that_training_asks_for():
    peak_mb = int(subprocess.check_output([sys.executable, "-c", PRODUCTS_OF_MANY_SHAPES]))
    assert peak_mb < TRAINING_PROCESS_MB
