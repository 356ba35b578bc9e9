import gzip
import json

import pytest
from stand_ins import pack

from namesake import NamesakeError
from namesake.config.corpus import Languages, Layout
from namesake.corpus.extract import read_pairs
from namesake.corpus.pairs import Pair, PairFiles
from namesake.formats.archives import InputFile
from namesake.pipeline.plan import Plan

DE_EN = Languages(source="de", target="en")
NUMBERED = Layout(format="tsv", columns={"de": 2, "en": 1})
QUOTED = NUMBERED.model_copy(update={"quoted": True})
NAMED = Layout(format="tsv", columns={"de": "German", "en": "English"})
NESTED = Layout(format="jsonl", columns={"de": "targets.0.text", "en": "source"}, group="ids")
ROWS = 'Hi\tHallo\n"Look," I said.\t"Schau!"\n'
PAIRS = [Pair("Hallo", "Hi"), Pair('"Schau!"', '"Look," I said.')]


def extracted(folder, layout, **files):
    output = PairFiles(*(folder / "out" / name for name in ("de", "en", "groups")))
    output.write(read_pairs(layout, list(files.values()), DE_EN))
    return list(output.read())


def read(folder, layout, text):
    (folder / "corpus").write_bytes(text.encode())
    return extracted(folder, layout, file=InputFile(folder / "corpus"))


def record(source="Hi", text="Hallo", ids=()):
    return json.dumps({"source": source, "targets": [{"text": text}, {"text": "Moin"}], "ids": ids}) + "\n"


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        (NUMBERED, ROWS),
        (NUMBERED, "\ufeff" + ROWS.replace("\n", "\r\n")),
        (NUMBERED, "\n" + ROWS.replace("\n", "\n\t\n \n")),
        (NUMBERED, ROWS.replace("\n", "\tCC BY\t\n").rstrip()),
        (NAMED, "English\tGerman\n" + ROWS),
        (NAMED, "Our sentences\n\n english \tGERMAN\n" + ROWS),
        (NAMED, 'German\tNote\tEnglish\nHallo\t\tHi\n"Schau!"\tnew\t"Look," I said.\n'),
        (NAMED, '"English"\t"German"\n"Hi"\t"Hallo"\n"""Look,"" I said."\t"""Schau!"""\n'),
        (QUOTED, '"Hi"\tHallo\r\n"""Look,"" I\r\nsaid."\t"""Schau!"""\r\n'),
    ],
)
def test_a_table_gives_the_same_pairs_however_it_is_saved(tmp_path, layout, text):
    assert read(tmp_path, layout, text) == PAIRS


def test_an_empty_cell_keeps_its_place(tmp_path):
    layout = Layout(format="tsv", columns={"de": 1, "en": 2}, group=3)
    assert read(tmp_path, layout, "\tHi\tQ1\nJa\tYes\t\n") == [Pair("", "Hi", ("Q1",)), Pair("Ja", "Yes")]


def test_json_lines_give_nested_fields_and_groups(tmp_path):
    rows = [record(ids=["Q1", "Q2"]), record("Two\r\nlines", "Zwei\nZeilen", 0), record(text=None, ids=None)]
    assert read(tmp_path, NESTED, "\ufeff" + "\r\n".join(rows)) == [
        Pair("Hallo", "Hi", ("Q1", "Q2")),
        Pair("Zwei Zeilen", "Two lines", ("0",)),
        Pair("", "Hi"),
    ]


