import random
from collections import Counter
from itertools import permutations
from unicodedata import normalize

import pytest
from crowded import crowded_lines
from hypothesis import assume, given
from hypothesis import strategies as st
from toy import masked, write_corpus

from namesake import Translator
from namesake.alignment.aligner import tokens, train_aligner
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.find.finder import Finder
from namesake.find.patterns import Patterns
from namesake.find.values.quantities import read_quantities, readable
from namesake.prepare.records import parse_treated
from namesake.prepare.treatments import Sources, Treater
from namesake.protect.demasking import demask, emitted_masks
from namesake.protect.interface import Output
from namesake.protect.masks import KINDS, MaskNamer, kind_of, reserved_masks
from namesake.protect.matching import match_masks
from namesake.text.files import read_lines, read_parallel, write_lines
from namesake.text.spans import MARK, Marked, Span, remap, replace

DE_EN = Languages(source="de", target="en")


@pytest.fixture(scope="module")
def translator(guarded_model):
    return Translator.load(guarded_model, localise_numbers=False)


def echoed(translator, line):
    """The line after masking, subwords, a model that copies, and demasking."""
    line = masked(translator, line)
    for sentence in line.sentences:
        source, count = translator.backend.encode(sentence), len(sentence.masks)
        attention = [[float(row == column) for column in range(count)] for row in range(count)]
        sentence.output = translator.backend.decode(source, source.ids, attention)
    return demask(line)


def test_masking_then_restoring_is_the_identity_on_crowded_lines(translator):
    for line in crowded_lines(300, seed=1):
        # English has no space before a percent sign.
        assert echoed(translator, line).replace(" %%", "%%") == line.replace(" %%", "%%")


@pytest.mark.parametrize("line", ["7%", "7 %", "百分之7"])
def test_a_percentage_is_restored_as_the_target_writes_it(translator, line):
    assert echoed(translator, line) == "7%"


def has_unit_or_scale(line):
    spans = Patterns().find(line)
    numbers = [span for span in spans if span.label == "NUMBER"]
    return any(one.unit or one.scale for one in read_quantities(readable(line, spans), numbers, "de"))


@given(
    st.lists(
        st.sampled_from([MARK, " ", "%s", "<b>", "</b>", "7", "\t", "😆"]) | st.text(max_size=3), max_size=8
    )
)
def test_masking_then_restoring_is_the_identity_on_any_text_without_units(translator, parts):
    line = normalize("NFC", "".join(parts).replace("\n", "").replace("\u00ad", ""))
    assume(not has_unit_or_scale(line))
    assert echoed(translator, line) == line


def answered(translator, source, output, order):
    """`output` has `#` for each mask, and `order` says which source mask each one is."""
    line = masked(translator, source)
    (sentence,) = line.sentences
    places = [at for at, character in enumerate(output) if character == "#"]
    sentence.output = Output(
        Marked(output.replace("#", MARK), [Span(at, at + 1, "EMAIL") for at in places]), order
    )
    return line


@pytest.mark.parametrize(
    ("source", "output", "order", "expected"),
    [
        ("Hallo <b>%s</b>!", "Hello # # #!", [0, 1, 2], "Hello <b>%s</b>!"),
        ("Ein <b>Wort</b> hier", "A# word #here", [0, 1], "A <b>word</b> here"),
        ("von 3 bis 4", "from## on", [1, 0], "from 4 3 on"),
        ("詳細はhttps://example.org/aを", "See#now", [0], "See https://example.org/a now"),
        ("%dx kopiert", "copied #x", [0], "copied %dx"),
        ("%s\u00a0%d Stück", "# # pieces", [0, 1], "%s\u00a0%d pieces"),
    ],
)
def test_spacing_around_spans_is_kept(translator, source, output, order, expected):
    assert demask(answered(translator, source, output, order)) == expected


def test_a_mask_that_the_source_lacks_is_dropped_and_counted(translator):
    line = answered(translator, "Seite 3 fehlt.", "Page # # is missing #.", [0, None, None])
    assert demask(line) == "Page 3 is missing."
    assert list(emitted_masks(line)) == [("NUMBER", 0), ("EMAIL", None), ("EMAIL", None)]


