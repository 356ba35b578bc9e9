"""`.ci/light_install` makes the light install. These are the quick checks of its list and of the hook."""

import re
import subprocess
import sys
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from test_licences import required

from namesake.formats.registry import FORMATS

REPOSITORY = Path(__file__).parents[1]


def pins(name):
    lines = (REPOSITORY / name).read_text("utf-8").splitlines()
    listed = (Requirement(line) for line in lines if line and not line.startswith("#"))
    return {canonicalize_name(one.name): one for one in listed}


def test_the_list_has_what_its_packages_need_at_the_tested_versions():
    light, tested = pins("requirements-audit.txt"), pins("constraints.txt")
    assert required(map(str, light.values())).keys() <= light.keys()
    assert [
        name for name in light if name in tested and light[name].specifier != tested[name].specifier
    ] == []


def test_the_hook_sees_every_format_that_can_be_audited():
    [hook] = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    names = {re.sub("[*?]", "a", name) for one in FORMATS.values() if one.document for name in one.names}
    assert {name for name in names if not re.search(hook["files"], name)} == {"a.pot"}


def test_a_missing_package_gets_one_message():
    code = "import sys; sys.modules['snakemake'] = None; from namesake.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "run"], capture_output=True, text=True)
    [message] = done.stderr.splitlines()
    assert done.returncode == 1 and "package snakemake" in message and "pip install ." in message
