"""NAMESAKE_MSGFMT names another `msgfmt`, and NAMESAKE_MSGFMT_ENTRIES the entries for each flag."""

import os
import random
import shutil

import msgfmt
import pytest

from namesake.check.checker import Checker
from namesake.check.syntax import catalog_errors
from namesake.find.dialects import DIALECTS

PROGRAM = shutil.which(os.environ.get("NAMESAKE_MSGFMT", "msgfmt"))
COUNT = int(os.environ.get("NAMESAKE_MSGFMT_ENTRIES", 200))
RECENT = ("go", "c++")
CHECKER = Checker("en", "ru")

pytestmark = pytest.mark.skipif(not PROGRAM, reason="gettext's msgfmt is not installed")


def passes(entry, flag):
    dialects = ("gettext", f"{flag}-format")
    if entry.plural:
        return not catalog_errors(entry.plural, entry.targets[0], dialects, is_rare=True)
    return CHECKER.check(entry.source, entry.targets[0], (), dialects).intact


def test_every_dialect_of_gettext_is_generated():
    no_flags = {"android", "apple", "fluent", "i18next", "icu", "webextension"}
    assert DIALECTS.keys() - msgfmt.DIRECTIVES.keys() == no_flags


@pytest.mark.parametrize("flag", msgfmt.DIRECTIVES)
def test_no_entry_that_msgfmt_rejects_passes(flag):
    entries = msgfmt.entries(flag, COUNT, seed=11)
    rejected = msgfmt.rejected(PROGRAM, flag, entries)
    if flag in RECENT and all("\\n" in reason for reason in rejected.values()):
        pytest.skip(f"{flag}-format needs a newer gettext")
    assert COUNT / 20 < len(rejected) < COUNT * 0.7
    assert [(entries[index], why) for index, why in rejected.items() if passes(entries[index], flag)] == []


@pytest.mark.parametrize("flag", msgfmt.DIRECTIVES)
def test_no_reordering_that_msgfmt_accepts_is_an_error(flag):
    rng = random.Random(flag)
    entries = msgfmt.reorderings(flag, COUNT, rng)
    # msgfmt checks nothing against an invalid source, so each source is also given with a wrong translation.
    wrong = [entry._replace(targets=(msgfmt.sentence([], rng),)) for entry in entries]
    checked = msgfmt.rejected(PROGRAM, flag, wrong).keys() - msgfmt.rejected(PROGRAM, flag, entries).keys()
    if flag in RECENT and not checked:
        pytest.skip(f"{flag}-format needs a newer gettext")
    assert len(checked) > COUNT / 20
    assert [entries[index] for index in checked if not passes(entries[index], flag)] == []
