import ast
import subprocess
import sys
from pathlib import Path

import pytest

import namesake

PACKAGE = Path(namesake.__file__).parent
# A module imports only from its own layer and those above it here.
LAYERS = [
    {"errors", "spans", "files", "progress", "languages", "hardware", "config", "model", "workflow_files"},
    {"environments", "processes"},
    {"corpus", "annotate", "subwords", "documents"},
    {"treatments", "metrics", "fairseq"},
    {"decoding"},
    {"training", "report", "audit"},
    {"pipeline", "project", "cli", "__init__"},
]


def layer(name):
    return next(depth for depth, names in enumerate(LAYERS) if name in names)


def test_imports_point_one_way():
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("namesake."):
                imported = node.module.split(".")[1]
                assert layer(imported) <= layer(own), f"{path} imports {node.module}"
                assert own != "model" or imported == "model", f"{path} imports {node.module}"


def test_the_trainer_and_the_search_need_only_torch_and_numpy():
    code = (
        "import sys, numpy, torch, torch.nn.parallel; before = set(sys.modules); "
        "import namesake.training.trainer, namesake.training.launcher, namesake.decoding.search; "
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(imported) - {"numpy", "torch"} == {"namesake"}


@pytest.mark.parametrize("module", ["cli", "metrics.scoring", "pipeline.plan", "decoding.stages"])
def test_light_modules_import_neither_torch_nor_snakemake(module):
    code = f"import sys, namesake.{module}; print(*{{'torch', 'snakemake'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