@pytest.mark.parametrize(
    ("layout", "text", "message"),
    [
        (NUMBERED, "a\tb\n\nc\nd\te\n", "line 3: the row has no column 2"),
        (NUMBERED, "a\tb\nc\td\te\n", "line 2: 3 cells, but line 1 has 2"),
        (NUMBERED, "a\tb\rc\td\r", "line 1: a carriage return"),
        (NUMBERED, 'a\tb\n"c ""d"""\te\n', "line 2: a cell is quoted"),
        (NUMBERED, '"a"\t"b"\n', "line 1: a cell is quoted"),
        (NUMBERED, 'a\t"b\nc"\n', "line 2: .*set `quoted: true`"),
        (QUOTED, 'a\tb\n"c\td\ne\tf\n', "line 2: cannot read the row"),
        (NAMED, "Englisch\tGerman\na\tb\n", "no header with the columns German, English"),
        (NAMED, "English\tGerman\tGerman\n", "line 1: two columns"),
        (NAMED, "English\tGerman\n", "holds no de-en pairs"),
        (NESTED, record() + "\n{oops\n", "line 3: not JSON"),
        (NESTED, record() + '{"ids": 1, "targets": []}', "line 2: no field `targets.0.text`.*a list of 0"),
        (NESTED, record(source=["Hi"]), "line 1: `source` is a list of 1, not text"),
        (NESTED, record(ids=[{}]), "line 1: `ids` is neither"),
        (NESTED, record(source="\ud83d"), "line 1: .*surrogate"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(tmp_path, layout, text, message):
    with pytest.raises(NamesakeError, match=f"corpus.*{message}"):
        read(tmp_path, layout, text)
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz"])
def test_members_are_read_from_an_archive(tmp_path, name):
    path = pack(tmp_path / name, {"d/rows": ROWS, "d/de": "Ja\r\nNein\r\n", "d/en": "\ufeffYes\nNo"})
    assert extracted(tmp_path, NUMBERED, file=InputFile(path, "d/rows")) == PAIRS
    sides = {"source": InputFile(path, "d/de"), "target": InputFile(path, "d/en")}
    assert extracted(tmp_path, Layout(), **sides) == [Pair("Ja", "Yes"), Pair("Nein", "No")]
    assert {child.name for child in tmp_path.iterdir()} == {name, "out"}


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
@pytest.mark.parametrize(
    ("member", "message"),
    [("rows", "nearest names are: d/rows"), (None, "with `member`"), ("d/rows", ": d/rows, line 3")],
)
def test_mistakes_in_an_archive_name_the_member(tmp_path, name, member, message):
    path = pack(tmp_path / name, {"d/rows": ROWS + "short\n"})
    with pytest.raises(NamesakeError, match=f"{name}.*{message}"):
        extracted(tmp_path, NUMBERED, file=InputFile(path, member))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz"])
def test_a_truncated_archive_is_an_error(tmp_path, name):
    path = pack(tmp_path / name, {"rows": "".join(f"{n}\t{n * n}\n" for n in range(5000))})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(NamesakeError, match=name):
        extracted(tmp_path, NUMBERED, file=InputFile(path, "rows"))


def test_a_compressed_file_needs_no_setting(tmp_path):
    (tmp_path / "rows.tsv.gz").write_bytes(gzip.compress(ROWS.encode()))
    assert extracted(tmp_path, NUMBERED, file=InputFile(tmp_path / "rows.tsv.gz")) == PAIRS


TABLE = {"format": "tsv", "file": "https://example.org/a.tsv", "columns": {"de": 1, "en": 2}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"corpora": {"a": TABLE | {"columns": {"de": 1}}}}, "say where each language is"),
        ({"corpora": {"a": TABLE | {"columns": {"de": 0, "en": 1}}}}, r"columns\.de`: .*counted from 1"),
        ({"corpora": {"a": TABLE | {"columns": {"de": 1, "en": 1}}}}, "its own column"),
        ({"corpora": {"a": TABLE | {"group": "id"}}}, "all as numbers or all as names"),
        ({"corpora": {"a": TABLE | {"format": "gettext"}}}, "takes no `columns`"),
        ({"corpora": {"a": TABLE | {"sacrebleu": "wmt19"}}}, "give one of `file`"),
        ({"corpora": {"a": {"source": "a.de"}}}, "both `source` and `target`"),
        ({"corpora": {"a": TABLE | {"parts": [TABLE]}}}, "Make that one of the parts"),
        ({"corpora": {"a": {"parts": [{"fiel": "a"}]}}}, r"`corpora\.a\.parts\.0\.fiel`.*mean `file`"),
        ({"corpora": {"a": {"parts": [{"file": "gone.tmx"}]}}}, "there is no file .*gone.tmx"),
        ({"corpora": {"a": {"sacrebleu": "WMT19"}}}, "Did you mean `wmt19`"),
        ({"corpora": {"a": {"sacrebleu": "mtnt2019"}}}, "has no de-en, only en-fr"),
        ({"corpora": {"a": {"mtdata": "europarl"}}}, "write the id as"),
        ({"corpora": {"a": TABLE | {"only_with": ["CITY"]}}}, "Add `dictionary"),
        ({"corpora": {"a": TABLE | {"fill_to": 9}}, "held_out": {"valid_every": 3}}, "counts all pairs"),
        ({"test_sets": {"valid": TABLE}, "held_out": {"valid_every": 3}}, "both give that set"),
        ({"test_sets": {"test": TABLE | {"optional": True}}}, "Remove `optional`"),
        ({"held_out": {"corpora": ["b"]}}, "`held_out.corpora`: `b` is not known"),
    ],
)
def test_corpus_settings_are_checked_before_any_job(changes, message):
    config = {"experiment": "x", "languages": DE_EN.model_dump(), "systems": {"baseline": None}}
    with pytest.raises(NamesakeError, match=message):
        Plan(config | {"corpora": {"a": TABLE}} | changes)
