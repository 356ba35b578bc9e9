from namesake.pipeline.job import QUIET_VARIABLE, job
from namesake.pipeline.time_left import Forecast, Task
from namesake.progress import log

TASKS = {name: Task(rule, {}, 1, 0) for name, rule in (("a", "train"), ("b", "train"), ("c", "score"))}


def forecast():
    return Forecast(TASKS, lambda task: 3600 if task.rule == "train" else 1800, cores=2)


def test_running_jobs_count_for_their_time_so_far():
    run = forecast()
    run.note({"a", "b"}, 0)
    assert run.line(set(), {"a", "b"}, 1800) == (
        "40% done after 30 min, about 45 min left. 0 of 3 jobs have finished. Running: train (2)."
    )


def test_a_slow_machine_gets_a_later_end_and_an_overdue_job_is_not_done():
    run = forecast()
    run.note({"c"}, 14_400)
    assert "about 59 min left" in run.line({"a", "b"}, {"c"}, 14_400)
    assert run.line({"a", "b"}, {"c"}, 99_000).startswith("99% done after 27 h 30 min")


def test_a_quiet_job_shows_only_its_warnings_and_logs_all(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(QUIET_VARIABLE, "1")
    with job(str(tmp_path / "job.log")):
        log.info("Reading.")
        log.warning("Odd.")
    assert capsys.readouterr().err == "Warning: Odd.\n"
    assert (tmp_path / "job.log").read_text().startswith("Reading.\nWarning: Odd.\n")
