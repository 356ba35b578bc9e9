import subprocess
import sys

import pytest
import yaml
from workflow import REPOSITORY, tiny

COUNTING_TIMERS = """
import threading

timers, start = [], threading.Timer.start
threading.Timer.start = lambda timer: timers.append(start(timer))

include: {snakefile!r}

rule quick:
    output: touch("quick-{{number}}")

onsuccess:
    print(len(timers))
"""


@pytest.mark.parametrize(("options", "polls"), [([], False), (["--max-jobs-per-timespan=5/1s"], True)])
def test_the_scheduler_polls_only_for_a_rate_limit_of_the_users(tmp_path, options, polls):
    (tmp_path / "Snakefile").write_text(COUNTING_TIMERS.format(snakefile=str(REPOSITORY / "Snakefile")))
    (tmp_path / "toy.yaml").write_text(yaml.safe_dump(tiny("config.yaml", tmp_path, ("de", "en"))))
    command = ["-m", "snakemake", "quick-1", "quick-2", "--cores=1", *options, "--configfile=toy.yaml"]
    done = subprocess.run([sys.executable, *command], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (int(done.stdout.split()[-1]) > 0) == polls
