import re
from collections import Counter

import pytest
from crowded import crowded_lines
from toy import learn_toy_subwords, source_ids, untrained_model

from namesake import FallbackWarning, Translator
from namesake.check.checker import Checker
from namesake.network.subwords.vocabulary import Vocabulary

SPAN_PIECES = (b"%", b"s", b"@", b".", b"org", b"www", b"<", b">", b"1", b"&", b"amp", b";", "😆".encode())


def assert_guarantee(translator, lines):
    checker = Checker("de", "en")
    for line, translation in zip(lines, translator.stream(lines), strict=True):
        assert not translation.fell_back, line
        assert checker.check(line, translation.text).intact, (line, translation.text)
        assert sorted(index for _, index in translation.emitted) == list(range(len(translation.masks)))
        # The same again, without trusting the checker.
        ordered = r"%s|%d|%5\.2f|\{\}"
        assert re.findall(ordered, translation.text) == re.findall(ordered, line)
        assert Counter(re.findall(r"</?[abip]\b", translation.text)) == Counter(
            re.findall(r"</?[abip]\b", line)
        )
        assert all(
            span.text(line) in translation.text
            for span in translation.masks
            if not re.search(r"\d[., ]\d|Milliarden| %%", span.text(line))
        )


def test_an_untrained_model_keeps_2000_crowded_lines_intact(guarded_model):
    assert_guarantee(Translator.load(guarded_model), crowded_lines(2000, seed=3))


def test_a_pointer_and_hints_that_spell_spans_break_no_line(tmp_path, subwords):
    lines = list(crowded_lines(300, seed=4))
    words = sorted({word for line in lines for word in line.split() if word.isalpha()})
    hints = {word: ("%s", "<b>7", "www.a.org")[place % 3] for place, word in enumerate(words)}
    translator = Translator.load(untrained_model(tmp_path, subwords, indices=3, hints=hints))
    edge = Vocabulary.load(subwords).hint_start
    assert sum(edge in source_ids(translator, line) for line in lines[:20]) > 10
    assert_guarantee(translator, lines)


@pytest.mark.parametrize("splitter", ["sentencepiece", "moses-bpe"])
def test_a_model_that_loves_to_spell_spans_invents_none(tmp_path, splitter):
    subwords = learn_toy_subwords(tmp_path, splitter)
    model = untrained_model(tmp_path, subwords, indices=3, favour=SPAN_PIECES)
    lines = crowded_lines(93, seed=4)
    free = Translator.load(model, guarantee=False).translate(lines)
    assert sum(Checker("de", "en").check(*pair).intact for pair in zip(lines, free, strict=True)) < 10
    assert_guarantee(Translator.load(model), lines)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Der Stuhl kostet 394,93 €.", ["394.93 €"]),
        ("Zahle £4 oder %d€, in ¥ nicht.", ["£4", "%d€", "¥"]),
        ("Das Werk stieß 3.400.221 kg aus.", ["3,400,221"]),
        ("Version 1.2.3 läuft auf 192.168.100.200 um 14:30.", ["1.2.3", "192.168.100.200", "14:30"]),
        ("Siehe (www.example.org/a_(b)).", ["www.example.org/a_(b)"]),
        ("Danke 👩🏽‍🔬 ❤️ 🫠", ["👩🏽‍🔬", "❤️", "🫠"]),
        ("Das Wort __NUMBER_1__ steht \ufffc hier.", ["__NUMBER_1__"]),
        ("詳細はhttps://example.org/jaをご覧ください。", ["https://example.org/ja"]),
    ],
)
def test_spans_come_out_once(guarded_model, line, kept):
    (translation,) = Translator.load(guarded_model).translate([line])
    assert [translation.count(text) for text in kept] == [1] * len(kept)


def test_terms_and_own_patterns_need_no_training(guarded_model, tmp_path):
    (tmp_path / "terms.tsv").write_text("Lena Vogel\tLena Vogel\nFenster 11\tWindow 11\n", encoding="utf-8")
    translator = Translator.load(
        guarded_model, glossary=tmp_path / "terms.tsv", patterns={"PATH": r"C:\\\S+"}
    )
    (found,) = translator.stream([r"Lena Vogel sah einen Vogel in Fenster 11 und C:\neu\1.txt"])
    assert not found.fell_back
    assert [span.label for span in found.masks] == ["TERM", "TERM", "PATH"]
    assert [found.text.count(text) for text in ("Lena Vogel", "Window 11", r"C:\neu\1.txt")] == [1, 1, 1]


def test_an_inflected_term_is_masked_and_put_in_as_written(guarded_model, tmp_path):
    (tmp_path / "terms.tsv").write_text("Arbeitsbereich\tworkspace\n", encoding="utf-8")
    translator = Translator.load(guarded_model, glossary=tmp_path / "terms.tsv")
    assert translator.translate(["Arbeitsbereiche", "arbeitsbereichen"]) == ["Workspace", "workspace"]


