"""What importing a module loads. import-linter cannot tell a lazy import from an eager one."""

import subprocess
import sys

import pytest


def test_the_trainer_and_the_search_need_only_torch_and_numpy():
    code = (
        "import sys, numpy, torch, torch.nn.parallel; before = set(sys.modules); "
        "import namesake.training.trainer, namesake.training.launcher, namesake.network.search; "
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(imported) - {"numpy", "torch"} == {"namesake"}


@pytest.mark.parametrize(
    "module", ["cli", "evaluation.scoring", "pipeline.plan", "pipeline.decoding", "translator"]
)
def test_light_modules_import_neither_torch_nor_snakemake(module):
    code = f"import sys, namesake.{module}; print(*{{'torch', 'snakemake'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
