import json

import pytest

from namesake.backends.endpoint.client import Reply
from namesake.backends.endpoint.replies import read_reply


@pytest.mark.parametrize(
    "reply",
    [
        "  Öffne die Datei.\n",
        '{"translation": "Öffne die Datei."}',
        '```json\n{"text": "Open the file.", "Translation": "\\u00d6ffne die Datei."}\n```',
        'Sure! {"translation": "Öffne die Datei."} Anything else?',
        '{"translation": "Translation: Öffne die Datei."}',
        "```\nÖffne die Datei.\n```",
        "Here you go:\n```text\nÖffne die Datei.\n```\nIt is informal.",
        "Sure! Here is the translation:\n\nÖffne die Datei.\n\nLet me know if you need anything else.",
        "Sure, here's the German translation: Öffne die Datei.",
        "Certainly!\nÖffne die Datei.\n(Note: informal)",
        "Hier ist die Übersetzung:\n„Öffne die Datei.“",
        "**Translation:** Öffne die Datei.",
        "German: Öffne die Datei.",
        "Deutsch: Öffne die Datei.",
        '"Öffne die Datei."',
        "**Öffne die Datei.**",
        "Öffne die Datei. (Note: this is informal.)",
        "Öffne die Datei. Let me know if that helps!",
        '<think>Perhaps {"translation": "Mach auf"}?</think>\nÖffne die Datei.',
        "The user wants German.\n</think>\nÖffne die Datei.",
    ],
)
def test_the_translation_is_found(reply):
    assert read_reply(Reply(reply), "Open the file.", "de") == ("Öffne die Datei.", "")


@pytest.mark.parametrize(
    "reply",
    [
        "<think>The user wants",
        '{"translation": "Öffne die',
        "Öffne die Datei.\nMach die Datei auf.",
        "I'm sorry, but I can't help with that.",
        "Eine Datei ist ein Bestand von Daten, und man öffnet sie für gewöhnlich mit einem Doppelklick.",
    ],
)
def test_a_doubtful_reply_is_no_translation(reply):
    assert not read_reply(Reply(reply), "Open the file.", "de").text


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Übersetzung: fehlt", "Translation: missing"),
        ("Hier ist die Übersetzung:", "Here is the translation:"),
        ("Klar! Hinweis: nichts", "Sure! Note: nothing"),
        ("„Hallo“", '"Hello"'),
        ("**Hallo**", "**Hello**"),
        ("Hallo (maschinell übersetzt)", "Hello (machine translated)"),
        ("Danke. Sag Bescheid, wenn es geht.", "Thanks. Let me know if it works."),
        ("Ich kann nicht kommen.", "I can't come."),
        ("Ich kann das nicht übersetzen.", "I can't translate that."),
        ("Nutze ```ls``` hier", "Use ```ls``` here"),
        ("<think>Hallo</think> Welt", "<think>Hello</think> world"),
        ('Sende {"text": "hallo"} ab', 'Send {"text": "hallo"}'),
    ],
)
def test_what_the_source_says_is_not_taken_for_talk(source, translation):
    assert read_reply(Reply(json.dumps({"translation": translation})), source, "en").text == translation
    if "übersetzen" not in source:
        assert read_reply(Reply(translation), source, "en").text == translation
