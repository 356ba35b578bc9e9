from pathlib import Path

import pytest
from snakemake.cli import parse_args
from snakemake.utils import available_cpu_count

from namesake.errors import NamesakeError
from namesake.pipeline.project import run
from namesake.runtime.environments import workflow_folder


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "config.yaml").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)


def as_snakemake_reads(*options):
    return parse_args(run.snakemake_arguments(options))[1]


def write_profile(folder, text):
    Path(folder).mkdir()
    Path(folder, "config.yaml").write_text(text)


def test_with_no_options_the_folders_config_runs_on_every_core(tmp_path):
    read = as_snakemake_reads()
    assert Path(read.snakefile) == workflow_folder() / "Snakefile"
    assert read.configfile == [tmp_path / "config.yaml"]
    assert (read.cores, read.rerun_incomplete, read.scheduler) == (available_cpu_count(), True, "greedy")


@pytest.mark.parametrize("options", [("report.html", "-nc17"), ("-n", "--cores", "17", "--", "report.html")])
def test_options_and_targets_reach_snakemake(options):
    read = as_snakemake_reads(*options)
    assert (read.targets, read.dryrun, read.cores, len(read.configfile)) == (["report.html"], True, 17, 1)


def test_another_config_or_folder_replaces_this_one(tmp_path):
    assert as_snakemake_reads("--configfile", "other.yaml").configfile == [Path("other.yaml")]
    write_profile("elsewhere", "")
    assert as_snakemake_reads("-d", "elsewhere").configfile == [tmp_path / "elsewhere" / "config.yaml"]


def test_a_folder_without_a_config_does_not_run_the_demo():
    Path("config.yaml").unlink()
    with pytest.raises(NamesakeError, match=r"no .*config\.yaml\. .*namesake init"):
        run.snakemake_arguments([])


def test_no_default_overrides_jobs_or_a_profile():
    assert as_snakemake_reads("-j3").cores is None
    write_profile("mine", "cores: 17\nscheduler: ilp\n")
    read = as_snakemake_reads("--profile", "mine")
    assert (read.cores, read.scheduler) == (17, "ilp")


@pytest.mark.parametrize("options", [[], ["--profile", "slurm"], ["report.html"]])
def test_newer_code_runs_nothing_again_even_beside_a_default_profile_of_the_users(options):
    Path("profiles").mkdir()
    write_profile("profiles/default", "retries: 2\n")
    triggers = {trigger.name for trigger in as_snakemake_reads(*options).rerun_triggers}
    assert triggers == {"MTIME", "INPUT", "PARAMS", "SOFTWARE_ENV"}
    assert [one.name for one in as_snakemake_reads(*options, "--rerun-triggers=code").rerun_triggers] == [
        "CODE"
    ]


def test_a_shipped_profile_is_found_by_name_unless_the_user_has_one():
    for options in (["--profile", "slurm"], ["--profile=profiles/slurm"]):
        read = as_snakemake_reads(*options)
        assert (read.executor, read.cores) == ("slurm", None)
    write_profile("slurm", "jobs: 9\n")
    assert as_snakemake_reads("--profile", "slurm").jobs == 9
