"""tests/backends trains with fairseq itself."""

import pytest

from namesake.backends.fairseq.training import log_record


@pytest.mark.parametrize("start", ["[2020-01-01 10:00:00,000][{}][INFO] - ", "10:00:00 | INFO | {} | "])
@pytest.mark.parametrize("kind", ["train_inner", "valid"])
def test_both_styles_of_log_give_the_same_record(start, kind):
    assert log_record(start.format(kind) + '{"wpb": "1850.5"}\n') == (kind, {"wpb": "1850.5"})


def test_an_epochs_summary_is_no_record():
    assert log_record('10:00:00 | INFO | train | {"train_wpb": "1850.5"}\n') is None
