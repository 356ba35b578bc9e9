"""The real spaCy and DeepPavlov workers. `make test-backends` names this file; plain pytest skips it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from transformers import AutoTokenizer, BertConfig, BertModel

from namesake.annotate.taggers import load_tagger, tagger_named
from namesake.annotate.taggers.fingerprint import fingerprint
from namesake.config.tagger import Tagger
from namesake.errors import NamesakeError
from namesake.runtime.environments import environment_python
from namesake.runtime.workflow_files import environment_file

STAND_IN = "dslim/bert-base-NER"
SENTENCE = "Yesterday Angela Merkel spoke to us. "
MERKEL = ("Angela Merkel", "PERSON")


@pytest.fixture(
    scope="module",
    params=[Tagger(type="spacy"), Tagger(type="deeppavlov", weights=STAND_IN)],
    ids=lambda settings: settings.type,
)
def english(request):
    return load_tagger(request.param, threads=1)


def names(tagger, *lines):
    found = zip(lines, tagger.tag(lines), strict=True)
    return [
        [(span.text(line), span.label) for span in spans if span.label != "DATE"] for line, spans in found
    ]


def run_in(environment, code, *arguments):
    python = environment_python(environment_file(environment))
    subprocess.run([python, "-I", "-B", "-c", code, *map(str, arguments)], check=True)


def test_lines_keep_their_places(english):
    assert names(english, "", SENTENCE, " \t", "We save the file.", SENTENCE) == [
        [],
        [MERKEL],
        [],
        [],
        [MERKEL],
    ]


def test_odd_characters_shift_no_offset(english):
    [found, _] = names(english, "😀\x00\r\u2028\ud800 we e\u0301at. " + SENTENCE, "\u200b\ufffd [SEP] .")
    assert found[-1] == MERKEL


def test_an_overlong_line_is_read_to_its_end(english):
    times = 2 * english.longest_text // len(SENTENCE)
    [found, unspaced] = names(english, SENTENCE * times, "!?" * 400 + " " + SENTENCE)
    assert found == [MERKEL] * times
    assert unspaced[-1] == MERKEL


def test_one_worker_serves_every_call_and_a_dead_one_is_replaced(english):
    worker = english.worker.running
    assert names(english, SENTENCE) == names(english, SENTENCE) == [[MERKEL]]
    assert english.worker.running is worker
    worker.kill()
    with pytest.raises(NamesakeError, match="ended with status -9"):
        names(english, SENTENCE)
    assert names(english, SENTENCE) == [[MERKEL]]


def test_chinese_with_spacy():
    [found] = names(tagger_named("spacy:zh_core_web_sm"), "他昨天从北京飞到了上海。")
    assert found == [("北京", "GPE"), ("上海", "GPE")]


def test_german_with_spacy_on_the_command_line():
    command = [Path(sys.executable).with_name("namesake"), "annotate", "--tagger", "spacy:de_core_news_sm"]
    done = subprocess.run(command, input=b"Angela Merkel wohnt in Berlin.\n", capture_output=True, check=True)
    spans = json.loads(done.stdout)["spans"]
    assert [(span["text"], span["label"]) for span in spans] == [MERKEL, ("Berlin", "LOCATION")]


def test_a_spacy_folder_needs_a_component_that_finds_entities(tmp_path):
    save = """
import spacy, sys
pipeline = spacy.blank("en")
pipeline.to_disk(sys.argv[1] + "/blank")
pipeline.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Acme"}])
pipeline.to_disk(sys.argv[1] + "/ruler")
"""
    run_in("spacy", save, tmp_path)
    assert names(tagger_named(f"spacy:{tmp_path}/ruler"), "Ask Acme.") == [[("Acme", "ORGANIZATION")]]
    with pytest.raises(NamesakeError, match="no component that finds entities"):
        tagger_named(f"spacy:{tmp_path}/blank")


def test_deeppavlov_runs_a_checkpoint_only_when_it_is_whole(tmp_path, monkeypatch):
    """The default config, with a tiny checkpoint that DeepPavlov saves itself and that calls all a place."""
    save_tiny_bert(tmp_path / "bert")
    monkeypatch.setenv("DP_TRANSFORMER", str(tmp_path / "bert"))
    monkeypatch.setenv("DP_MODEL_PATH", str(tmp_path / "model"))
    monkeypatch.setenv("DP_SKIP_NLTK_DOWNLOAD", "TRUE")
    settings = Tagger(type="deeppavlov")
    with pytest.raises(NamesakeError, match=r"weights are missing.*model\.pth\.tar.*deeppavlov download"):
        load_tagger(settings)

    before = fingerprint(settings)
    (tmp_path / "model").mkdir()
    (tmp_path / "model/tag.dict").write_text("O\t1\nS-GPE\t1\n")
    save = """
import deeppavlov, sys
network = deeppavlov.build_model(sys.argv[1]).pipe[1][-1]
network.model.classifier.bias.data[1] = 100
network.save()
"""
    run_in("deeppavlov", save, settings.model)
    assert fingerprint(settings) != before
    assert names(load_tagger(settings), "U.S. 北京") == [[("U.S.", "GPE"), ("北", "GPE"), ("京", "GPE")]]

    (tmp_path / "model/model_crf.pth.tar").unlink()
    with pytest.raises(NamesakeError, match=r"weights are missing.*model_crf\.pth\.tar"):
        load_tagger(settings)


def test_deeppavlov_refuses_an_untrained_stand_in_and_an_unknown_config(tmp_path):
    save_tiny_bert(tmp_path)
    with pytest.raises(NamesakeError, match="no weights for classifier"):
        load_tagger(Tagger(type="deeppavlov", weights=str(tmp_path)))
    with pytest.raises(NamesakeError, match="no such config"):
        tagger_named("deeppavlov:ner_nothing")


def save_tiny_bert(folder):
    tokenizer = AutoTokenizer.from_pretrained(STAND_IN)
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    BertModel(BertConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
