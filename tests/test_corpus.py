import hashlib
import re
from zipfile import ZipFile

import polib
import pytest
from stand_ins import QuietHandler, serving

from namesake import NamesakeError
from namesake.config.corpus import File, HeldOut, Languages, Layout
from namesake.corpus import transfer
from namesake.corpus.clean import clean
from namesake.corpus.download import fetch
from namesake.corpus.extract import read_pairs
from namesake.corpus.filters import TrainingCorpus
from namesake.corpus.pairs import Pair, PairFiles
from namesake.formats.archives import InputFile
from namesake.text.files import checksum, read_json, read_lines, read_parallel

DE_EN = Languages(source="de", target="en")
CATALOG = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "Open\nnow"
msgstr "Jetzt\nöffnen"

#, fuzzy
msgid "Unsure"
msgstr "Unsicher"

msgid "Untranslated"
msgstr ""

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

msgid "label_only"
msgstr "Symbolisch"

#. Default: "Save"
msgid "label_save"
msgstr "Speichern"
"""


@pytest.fixture
def server(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "a.txt").write_bytes(b"Hallo\n")
    (site / "page.zip").write_bytes(b"<!DOCTYPE html><p>Sign in")
    with serving(site) as address:
        yield address


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A wheel that pip finds in a folder, with no index."""
    path = tmp_path / "wheels" / "toy_app-1.0-py3-none-any.whl"
    path.parent.mkdir()
    with ZipFile(path, "w") as archive:
        metadata = "Metadata-Version: 2.1\nName: toy-app\nVersion: 1.0\nRequires-Python: >=3.99\n"
        archive.writestr("toy_app-1.0.dist-info/METADATA", metadata)
        archive.writestr("toy_app-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        archive.writestr("toy/locale/de/LC_MESSAGES/a.po", CATALOG)
        archive.writestr("toy/locale/de_AT/LC_MESSAGES/a.po", CATALOG.replace("Speichern", "Sichern"))
        compiled = polib.pofile('msgid "Yes"\nmsgstr "Ja"\n').to_binary()
        archive.writestr("toy/locale/de/LC_MESSAGES/a.mo", compiled)
        archive.writestr("toy/locale/de_DE/LC_MESSAGES/b.mo", compiled)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
    return path


def test_a_download_is_cached(server, tmp_path):
    file = File(url=f"{server}/a.txt", sha256=hashlib.sha256(b"Hallo\n").hexdigest())
    fetch(file, tmp_path / "cache", tmp_path / "first")
    (tmp_path / "site" / "a.txt").unlink()
    fetch(file, tmp_path / "cache", tmp_path / "second")
    assert (tmp_path / "second").read_bytes() == b"Hallo\n"


@pytest.mark.parametrize(
    ("name", "checksum", "message"),
    [("gone.zip", None, "404"), ("page.zip", None, "web page"), ("a.txt", "0" * 64, "Wrong checksum")],
)
def test_a_bad_download_leaves_nothing_and_says_how_to_supply_a_copy(
    server, tmp_path, name, checksum, message
):
    with pytest.raises(NamesakeError, match=f"{message}.*local copy, put it as {name} in"):
        fetch(File(url=f"{server}/{name}", sha256=checksum), tmp_path / "cache", tmp_path / "link")
    assert not list((tmp_path / "cache").iterdir())
    assert not (tmp_path / "link").is_symlink()


@pytest.mark.parametrize("faults", [["cut", 503, "silence"], [500] * 4, [404]])
def test_a_download_is_tried_again_after_a_fault_that_may_pass(tmp_path, monkeypatch, faults):
    (tmp_path / "a.txt").write_bytes(b"Hallo\n")
    waiting, pauses = list(faults), []
    monkeypatch.setattr(transfer, "sleep", pauses.append)

    class Flaky(QuietHandler):
        def do_GET(self):
            if not waiting:
                super().do_GET()
            elif (fault := waiting.pop(0)) == "cut":
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 6\r\n\r\nHal")
            elif fault != "silence":
                self.send_error(fault)

    with serving(tmp_path, Flaky) as address:
        arguments = File(url=f"{address}/a.txt"), tmp_path / "cache", tmp_path / "link"
        if "cut" in faults:
            fetch(*arguments)
            assert (tmp_path / "link").read_bytes() == b"Hallo\n"
        else:
            with pytest.raises(NamesakeError, match=str(faults[0])):
                fetch(*arguments)
    assert pauses == ([] if faults == [404] else [1, 2, 4])


def test_a_copy_with_another_checksum_is_passed_over_and_the_message_names_a_free_place(server, tmp_path):
    file = File(url=f"{server}/gone.zip", md5=hashlib.md5(b"right").hexdigest())
    (tmp_path / "gone.zip").write_bytes(b"wrong")
    with pytest.raises(NamesakeError, match="has another checksum") as error:
        fetch(file, tmp_path, tmp_path / "link")
    (tmp_path / re.search(r"put it as (\S+)", str(error.value))[1]).write_bytes(b"right")
    fetch(file, tmp_path, tmp_path / "link")
    assert (tmp_path / "link").read_bytes() == b"right"


def test_a_local_copy_stands_in_for_a_download(server, tmp_path):
    (tmp_path / "gone.zip").write_bytes(b"mine")
    fetch(File(url=f"{server}/gone.zip"), tmp_path, tmp_path / "link")
    assert (tmp_path / "link").read_bytes() == b"mine"


def test_pip_fetches_a_wheel_whose_catalogs_become_pairs(wheel, tmp_path):
    fetch(File(wheel="toy-app==1.0", sha256=checksum(wheel)), tmp_path / "cache", tmp_path / "link")
    pairs = read_pairs(Layout(format="gettext"), [InputFile(tmp_path / "link")], DE_EN)
    assert [pair[:2] for pair in pairs] == [
        ("Jetzt öffnen", "Open now"),
        ("%d Datei", "%d file"),
        ("%d Dateien", "%d files"),
        ("Speichern", "Save"),
        ("Ja", "Yes"),
    ]


@pytest.mark.parametrize(("version", "message"), [("1.0", "Wrong checksum"), ("2.0", "Cannot download")])
def test_a_wrong_or_missing_wheel_leaves_nothing(wheel, tmp_path, version, message):
    with pytest.raises(NamesakeError, match=f"{message}.* toy-app=={version}"):
        fetch(File(wheel=f"toy-app=={version}", sha256="0" * 64), tmp_path / "cache", tmp_path / "link")
    assert not list((tmp_path / "cache").iterdir())


def extracted(folder, source, target):
    (folder / "a.de").write_bytes(source)
    (folder / "a.en").write_bytes(target)
    files = [InputFile(folder / "a.de"), InputFile(folder / "a.en")]
    PairFiles(folder / "out" / "de", folder / "out" / "en").write(read_pairs(Layout(), files, DE_EN))
    return list(read_lines(folder / "out" / "de"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"1\n2\n3\n", r"a\.de has 3 lines, .*a\.en has 4 lines"),
        (b"\xc3\xbc\n\xfc\n3\n4\n", r"a\.de, line 2: not UTF-8"),
    ],
)
def test_bad_files_stop_with_no_partial_output(tmp_path, source, message):
    with pytest.raises(NamesakeError, match=message):
        extracted(tmp_path, source, b"1\n2\n3\n4\n")
    assert not list((tmp_path / "out").iterdir())