def test_a_line_that_no_search_can_keep_comes_back_as_it_is_with_a_warning(guarded_model):
    # Whatever the model writes for the second line is a match that its source lacks.
    translator = Translator.load(guarded_model, patterns={"CODE": r"^(?!Schlüssel).+"})
    with pytest.warns(FallbackWarning, match="Line 2"):
        assert translator.translate(["Datei", "Schlüsselwort Zebra fehlt"])[1] == "Schlüsselwort Zebra fehlt"


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("-5", "-5"),
        ("−250,00 €", "−250.00 €"),
        ("€ 5", "€ 5"),
        ("-$1.000", "-$1,000"),
        ("030/123-456", "030/123-456"),
        ("1,5–2,5", "1.5–2.5"),
        ("1e-5", "1e-5"),
        ("5 %%", "5%%"),
        ("😆 ❤️ 🫠", "😆 ❤️ 🫠"),
        ("%d.%m.%Y", "%d.%m.%Y"),
        ("2.%d.%d", "2.%d.%d"),
        ("export_%(day)s.csv", "export_%(day)s.csv"),
        ("Gr&ouml;&szlig;e", "Gr&ouml;&szlig;e"),
    ],
)
def test_what_belongs_together_stays_together(guarded_model, source, target):
    (translation,) = Translator.load(guarded_model).stream([f"Der Wert {source} fehlt"])
    assert len(translation.masks) == 1 and not translation.fell_back
    assert target in translation.text


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ("<h1>Passwort ändern</h1>", "<h1>…</h1>"),
        (
            "<ul><li>Datei löschen</li> <li><g1>Seite</g1></li></ul>",
            "<ul><li>…</li> <li><g1>…</g1></li></ul>",
        ),
        ("eins<br/>zwei", "…<br/>…"),
        ("12. Datei öffnen", "12. …"),
        ("  - Datei öffnen", "  - …"),
        ("%s → %s ---", "%s → %s ---"),
    ],
)
def test_text_stays_inside_its_frame(guarded_model, line, frame):
    (translation,) = Translator.load(guarded_model).translate([line])
    assert re.fullmatch(re.escape(frame).replace("…", "[^<>]+"), translation)


def test_a_link_is_not_left_empty(guarded_model):
    lines = [f"{words} <a>Hilfe</a> fehlt" for words in ("Die", "Eine Seite", "Datei in", "Wurde")]
    assert all(re.search("<a>.+</a>", line) for line in Translator.load(guarded_model).translate(lines))


def test_decomposed_accents_and_soft_hyphens_do_not_change_the_translation(guarded_model):
    lines = ["Größe %s ändern", "Gro\u0308\u00adße %s a\u0308ndern"]
    plain, decomposed = (source_ids(Translator.load(guarded_model), line) for line in lines)
    assert plain == decomposed


def test_a_word_that_would_change_a_numbers_value_gives_way(tmp_path):
    subwords = learn_toy_subwords(tmp_path, "moses-bpe", more=" million")
    translator = Translator.load(untrained_model(tmp_path, subwords, favour=["NUMBER", b"million"]))
    assert_guarantee(translator, ["Es gibt 3 Seiten"])
    assert "3 million" not in translator.translate(["Es gibt 3 Seiten"])[0]
    assert_guarantee(translator, [f"{before} 3 Milliarden Seiten" for before in ("", "Es gibt", "Datei hat")])


def test_a_result_carries_its_problems(guarded_model):
    translator = Translator.load(guarded_model, patterns={"CODE": r"^(?!Schlüssel).+"})
    (result,) = translator.stream(["Schlüsselwort Zebra fehlt"])
    assert result.fell_back and [(one.kind, one.label) for one in result.problems] == [("invented", "CODE")]
    lines = list(crowded_lines(20, seed=4))
    results = list(Translator.load(guarded_model, guarantee=False).stream(lines))
    checker = Checker("de", "en")
    assert [one.problems for one in results] == [
        checker.check(line, one.text).problems for line, one in zip(lines, results, strict=True)
    ]
    assert any(one.problems for one in results)


def test_options_change_without_reading_the_weights_again(tmp_path, subwords):
    model = untrained_model(tmp_path, subwords)
    translator = Translator.load(model, patterns={"SKU": "AB-x"})
    (model / "weights.safetensors").unlink()
    (tmp_path / "terms.tsv").write_text("Datei\tDokument\n", encoding="utf-8")
    other = translator.with_options(glossary=tmp_path / "terms.tsv", beam=1)
    (with_term,), (without,) = (one.translate(["Die Datei AB-x fehlt"]) for one in (other, translator))
    assert "Dokument" in with_term and "AB-x" in with_term and "Dokument" not in without
    assert (other.decoding.beam, translator.decoding.beam) == (1, 2)
