"""Installing Namesake must not bring in a package whose licence binds the programs that use it."""

import re
import tomllib
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
COPYLEFT = re.compile(r"GPL|General Public License|SSPL|EUPL", re.IGNORECASE)
# The MPL binds only changes to a package's own files.
PERMISSIVE = re.compile(r"\b(MIT|0?BSD|Apache|ISC|PSF|Python Software Foundation|MPL|Unlicense|Zlib)\b")
# Its one GPL file is a mode for Emacs, which its wheel does not hold.
EXEMPT = {"docutils"}
# PyTorch's builds for a GPU need NVIDIA's libraries, which come under NVIDIA's own terms.
GPU_LIBRARIES = ("nvidia-", "cuda-")


def required(requirements, find=distribution):
    """The installed packages that these requirements bring in, by name."""
    found, seen = {}, set()
    waiting = [(Requirement(text), "") for text in requirements]
    while waiting:
        requirement, parents_extra = waiting.pop()
        if requirement.marker and not requirement.marker.evaluate({"extra": parents_extra}):
            continue
        name = canonicalize_name(requirement.name)
        found[name] = find(name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(Requirement(text), extra) for text in found[name].requires or []]
    return found


def licence(package):
    """As the metadata names it, or else as the licence's own text begins."""
    metadata = package.metadata
    classifiers = [line for line in metadata.get_all("Classifier", []) if line.startswith("License ::")]
    files = (file for file in package.files or [] if file.name.upper().startswith(("LICEN", "COPYING")))
    return (
        metadata.get("License-Expression")
        or " ".join([*classifiers, metadata.get("License", "")[:100]]).strip()
        or " ".join(file.read_text("utf-8")[:200] for file in files)
    )


def objections(packages):
    named = {name: licence(package) for name, package in packages.items()}
    return {
        name: text for name, text in named.items() if COPYLEFT.search(text) or not PERMISSIVE.search(text)
    }


def test_every_required_package_has_a_permissive_licence():
    packages = required(PROJECT["dependencies"])
    assert "certifi" in packages  # Only `requests` asks for it.
    found = objections(packages)
    assert {name: text for name, text in found.items() if not name.startswith(GPU_LIBRARIES)}.keys() <= EXEMPT


@pytest.mark.parametrize(
    "declared",
    [
        "License-Expression: GPL-3.0-or-later",
        "License-Expression: MIT AND LGPL-2.1-only",
        "Classifier: License :: OSI Approved :: GNU Affero General Public License v3",
        "License: All rights reserved",
        "",
    ],
)
def test_a_binding_or_unknown_licence_is_found_behind_an_extra(tmp_path, declared):
    needs = 'Requires-Dist: inner; extra == "used"\nRequires-Dist: absent; extra == "unused"'
    for name, fields in {"outer": f"License: MIT\n{needs}", "inner": declared}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "METADATA").write_text(f"Name: {name}\n{fields}\n")
    packages = required(["outer[used]"], lambda name: Distribution.at(tmp_path / name))
    assert list(objections(packages)) == ["inner"]
