from pathlib import Path

import pytest

from namesake.pipeline.job import job
from namesake.progress import log


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_message_though_the_log_is_on_it(capsys):
    with pytest.raises(SystemExit), job("/dev/full"):
        log.info("working")
        Path("/dev/full").write_text("an output")
    assert capsys.readouterr().err.startswith(
        "working\nError: No space left on device. Finished files are whole"
    )
