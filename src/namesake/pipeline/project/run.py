"""The Snakemake command line behind `namesake run`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml
from snakemake.cli import get_argument_parser, get_profile_dir

from namesake.errors import NamesakeError
from namesake.pipeline.project import CONFIG_FILE
from namesake.runtime.environments import shipped_profiles, workflow_folder


def snakemake_arguments(options: Sequence[str]) -> list[str]:
    """The user's options, after defaults for whatever they and their profiles leave open."""
    options = list(_with_shipped_profiles(options))
    profiles = get_argument_parser().parse_args(options).profile or []
    parser = get_argument_parser([profile for profile in profiles if profile != "none"])
    parser.set_defaults(scheduler=None, rerun_triggers=None)
    # Snakemake's parser puts a profile's options last, where `--` would make targets of them.
    given = parser.parse_args(options[: options.index("--")] if "--" in options else options)
    # With `=`, no option takes a target that follows for one more of its values.
    defaults = [f"--snakefile={workflow_folder() / 'Snakefile'}", "--rerun-incomplete"]
    if given.rerun_triggers is None:  # A `profiles/default` of the user's would hide the workflow's own.
        shipped = yaml.safe_load((shipped_profiles()["default"] / "config.yaml").read_bytes())
        defaults[:0] = ["--rerun-triggers", *shipped["rerun-triggers"]]
    if not given.configfile:
        defaults.append(f"--configfile={_own_config(given.directory or Path())}")
    if given.cores is None and given.jobs is None and given.executor in (None, "local"):
        defaults.append("--cores=all")
    if given.scheduler is None:
        defaults.append("--scheduler=greedy")  # The default one starts a solver whenever a job ends.
    return [*defaults, *options]


def _own_config(folder: Path) -> Path:
    config = (folder / CONFIG_FILE).absolute()
    if not config.is_file():
        raise NamesakeError(
            f"There is no {config}. Change to the folder that `namesake init` made, or give --configfile."
        )
    return config


def _with_shipped_profiles(options: Sequence[str]) -> Iterator[str]:
    for before, option in zip(["", *options], options, strict=False):
        if option.startswith("--profile="):
            yield f"--profile={_profile(option.partition('=')[2])}"
        else:
            yield _profile(option) if before == "--profile" else option


def _profile(name: str) -> str:
    """A profile of the user's own comes first, as it would with Snakemake."""
    shipped = shipped_profiles().get(name.removeprefix("profiles/").removesuffix("/"))
    return str(shipped) if shipped and not get_profile_dir(name) else name
