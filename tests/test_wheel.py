"""A wheel, built from the sdist and installed in a new environment, trains on a user's files."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from memories import write_tmx
from toy import write_corpus

REPOSITORY = Path(__file__).parent.parent
WORKFLOW_FOLDERS = ("configs", "envs", "profiles", "rules", "scripts")
QUICK = "training={updates: 150, batch_tokens: 400, learning_rate: 0.01}"


def call(*command, folder, text=""):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=variables, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, REPOSITORY, folder=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_whole_package_and_workflow(wheel):
    def files(folder, root):
        paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        return {path.relative_to(root).as_posix() for path in paths}

    workflow = {"Snakefile", "config.yaml"}.union(
        *(files(REPOSITORY / name, REPOSITORY) for name in WORKFLOW_FOLDERS)
    )
    package = files(REPOSITORY / "src" / "namesake", REPOSITORY / "src")
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert held == package | {f"namesake/workflow/{name}" for name in workflow}


def test_init_run_and_translate_work_outside_the_checkout(wheel, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    python, namesake = environment / "bin" / "python", environment / "bin" / "namesake"
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        wheel,
        folder=tmp_path,
    )
    # This lends the dependencies. Their folder's own .pth files, which lead to the checkout, are not read.
    (packages,) = environment.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    where = "import namesake.runtime.workflow_files as files, namesake as package\n"
    where += "print(package.__file__, files.workflow_folder(), sep='\\n')"
    places = call(python, "-c", where, folder=tmp_path).splitlines()
    assert places == [str(packages / "namesake" / name) for name in ("__init__.py", "workflow")]

    write_tmx(tmp_path / "memory.tmx", *write_corpus(tmp_path))
    call(namesake, "init", "mine", "--languages=de-en", "--corpus=memory.tmx", "--no-tagger", folder=tmp_path)
    project, model = tmp_path / "mine", "results/mine/models/guarded"
    call(namesake, "run", model, "--config", QUICK, folder=project)
    translated = call(namesake, "translate", model, folder=project, text="Rechnung 4711 wurde gesendet.\n")
    assert translated == "The invoice 4711 was sent.\n"
