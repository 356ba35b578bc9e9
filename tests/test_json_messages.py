import json
import random

import pytest
from keyed_files import filled, save, text_of, units

from namesake.errors import NamesakeError
from namesake.formats.locale_paths import language_in_path
from namesake.formats.registry import FORMATS, localisation_format

SOURCE = """{
  // The menu
  "menu": {
    "open": "Open", // a verb
    "close": "Close \\"{{name}}\\""
  },
  "size": 3,
  "days": ["Mon", 2, "Tue"],
  "quit": "Quit",
}
"""
FILES = '{\n  "file_one": "One file",\n  "file_other": "{{count}} files"\n}'


def test_a_new_file_differs_from_the_source_only_in_its_texts(tmp_path):
    expected = SOURCE.replace('"Close', '"«Close').replace('}}\\"', '}}\\"»')
    for word in ("Open", "Mon", "Tue", "Quit"):
        expected = expected.replace(word, f"«{word}»")
    assert text_of(tmp_path, ".jsonc", SOURCE) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_existing_file_gains_only_what_it_lacks(tmp_path, newline):
    target = '\ufeff{\n\t"quit": "",\n\t"old": "\\u00c4",\n\t"menu": {\n\t\t"open": "Auf" // kurz\n\t}\n}'
    expected = (
        (
            '\ufeff{\n\t"quit": "«Quit»",\n\t"old": "\\u00c4",\n\t"menu": {\n\t\t"open": "Auf", // kurz\n'
            '\t\t"close": "«Close \\"{{name}}\\"»"\n\t},\n\t"days": ["«Mon»", 2, "«Tue»"]\n}'
        )
        .replace("«", "\\u00ab")
        .replace("»", "\\u00bb")
    )
    assert text_of(tmp_path, ".json", SOURCE, target.replace("\n", newline)) == expected.replace(
        "\n", newline
    )


def test_units_have_the_targets_lines_and_missing_ones_are_untranslated(tmp_path):
    found = units(tmp_path, ".json", SOURCE, '{"menu": {\n\n"open": "Auf"}}')
    assert found[0][:6] == ("Open", "Auf", "translated", 'key "menu.open"', 3, ("i18next",))
    assert {(unit.state, unit.line) for unit in found[1:]} == {("untranslated", None)}
    assert len(found) == 5


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", {"one": "«One file»", "other": "«{{count}} files»"}),
        ("ja", {"other": "«{{count}} files»"}),
        ("fr", dict.fromkeys(["one", "many", "other"], "«{{count}} files»")),
        ("ru", dict.fromkeys(["one", "few", "many", "other"], "«{{count}} files»")),
    ],
)
def test_plurals_have_the_targets_categories(tmp_path, language, expected):
    found = json.loads(text_of(tmp_path, ".json", FILES, language=language))
    assert list(found.items()) == [(f"file_{name}", text) for name, text in expected.items()]


def test_a_translated_plural_gains_only_the_forms_for_whole_numbers(tmp_path):
    target = '{"file_one": "a", "file_other": "b"}'
    assert text_of(tmp_path, ".json", FILES, target, "fr") == target
    assert len(json.loads(text_of(tmp_path, ".json", FILES, target, "ru"))) == 4


def test_keys_that_only_look_like_plural_forms_stay(tmp_path):
    source = {
        "step_one": "A",
        "step_two": "B",
        "kind_other": "Other",
        "x": {"one": "One", "other": "O", "b": "B"},
    }
    found = json.loads(text_of(tmp_path, ".json", json.dumps(source), language="ja"))
    assert (list(found), list(found["x"])) == (list(source), list(source["x"]))


def test_what_failed_is_left_out_and_a_list_is_never_left_with_a_hole(tmp_path):
    result = filled(tmp_path, ".json", '{"a": "Yes", "b": ["No", "FAIL"], "c": {"d": "FAIL"}}')
    assert json.loads(result.content) == {"a": "«Yes»"}
    assert len(result.failed) == 2


def test_a_group_is_never_put_in_the_place_of_a_text(tmp_path):
    result = filled(tmp_path, ".json", '{"a": {"b": "Yes"}, "c": "No"}', target := b'{"a": "Ja", "c": {}}')
    assert (result.content, len(result.failed)) == (target, 2)


def test_arb_keeps_its_metadata_and_names_its_locale(tmp_path):
    source = {"@@locale": "en", "hi": "Hi {name}", "@hi": {"description": "A greeting"}}
    found = json.loads(text_of(tmp_path, ".arb", json.dumps(source), language="pt-BR"))
    assert found == source | {"@@locale": "pt_BR", "hi": "«Hi {name}»"}
    with pytest.raises(NamesakeError, match="target language is fr"):
        filled(tmp_path, ".arb", json.dumps(source), '{"@@locale": "fr"}')