def test_only_a_line_feed_ends_a_line(tmp_path):
    source = "\ufeffeins\u2028zwei\x85drei\rvier\r\n\r\nfünf".encode()
    assert extracted(tmp_path, source, b"1\n\n5\n") == ["eins\u2028zwei\x85drei\rvier", "", "fünf"]


def cleaned(folder, pairs, held_out, outside=()):
    files = {
        name: PairFiles(folder / f"{name}.de", folder / f"{name}.en")
        for name in ("in", "news", "train", "valid", "test")
    }
    files["in"].write(Pair(*pair) for pair in pairs)
    files["news"].write(Pair(*pair) for pair in outside)
    report = folder / "report.json"
    clean({"c": TrainingCorpus(files["in"])}, {"news": files["news"]}, files, report, held_out)
    return {name: list(read_parallel(*files[name][:2])) for name in ("train", "valid", "test")}, read_json(
        report
    )


def test_each_filter_counts_what_it_drops(tmp_path):
    good = [(f"Satz {n}", f"Sentence {n}") for n in range(10)]
    bad = [("", "x"), ("a" * 601, "b" * 601), ("a", "b" * 99), ("Satz  1 ", "Sentence 1"), ("News", "x")]
    _, report = cleaned(tmp_path, good + bad, HeldOut(valid=1, test=2), [("news", "y")])
    assert {step: report[step] for step in ("read", "dropped", "kept")} == {
        "read": {"c": 15},
        "dropped": {"empty": 1, "too_long": 1, "length_ratio": 1, "duplicate": 1, "in_held_out_set": 1},
        "kept": {"train": 7, "valid": 1, "test": 2},
    }


def test_no_held_out_line_is_in_training(tmp_path):
    pairs = [(f"Satz {n % 170}", f"Sentence {n % 130}") for n in range(500)]
    sets, report = cleaned(tmp_path, pairs, HeldOut(valid=10, test=20))
    train, valid, test = ({line for pair in part for line in pair} for part in sets.values())
    assert (len(valid), len(test)) == (20, 40)
    assert len(train | valid | test) == len(train) + 60
    assert sum(report["dropped"].values()) + sum(report["kept"].values()) == 500


def test_a_corpus_too_small_to_split_says_what_to_lower(tmp_path):
    with pytest.raises(NamesakeError, match="Lower `held_out"):
        cleaned(tmp_path, [("a", "b"), ("c", "d")], HeldOut(valid=1, test=1))
