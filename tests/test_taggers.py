import subprocess
import sys
from itertools import islice, repeat

import pytest

from namesake.annotate.taggers import load_tagger
from namesake.annotate.taggers.labels import spans_from_tags
from namesake.config.tagger import Tagger as Settings
from namesake.errors import NamesakeError
from namesake.text.files import read_lines, read_spans, write_lines, write_records
from namesake.text.spans import Span


@pytest.fixture(scope="module")
def tagger():
    return load_tagger(Settings())


def names(tagger, line):
    return [(span.text(line), span.label) for span in next(tagger.tag([line]))]


def test_names_are_whole_words_of_the_raw_line(tagger):
    assert names(tagger, "😀  Angela Merkel met the board of Siemens in Düsseldorf.") == [
        ("Angela Merkel", "PERSON"),
        ("Siemens", "ORGANIZATION"),
        ("Düsseldorf", "LOCATION"),
    ]


def test_empty_and_repeated_lines_keep_their_places(tagger, tmp_path):
    write_lines(tmp_path / "text", ["", "I live in Paris.", " \u200b", "Save the file.", "I live in Paris."])
    write_records(tmp_path / "spans", tagger.tag(read_lines(tmp_path / "text")))
    paris = [Span(10, 15, "LOCATION")]
    assert list(read_spans(tmp_path / "spans")) == [[], paris, [], [], paris]


def test_a_name_after_an_overlong_start(tagger):
    line = "incomprehensibilities " * 200 + "said Angela Merkel."
    assert len(tagger.tokenizer.tokenize(line)) > tagger.window_size
    assert names(tagger, line)[-1] == ("Angela Merkel", "PERSON")


def test_no_name_is_lost_or_cut_between_windows(tagger, monkeypatch):
    monkeypatch.setattr(tagger, "window_size", 32)
    assert names(tagger, "Then Angela Merkel spoke. " * 20) == [("Angela Merkel", "PERSON")] * 20


def test_an_endless_input_streams(tagger):
    assert list(islice(tagger.tag(repeat("I live in Paris.")), 2)) == [[Span(10, 15, "LOCATION")]] * 2


def test_progress_counts_on_from_chunk_to_chunk(tagger, monkeypatch, capsys):
    monkeypatch.setattr("namesake.progress.SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr("namesake.annotate.taggers.transformers.LINES_PER_CHUNK", 2)
    list(tagger.tag(["One.", "Two.", "Three."]))
    assert [report.split()[2] for report in capsys.readouterr().err.splitlines()] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-PER I-PER B-PER O", [(0, 2, "PERSON"), (2, 3, "PERSON")]),
        ("I-LOC O I-LOC I-GPE", [(0, 1, "LOCATION"), (2, 3, "LOCATION"), (3, 4, "GPE")]),
        ("B-ORG E-ORG I-ORG S-ORG", [(0, 2, "ORGANIZATION"), (2, 3, "ORGANIZATION"), (3, 4, "ORGANIZATION")]),
        ("O MISC MISC O", [(1, 3, "MISC")]),
    ],
)
def test_tag_schemes(tags, expected):
    assert spans_from_tags([Span(i, i + 1, "") for i in range(4)], tags.split()) == expected


def test_an_unknown_type_and_a_folder_without_a_model(tmp_path):
    with pytest.raises(NamesakeError, match="Use one of: transformers"):
        load_tagger(Settings(type="transformer"))
    with pytest.raises(NamesakeError, match="Cannot load the tagger"):
        load_tagger(Settings(model=str(tmp_path)))


def test_a_model_with_no_tag_head_is_refused(tagger, tmp_path):
    from transformers import BertConfig, BertModel

    config = BertConfig(hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4)
    BertModel(config).save_pretrained(tmp_path)
    tagger.tokenizer.save_pretrained(tmp_path)
    with pytest.raises(NamesakeError, match="no weights for classifier"):
        load_tagger(Settings(model=str(tmp_path)))


def test_the_registry_does_not_import_torch():
    check = "import sys, namesake.annotate.taggers; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