@pytest.mark.parametrize(("key", "dialect"), [("defaultMessage", "icu"), ("message", "webextension")])
def test_only_the_text_of_a_message_object_is_translated(tmp_path, key, dialect):
    source = json.dumps({name: {key: "Hi " + name, "description": "A note"} for name in "ab"})
    assert json.loads(text_of(tmp_path, ".json", source))["a"] == {key: "«Hi a»", "description": "A note"}
    assert json.loads(text_of(tmp_path, ".json", source, '{"a": "Hallo"}')) == {"a": "Hallo", "b": "«Hi b»"}
    assert units(tmp_path, ".json", source, "{}")[0].dialects == (dialect,)


@pytest.mark.parametrize("seed", range(30))
def test_any_part_of_a_tree_is_completed_in_order(tmp_path, seed):
    chance = random.Random(seed)

    def tree(depth):
        names = chance.sample("abcdef", chance.randint(1, 4))
        return {
            name: tree(depth - 1) if depth and chance.random() < 0.4 else f"T{chance.random()}"
            for name in names
        }

    def translated(node, share):
        kept = {key: value for key, value in node.items() if chance.random() < share}
        return {k: translated(v, share) if isinstance(v, dict) else f"«{v}»" for k, v in kept.items()}

    source, indent = tree(3), chance.choice([None, 2, 4, "\t"])
    target = json.dumps(translated(source, 0.6), indent=indent, ensure_ascii=False)
    found = text_of(tmp_path, ".json", json.dumps(source, indent=2), target)
    assert json.dumps(json.loads(found)) == json.dumps(translated(source, 1))
    assert text_of(tmp_path, ".json", json.dumps(source, indent=2), found) == found


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"a": "b"\n"c": "d"}', "line 3: not valid JSON: a comma"),
        ('{"a": "b', "line 1: not valid JSON"),
        ('{"a": "\\ud83d"}', "surrogate"),
        ('{"a": "b"}\n{"a": "c"}', "line 2: not valid JSON: the end"),
        ('"text"', "no messages"),
        pytest.param("[" * 100_000, "deeper than the limit of 50", id="deep"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_as_source_and_as_target(tmp_path, content, message):
    for files in ((content, None), (SOURCE, content)):
        with pytest.raises(NamesakeError, match=message):
            filled(tmp_path, ".json", *files)


def test_the_first_bytes_tell_what_is_no_file_of_messages(tmp_path):
    assert localisation_format(save(tmp_path / "de.json", SOURCE)) is FORMATS["json"]
    assert not localisation_format(save(tmp_path / "de.json", "[1, 2]"))


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("locales/pt-BR.json", "pt-BR"),
        ("_locales/zh_CN/messages.json", "zh-CN"),
        ("de/sign_in.json", "de"),
        ("l10n/app_zh_Hant.arb", "zh-Hant"),
        ("res/values-pt-rBR/strings.xml", "pt-BR"),
        ("res/values-b+sr+Latn/strings.xml", "sr-Latn"),
        ("res/values-in/strings.xml", "id"),
        ("de.lproj/Main.strings", "de"),
        ("docs/README.ja.md", "ja"),
        ("x/messages_de_AT.properties", "de-AT"),
        *(
            (path, None)
            for path in ("src/in.json", "values/strings.xml", "values-night/a.xml", "a/package.json")
        ),
    ],
)
def test_a_path_names_its_language(path, language):
    assert language_in_path(path) == language


def test_flutter_takes_an_apostrophe_as_it_is(tmp_path):
    [unit] = units(tmp_path, ".arb", '{"a": "The {x}"}', """{"a": "L'{x} d'ici"}""")
    assert unit.target == "L''{x} d'ici"
    assert (
        text_of(tmp_path, ".arb", '{"a": "The {x}"}', translate=lambda *_: ["L''{x}"]) == """{"a": "L'{x}"}"""
    )


def test_a_language_around_all_messages_is_the_files_own(tmp_path):
    source = '{"en": {"translation": {"a": "Yes", "b": "No"}}}'
    assert text_of(tmp_path, ".json", source) == '{"de": {"translation": {"a": "«Yes»", "b": "«No»"}}}'
    target = '{"de": {"translation": {"a": "Ja"}}}'
    assert text_of(tmp_path, ".json", source, target) == target.replace('"Ja"', '"Ja", "b": "«No»"')


def test_a_partial_target_is_read_as_its_source_is(tmp_path):
    source = '{"error": {"message": "Bad", "title": "Oh"}}'
    assert "«Oh»" in text_of(tmp_path, ".json", source, '{"error": {"message": "Schlecht"}}')
