"""Where the workflow's files are: the Snakefile, configs, environments and profiles."""

from pathlib import Path


def workflow_folder() -> Path:
    """In a wheel the workflow lies inside the package; in a checkout, beside `src/`."""
    package = Path(__file__).parents[1]
    return package / "workflow" if (package / "workflow" / "Snakefile").is_file() else package.parents[1]


def environment_file(name: str) -> Path:
    return workflow_folder() / "envs" / f"{name}.yaml"


def shipped_configs() -> dict[str, Path]:
    folder = workflow_folder()
    others = sorted(folder.glob("configs/*.yaml"))
    return {"demo": folder / "config.yaml"} | {path.stem: path for path in others}


def shipped_profiles() -> dict[str, Path]:
    return {path.name: path for path in sorted(workflow_folder().glob("profiles/*/"))}
