"""Copy the part of an experiment that is fit to commit."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from namesake.errors import NamesakeError
from namesake.report.catalog import TABLES

_DESCRIPTIONS = ("config.yaml", "provenance.json")


def publish(experiment_folder: str | Path, destination: str | Path) -> None:
    """Replace `destination` with the tables, figures, config and provenance, less any corpus lines."""
    experiment, destination = Path(experiment_folder).resolve(), Path(destination).resolve()
    if experiment.is_relative_to(destination):
        raise NamesakeError(f"Publishing to {destination} would delete {experiment}. Choose another folder.")
    files = _publishable_files(experiment)
    destination.parent.mkdir(parents=True, exist_ok=True)
    # Copy first, so that a failure leaves the last published version as it was.
    with TemporaryDirectory(dir=destination.parent, prefix=f".{destination.name}.") as scratch:
        staged = Path(scratch) / "new"
        for file in files:
            copy = staged / file.relative_to(experiment)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        if destination.exists():
            destination.rename(Path(scratch) / "old")
        staged.rename(destination)


def _publishable_files(experiment: Path) -> list[Path]:
    for name in ("tables", "figures", *_DESCRIPTIONS):
        if not (experiment / name).exists():
            raise NamesakeError(f"{experiment / name} is missing. Run the experiment before publishing it.")
    quoting = {name for name, table in TABLES.items() if table.quotes_corpus}
    tables = (file for file in (experiment / "tables").iterdir() if file.stem not in quoting)
    shown = [*tables, *(experiment / "figures").iterdir(), *(experiment / name for name in _DESCRIPTIONS)]
    return [file for file in shown if file.is_file() and not file.name.startswith(".")]
