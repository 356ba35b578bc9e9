"""The text files that come with a fairseq checkpoint. tests/backends has the checkpoints themselves."""

import pytest

from namesake import NamesakeError
from namesake.backends.fairseq.importing import _read_codes, _read_dictionary


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_dictionary_is_read_as_fairseq_reads_it(tmp_path, start, end):
    lines = ["the 120", "▁t -0", "<unk> 0 #fairseq:overwrite", "7 7", ""]
    (tmp_path / "dict").write_bytes((start + end.join(lines) + end).encode())
    assert _read_dictionary(tmp_path / "dict") == ["the", "▁t", "<unk>", "7"]


def test_fastbpes_codes_get_the_header_that_says_how_words_end(tmp_path):
    (tmp_path / "codes").write_bytes(b"t h 90\r\nth e</w> 80\r\n")
    assert _read_codes(tmp_path / "codes") == (["#version: 0.2"], [["t", "h"], ["th", "e</w>"]])


@pytest.mark.parametrize("read", [_read_dictionary, _read_codes])
def test_another_file_is_refused_with_its_line(tmp_path, read):
    (tmp_path / "file").write_text("a 1\nthis is running text\n", encoding="utf-8")
    with pytest.raises(NamesakeError, match="line 2"):
        read(tmp_path / "file")
