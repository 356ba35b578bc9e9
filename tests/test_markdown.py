import pytest
from keyed_files import filled, text_of, units

from namesake.errors import NamesakeError

# What stands between « and » is the text.
PAGE = """---
title: Not this
---

# «The title» {#title}

«One **paragraph** with `code`.»\\
«After a break.»

```sh
make all
```

> [!NOTE]
> «A quote»

- [ ] «An item»
  1. «An inner [link](http://a.example/b)»

| «Name» | «Use \\| more» |
| --- | --- |
| `ls` | «Lists» |

<div>Raw HTML</div>

«Another title»
---

    indented code
"""
SOURCE = PAGE.replace("«", "").replace("»", "")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_text_changes_and_only_once(tmp_path, newline):
    source, page = SOURCE.replace("\n", newline), PAGE.replace("\n", newline)
    assert text_of(tmp_path, ".md", source) == page
    assert filled(tmp_path, ".md", source, page) == (page.encode(), [], [])
    assert {unit.state for unit in units(tmp_path, ".md", source, page)} == {"translated"}


def test_wrapped_lines_are_one_sentence(tmp_path):
    assert text_of(tmp_path, ".md", "> - One\n>   sentence.\n") == "> - «One sentence.»\n"


def test_links_by_reference_keep_their_labels(tmp_path):
    def shouted(texts, dialects):
        return [text.replace("the guide", "THE GUIDE").replace("other", "OTHER") for text in texts]

    source = "See [the guide], not [other][^1].\n\n[the guide]: /a\n"
    expected = "See [THE GUIDE][the guide], not [OTHER][^1].\n\n[the guide]: /a\n"
    assert text_of(tmp_path, ".md", source, translate=shouted) == expected


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("May the third", "3. Mai", "3\\. Mai"),
        ("| Yes or no |\n| - |", "Ja | nein", "| Ja \\| nein |\n| - |"),
        ("See [this](/a)", "Siehe [das] (/a)", "See [this](/a)"),
        ("A **bold** word", "Ein ** fettes** Wort", "A **bold** word"),
    ],
)
def test_a_translation_cannot_change_the_structure(tmp_path, source, translation, expected):
    assert text_of(tmp_path, ".md", source, translate=lambda *_: [translation]) == expected


@pytest.mark.parametrize(
    "part",
    ["\n\n«Another title»\n---\n\n    indented code", "\n| `ls` | «Lists» |", "\n\n> [!NOTE]\n> «A quote»"],
)
def test_blocks_that_the_output_lacks_are_added_in_their_place(tmp_path, part):
    own = PAGE.replace("The title", "Der Titel")
    assert "untranslated" in {unit.state for unit in units(tmp_path, ".md", SOURCE, own.replace(part, ""))}
    assert text_of(tmp_path, ".md", SOURCE, own.replace(part, "")) == own


def test_a_paragraph_that_is_still_the_sources_is_filled(tmp_path):
    source = "# Installation\n\nThis has four words.\n\nSo has this one.\n"
    target = source.replace("This has four words", "Das hat vier Wörter")
    assert text_of(tmp_path, ".md", source, target) == target.replace(
        "So has this one.", "«So has this one.»"
    )


def test_nothing_is_guessed_where_either_paragraph_may_be_the_missing_one(tmp_path):
    result = filled(tmp_path, ".md", "The first.\n\nThe second.\n", b"Der eine.\n")
    assert result.content == b"Der eine.\n" and "nothing tells which it lacks" in result.failed[0]


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(NamesakeError, match="line 3: nested deeper than the limit"):
        filled(tmp_path, ".md", "Text\n\n" + ">" * 50_000 + " deep")
