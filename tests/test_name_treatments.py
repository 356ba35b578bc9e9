import pytest

from namesake.alignment.aligner import tokens, train_aligner
from namesake.find.entity_table import read_entity_table
from namesake.prepare.entity_table import build_entity_table, link_names
from namesake.prepare.pairs import Link, LinkedPair
from namesake.prepare.treatments import treat_names, treat_pair
from namesake.protect.masks import MaskNamer, reserved_masks
from namesake.protect.names import NAME_TREATMENTS, name_kinds
from namesake.text.files import write_lines, write_records
from namesake.text.spans import Span, replace

LABELS = ["PERSON", "LOCATION"]
PAIR = LinkedPair(
    "Wien und Ida, 7 Uhus",
    "Ida and Vienna, 7 owls",
    links=[Link(Span(14, 15, "NUMBER"), Span(16, 17, "NUMBER"), "NUMBER")],
)
NAMES = [
    (Span(0, 4, "LOCATION"), Span(8, 14, "LOCATION")),
    (Span(9, 12, "SHIP"), Span(0, 3, "SHIP")),
    (Span(16, 20, "PERSON"), None),
]


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        ("placeholder", "[LOCATION] und [MISC], [NUMBER] Uhus", "[MISC] and [LOCATION], [NUMBER] owls"),
        ("code-switch", "Vienna und Ida, [NUMBER] Uhus", "Ida and Vienna, [NUMBER] owls"),
        (
            "brackets",
            "[OPEN_LOCATION]Wien[CLOSE_LOCATION] und [OPEN_MISC]Ida[CLOSE_MISC], [NUMBER] Uhus",
            "[OPEN_MISC]Ida[CLOSE_MISC] and [OPEN_LOCATION]Vienna[CLOSE_LOCATION], [NUMBER] owls",
        ),
    ],
)
def test_what_a_model_sees_in_training(name, source, target):
    pair = treat_names(NAME_TREATMENTS[name]({"Wien": "Vienna"}, LABELS), PAIR, NAMES)
    record = treat_pair(
        pair, MaskNamer(dict.fromkeys(reserved_masks(0, name_kinds(LABELS)), 1), indexed=False)
    )
    sides = record["source"], record["target"]
    assert [replace(*side, [f"[{mark.label}]" for mark in side.marks])[0] for side in sides] == [
        source,
        target,
    ]


def test_the_entity_table_holds_each_names_most_frequent_translation(tmp_path):
    pairs = [
        ("Wien ist alt", "Vienna is old"),
        ("Wien ist groß", "Vienna is big"),
        ("Wien ist neu", "Wien is new"),
    ]
    pairs += [("Rom ist alt", "Rome is old"), ("Rom ist groß", "Rome is big")]
    texts = [tmp_path / "de", tmp_path / "en"]
    for path, lines in zip(texts, zip(*pairs, strict=True), strict=True):
        write_lines(path, lines)
    write_records(tmp_path / "names", ([[0, source.index(" "), "LOCATION"]] for source, _ in pairs))
    train_aligner([(tokens(source), tokens(target)) for source, target in pairs], tmp_path / "aligner")
    link_names(texts, [tmp_path / "names"], tmp_path / "aligner", tmp_path / "links")
    build_entity_table(texts, tmp_path / "links", tmp_path / "table")
    assert read_entity_table(tmp_path / "table") == {"Rom": "Rome", "Wien": "Vienna"}


def test_a_projected_name_needs_its_translation_in_half_of_the_pairs_that_hold_it(tmp_path):
    pairs = [("Wien auf", "Vienna Environment"), ("auf Wien", "to VIENNA"), ("auf Wiener Art", "in style")]
    pairs += [("Wien", "the capital"), ("auf", "up")]
    texts = [tmp_path / "de", tmp_path / "en"]
    for path, lines in zip(texts, zip(*pairs, strict=True), strict=True):
        write_lines(path, lines)
    first = [(Span(0, 4, "MISC"), Span(0, 6, "MISC")), (Span(5, 8, "MISC"), Span(7, 18, "MISC"))]
    write_records(tmp_path / "links", [first, [], [], [], []])
    tables = []
    for projected in (False, True):
        build_entity_table(texts, tmp_path / "links", tmp_path / "table", projected)
        tables.append(read_entity_table(tmp_path / "table"))
    assert tables == [{"Wien": "Vienna", "auf": "Environment"}, {"Wien": "Vienna"}]


def test_a_word_in_lower_case_is_no_name_for_a_translation_in_capitals(tmp_path):
    pairs = [("ne", "NOT"), *[("je ne sais", "I do not know")] * 2, *[("européen", "a European")] * 1200]
    texts = [tmp_path / "fr", tmp_path / "en"]
    for path, lines in zip(texts, zip(*pairs, strict=True), strict=True):
        write_lines(path, lines)
    links = [[([0, 2, "MISC"], [0, 3, "MISC"])], [], [], [([0, 8, "MISC"], [2, 10, "MISC"])], *[[]] * 1199]
    write_records(tmp_path / "links", links)
    build_entity_table(texts, tmp_path / "links", tmp_path / "table", projected=True)
    assert read_entity_table(tmp_path / "table") == {"européen": "European"}