@pytest.mark.parametrize("sources", range(5))
@pytest.mark.parametrize("targets", range(5))
def test_matching_equals_brute_force(sources, targets):
    chance = random.Random(f"{sources} {targets}")
    for _ in range(20):
        weights = [[chance.random() for _ in range(sources)] for _ in range(targets)]
        options = permutations([*range(sources), *[None] * (targets - sources)], targets)
        best = max(options, key=lambda o: sum(w[c] for w, c in zip(weights, o, strict=True) if c is not None))
        expected = [
            row.index(max(row)) if column is None and sources else column
            for row, column in zip(weights, best, strict=True)
        ]
        assert match_masks(["NUMBER"] * sources, ["NUMBER"] * targets, weights) == expected


def test_masks_compete_only_with_their_own_name():
    assert match_masks(["URL", "NUMBER:1", "NUMBER:2"], ["NUMBER:2", "URL"], [[1, 1, 0], [0, 1, 1]]) == [2, 0]


def test_an_index_past_the_reserved_ones_takes_a_generic_mask():
    namer = MaskNamer(dict.fromkeys(reserved_masks(2), 1), indexed=True)
    assert namer.names(["URL"] * 5) == ["URL:1", "URL:2", "TERM:1", "TERM:2", "TERM:1"]


def test_a_mask_that_training_never_saw_gives_way_to_one_that_it_did():
    assert MaskNamer({"NUMBER": 9, "URL": 2}, indexed=False).names(["TERM", "URL"]) == ["NUMBER", "URL"]


def test_spans_follow_the_text_through_a_replacement():
    old = [Span(2, 5, "N")]
    text, new = replace("a 123 Oslo", old, ["#"])
    spans = remap([Span(0, 1, "A"), Span(3, 4, "B"), Span(6, 10, "C")], old, new)
    assert [span.text(text) for span in spans] == ["a", "#", "Oslo"]


def treated(folder, source, target, **settings):
    write_lines(folder / "s", [source])
    write_lines(folder / "t", [target])
    treatment = Treatment(masked=True, **settings)
    Treater(Sources([folder / "s", folder / "t"]), treatment, Finder(Patterns()), DE_EN).write(folder / "out")
    (record,) = map(parse_treated, read_lines(folder / "out"))
    sides = [record[side] for side in ("source", "target")]
    return [replace(*side, [f"[{mark.label}]" for mark in side.marks])[0] for side in sides], record


def test_training_masks_only_what_is_on_both_sides(tmp_path):
    sides, _ = treated(tmp_path, "2 von 12.500 in 3 und 3", "two of 12,500 in 3 and 4")
    assert sides == ["2 von [NUMBER] in [NUMBER] und 3", "two of [NUMBER] in [NUMBER] and 4"]


def test_target_masks_take_their_source_index(tmp_path):
    sides, _ = treated(tmp_path, "{a} von {b}", "{b}'s {a}", indices=4)
    assert sides == ["[PLACEHOLDER:1] von [PLACEHOLDER:2]", "[PLACEHOLDER:2]'s [PLACEHOLDER:1]"]


def test_a_factor_can_sit_on_a_mask(tmp_path):
    _, record = treated(tmp_path, "Seite 1234 %s", "Page 1234 %s", factor_labels=["NUMBER"])
    assert record["factors"] == [(6, 7, "NUMBER")]


def test_injected_pairs_have_the_same_masks_on_both_sides(tmp_path):
    texts = write_corpus(tmp_path)
    train_aligner(((tokens(s), tokens(t)) for s, t in read_parallel(*texts)), tmp_path / "aligner")
    treatment, sources = (
        Treatment(masked=True, indices=8, inject=0.5),
        Sources(texts, aligner=tmp_path / "aligner"),
    )
    records, kinds = list(Treater(sources, treatment, Finder(Patterns()), DE_EN).records()), set()
    assert len(records) == 900
    for record in records:
        source, target = record["source"], record["target"]
        assert Counter(mark.label for mark in source.marks) == Counter(mark.label for mark in target.marks)
        assert source.text.count(MARK) == len(source.marks) == target.text.count(MARK)
        kinds |= {kind_of(mark.label) for mark in source.marks}
    assert kinds == set(KINDS) - {"PERSON", "LOCATION", "ORGANIZATION", "CITY", "COUNTRY"}
