"""Line files and tables as Windows and Excel save them give the clean file's result."""

import gzip
import os
from itertools import islice

import pytest
from spreadsheets import workbook
from test_readers import read

from namesake.errors import NamesakeError
from namesake.text.encodings import decoded
from namesake.text.files import BLOCK_BYTES, arriving_lines, read_lines, read_parallel

WESTERN = ["Größe", "Ü", "„Maß“ – 20 °C", "à", "été", "« Ça va ? »", "œuvre", "Tamaño", "¡Sí!", "5 €", "età"]
PAIRS = [("Größe, in m²", "size, in m²"), ('Der "Knopf"', "The button")]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="lines.txt"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["", "\r\n"])
def test_short_western_text(saved, encoding, end, capsys):
    for line in WESTERN:
        path = saved(f"a\r\n\r\n{line}{end}".encode(encoding))
        assert list(read_lines(path)) == ["a", "", line]
        assert ("code page cp1252" in capsys.readouterr().err) == (encoding == "cp1252")
        with path.open("rb") as stream:
            assert [one for block in arriving_lines(stream, "in", 99) for one in block.lines] == [
                "a",
                "",
                line,
            ]


@pytest.mark.parametrize(
    ("language", "encoding", "line"),
    [
        ("pl", "cp1250", "Źródło"),
        ("sr-Latn", "cp1250", "Veličina"),
        ("sr", "cp1251", "Величина"),
        ("tr", "cp1254", "Dağıt"),
        ("ja", "cp932", "設定を表示"),
        ("zh", "gbk", "打开文件"),
        ("zh-TW", "cp950", "開啟檔案"),
    ],
)
def test_the_language_tells_the_code_page(saved, language, encoding, line):
    for own in (encoding, "utf-8", "utf-16"):
        assert list(read_lines(saved(f"{line}\n".encode(own)), ["en", language])) == [line]


@pytest.mark.parametrize(
    "line", ["😆", "\ue000\x01\x02\x03", "GIF89a ö", "# coding: cp1252 ö", "Ã¶", "ö\x85\u2028\ra"]
)
def test_odd_utf8_stays_utf8(saved, line):
    assert list(read_lines(saved(f"{line}\n".encode()))) == [line]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_the_first_umlaut_may_come_late_and_at_the_end_of_a_block(saved, encoding):
    lines = ["a" * (BLOCK_BYTES - 1), "b" * (BLOCK_BYTES - 1) + "ö", *["Größe"] * 30_000]
    assert list(read_lines(saved(gzip.compress("\n".join(lines).encode(encoding)), "a.gz"))) == lines


def test_damaged_utf8_is_named_and_not_read_as_a_code_page(saved):
    with pytest.raises(NamesakeError, match="line 30001: not UTF-8"):
        list(read_lines(saved("Größe\n".encode() * 30_000 + b"Gr\xf6\xdfe\n")))
    with pytest.raises(NamesakeError, match="line 2: not UTF-8"):
        list(read_lines(saved("Größe\nö".encode()[:-1])))


def test_text_comes_before_the_input_ends():
    assert list(islice(decoded(iter("ö\n".encode, None), "endless"), 2)) == ["ö\n"] * 2
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as pipe, os.fdopen(writer, "wb", buffering=0) as other_end:
        other_end.write("schön\r\nnoch nicht".encode("cp1252"))
        assert next(arriving_lines(pipe, "stdin", 99)) == (1, ["schön"], ["\r\n"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'de;en\r\nGröße, in m²;size, in m²\r\n"Der ""Knopf""";The button\r\n'.encode("cp1252")),
        (
            "a.txt",
            'de\ten\r\n"Größe, in m²"\t"size, in m²"\r\n"Der ""Knopf"""\tThe button\r\n'.encode("utf-16"),
        ),
        ("a.xlsx", workbook(Pairs=[["Title"], ["de", "en", "note"], [*PAIRS[0], "a;b"], [], PAIRS[1]])),
    ],
    ids=["Windows-1252", "Unicode text", "xlsx"],
)
def test_excels_tables_as_a_corpus(tmp_path, name, content):
    assert read(tmp_path, {name: content}) == PAIRS


@pytest.mark.parametrize(("first", "second"), [("", "\n"), ("\r\n \r\n", ""), ("\n", "\n\n\n")])
def test_blank_lines_at_the_end_of_a_parallel_file_do_not_count(saved, first, second):
    files = saved(f"a\n\nb\n{first}".encode(), "de"), saved(f"c\n\nd\n{second}".encode(), "en")
    assert list(read_parallel(*files)) == [("a", "c"), ("", ""), ("b", "d")]


def test_text_after_blank_lines_still_counts(saved):
    with pytest.raises(NamesakeError, match=r"de has 1 lines, .*en has 3 lines"):
        list(read_parallel(saved(b"a\n", "de"), saved(b"c\n\nd\n", "en")))
    assert list(read_parallel(saved(b"a\nb\n\n", "de"), saved(b"c\n\n\n", "en"))) == [
        ("a", "c"),
        ("b", ""),
        ("", ""),
    ]
