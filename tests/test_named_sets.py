"""sacreBLEU's names and mtdata's entries as sources. Their own URLs are never asked."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sacrebleu.dataset import DATASETS, WMTAdditionDataset
from stand_ins import pack, serving

from namesake import NamesakeError
from namesake.config.corpus import Corpus, Languages
from namesake.corpus.download import _cached
from namesake.corpus.extract import read_sources
from namesake.corpus.sources import resolve, write_entry
from namesake.text.files import read_parallel

DOWNLOADS = Path(os.environ.get("NAMESAKE_TEST_DATA", ""), "downloads")
EN_DE = Languages(source="en", target="de")
# sacreBLEU's own conversion of the files that lie unpacked in its folder.
CONVERT = """
from sacrebleu.dataset import DATASETS
dataset = DATASETS["iwslt17"]
dataset.maybe_download = lambda: None
dataset.process_to_text("zh-en")
"""


def test_every_set_of_sacrebleu_resolves_to_files_with_checksums():
    for name, dataset in DATASETS.items():
        source, target = next(iter(dataset.langpairs)).split("-")
        arguments = "key", Corpus(sacrebleu=name), Languages(source=source, target=target)
        if isinstance(dataset, WMTAdditionDataset):
            with pytest.raises(NamesakeError, match="--echo src"):
                resolve(*arguments)
        else:
            [found] = resolve(*arguments)
            files = {(file.url, file.md5) for file in found.files().values()}
            assert files and files <= set(zip(dataset.data, dataset.md5, strict=True))


@pytest.mark.skipif("NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set")
def test_a_set_from_the_download_folder_has_sacrebleus_own_lines(tmp_path):
    languages = Languages(source="zh_CN", target="en")
    [source] = resolve("key", Corpus(sacrebleu="iwslt17"), languages)
    paths = [_cached(file, DOWNLOADS) for file in source.files().values()]
    for path in paths:
        shutil.unpack_archive(path, tmp_path / "iwslt17" / "raw", filter="data")
    subprocess.run([sys.executable, "-c", CONVERT], env=os.environ | {"SACREBLEU": str(tmp_path)}, check=True)
    expected = list(read_parallel(*(tmp_path / f"iwslt17/iwslt17.zh-en.{side}" for side in ("src", "ref"))))
    assert [pair[:2] for pair in read_sources([source], paths, languages)] == expected
    assert len(expected) == 1459


TMX = '<tmx><tu><tuv xml:lang="en"><seg>Yes</seg></tuv><tuv xml:lang="de"><seg>Ja</seg></tuv></tu></tmx>'


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.zip", {"in_paths": ["*.de", "*.en"], "in_ext": "txt"}),
        ("a.zip", {"in_paths": ["a.tmx"], "in_ext": "tmx"}),
        ("a.tsv.gz", {"cols": (2, 0)}),
    ],
)
def test_an_entry_of_mtdata_is_fetched_and_turned_to_the_experiments_direction(tmp_path, name, layout):
    entries = pytest.importorskip("mtdata.entry")
    pack(tmp_path / "a.zip", {"README": "", "Toy.de-en.de": "Ja\n", "Toy.de-en.en": "Yes\n", "a.tmx": TMX})
    (tmp_path / "a.tsv.gz").write_bytes(gzip.compress(b"Yes\t0.9\tJa\n"))
    with serving(tmp_path) as address:
        entry = entries.Entry("Toy-words-1-deu-eng", f"{address}/{name}", **layout)
        write_entry(entry, EN_DE, tmp_path / "cache", tmp_path / "out")
        with pytest.raises(NamesakeError, match="its languages are deu, eng"):
            write_entry(entry, Languages(source="en", target="fr"), tmp_path / "cache", tmp_path / "other")
    sources = resolve("key", Corpus(mtdata=str(entry.did)), EN_DE)
    assert [pair[:2] for pair in read_sources(sources, [tmp_path / "out"], EN_DE)] == [("Yes", "Ja")]
