"""Which changes to code, marks and addresses are errors, and which a translator may have meant."""

import pytest

from namesake.check.checker import Checker
from namesake.check.literal import LiteralChecker

CLEAN = [
    ("Opens at 10:30", "Öffnet um ۱۰:۳۰"),
    ("Use --force now", "Nimm die --force-flagge"),
    ("Use -L<range> or -v", "Nimm -Lдиапазон oder -v"),
    ("Open setup.py now", "Öffne Beispiel-setup.py jetzt"),
    ("Hello, :user", "Hallo,:user"),
    ("usage: show <object> <file1>", "Aufruf: show <Objekt> <Datei1>"),
    ('%user% has <a href="%url%">%count%</a>', '<a href="%url%">%count%</a> hat %user%'),
    ('<input type="submit" value="Save"> now', '<input type="submit" value="Speichern"> jetzt'),
    ("<Answer: {question}> or <not selected>", "<Antwort: {question}> oder <nicht gewählt>"),
    ("Set name[:value] now", "Setze Name[:Wert] jetzt"),
    ("from <from> to <to>", "von <da> nach <a>"),
    ('One<br>two <a href="x" id=y>go</a>', "Eins<BR />zwei <a id='y' href='x'>los</a>"),
    ('<img src="a.png" alt="A dog">', '<img src="a.png" alt="Ein Hund">'),
    ("Hi {{name}} of { -brand }", 'Hallo {{ name }} von { -brand(case: "dat") }'),
    ('See [this](a.md "Help")', 'Siehe [dies](a.md "Hilfe")'),
    ("Visit example.org now", "Besuche Example.org jetzt"),
    ("Ask Иван now", "Frag jetzt Иванs Frau"),
    ("**One** and [two](a)", "[Zwei](a) und **eins**"),
]
WARNINGS = [
    ("Use --file=FILE", "Nimm --file=DATEI"),
    ("Run <code>delete %s</code>", "Starte <code>lösche %s</code>"),
    ("Could not read `%s`", "Konnte „%s“ nicht lesen"),
    ("Pick a .pot file", "Wähle eine POT-Datei"),
    ("Use /path/to/repo", "Nimm /pfad/zum/repo"),
    ("Files like cs/application.po", "Dateien wie de/anwendung.po"),
    ("Files like cs/application.po", "Dateien wie de/application.po"),
    ("Use demo://project/part", "Nimm demo://projekt/teil"),
    ("Open on openstreetmap.org", "In OpenStreetMap öffnen"),
    ("Use --force", "Nimm --force oder --force"),
    ("Import file1.ged now", "Importiere jetzt datei1.ged"),
    ("Mention @username", "Erwähne @Benutzername"),
    ("See https://en.wikipedia.org/wiki/Dog", "Siehe https://de.wikipedia.org/wiki/Hund"),
    ("See [help](https://a.org/help)", "Siehe [Hilfe](https://a.org/de/help)"),
    ("See https://a.org/?hl=en", "Siehe https://a.org/?hl=de"),
    ("Enter https://example.com/a", "Gib https://beispiel.de/a ein"),
    ("See :ref:`setup`", "Siehe :ref:`Einrichtung <setup>`"),
    ("Item #{number}", "Posten Nr. {number}"),
    ("The :attribute is wrong", ":Attribute ist falsch"),
    ("It&#8217;s here", "Es ist hier"),
    ("## Title here", "Titel hier"),
    ("  -U, --update    update def.po", "  -U, --update    alt.po erneuern"),
    ("Usage: check /dev/device", "Aufruf: check /dev/Gerät"),
    ('Shows the call.\n    Gives "$line"', 'Zeigt den Aufruf.\n    Gibt "$Zeile"'),
    ("Try setting $TMPDIR", "Setze die Variable TMPDIR"),
    ("%BWARNING%b: stop", "%BWARNUNG%b: Halt"),
    ("%tt by %ta", "%ta: %tt"),
    ("Give a server, e.g. the host files.acme.org", "Nenne einen Server, etwa den Rechner dateien.firma.org"),
    ("See http://a.org/b", "Siehe https://a.org/b"),
    ("&Use ~/.netrc", "~/.&netrc benutzen"),
    ("Needs TLS 1.3", "Braucht TLSv1.3"),
    ("2-sided printing", "Duplexdruck"),
    ("Press <b>Save</b>", "Drücke <i>Speichern</i>"),
    ("One<br>two<br>three", "Eins zwei<br>drei"),
    ("<qt>Press <b>Save</b></qt>", "<qt><p>Drücke „Speichern“</p></qt>"),
    ("Ask Иван now", "Frag jetzt Iwan"),
]
ERRORS = [
    ("Use --force", "Nimm --forced"),
    ("Use --force", "Nimm -- force"),
    ("Use --file=FILE", "Nimm --datei=DATEI"),
    ("Use -v", "Nimm -V"),
    ("  -d, --domain    not messages.po", "  -d, --domain    nicht message.po"),
    ("Usage: check /etc/passwd", "Aufruf: check /etc/kennwort"),
    ("Hello $name", "Hallo $Nutzer"),
    ("See https://a.org/b", "Siehe http://a.org/b"),
    ("Needs TLS 1.3", "Braucht TLSv1.2"),
    ("Delete 2 files", "Dateien löschen"),
    ("<qt>Press <b>Save</b></qt>", "<qt>Drücke <b>Speichern</qt>"),
    ("Use -v", "Nimm --v"),
    ("Edit /etc/demo", "Bearbeite /etc/demo/neu"),
    ("Edit /etc/demo", "Bearbeite /usr/etc/demo"),
    ("Edit main.conf", "Bearbeite domain.conf"),
    ("Files like cs/application.po", "Dateien wie cs/aplication.po"),
    ("Files like cs/application.po", "Dateien wie cs/appl ication.po"),
    ("Use /path/to/repo", "Nimm /path/t/repo"),
    ("Read <GIT_DIR>/info/grafts", "Lies <GIT_DIR>/info/graft"),
    ("Open on openstreetmap.org", "Auf openstreetmap. org öffnen"),
    ("<Layer %d>", "<Ebene %s>"),
    ("Edit /home/%s/notes", "Bearbeite /home/%s/notizen"),
    ("Run <code>delete %s</code>", "Starte <code>delete %d</code>"),
    ("Run `git push --force`", "Starte `git push --erzwingen`"),
    ("Use <code>-1</code>", "Nimm <code>1</code>"),
    ("Use <code>this</code>", "Nimm <code>this"),
    ("<script>a = 'file'</script> now", "<script>a = 'Datei'</script> jetzt"),
    ("A <name>word</name>", "Ein <name>Wort"),
    ("A word", "Ein <b>Wort"),
    ("A word", 'Ein <a href="x">Wort</a>'),
    ('<a href="x" title="On %s">go</a>', '<a href="x" title="Dazu">los</a>'),
    ("Tips &amp; tricks", "Tipps & amp; Tricks"),
    ("Tips &amp; tricks", "Tipps & Tricks"),
    ("By &brandName;", "Von uns"),
    ("See [help](a.md)", "Siehe [Hilfe](b.md)"),
    ("See [help](a.md)", "Siehe Hilfe](a.md)"),
    ("See :ref:`the guide <setup>`", "Siehe :ref:`die Anleitung <einrichtung>`"),
    ("See :ref:`the guide <setup>`", "Siehe :verweis:`die Anleitung <setup>`"),
    ("[b]One[/b] two", "[b]Eins zwei"),
    ("| One | Two |", "| Eins Zwei |"),
    ("Well done :smile:", "Gut gemacht :lächeln:"),
    ("Write to m.keller@example.org", "Schreib an m.keler@example.org"),
    ("See https://a.org/en/help", "Siehe https://a.org/de/hilfe"),
    ("{$START_LINK}Go{$CLOSE_LINK} now", "{$CLOSE_LINK}Los{$START_LINK} jetzt"),
]


def severities(source, output):
    return {problem.severity for problem in Checker("en", "de").check(source, output).problems}


@pytest.mark.parametrize(("source", "output"), CLEAN)
def test_a_right_translation_has_no_problem(source, output):
    assert severities(source, output) == set()


@pytest.mark.parametrize(("source", "output"), WARNINGS)
def test_what_a_translator_may_mean_is_a_warning(source, output):
    assert severities(source, output) == {"warning"}


@pytest.mark.parametrize(("source", "output"), ERRORS)
def test_what_breaks_a_program_or_an_address_is_an_error(source, output):
    assert "error" in severities(source, output)


def test_the_papers_count_knows_no_family():
    checker = LiteralChecker("en", "de")
    assert checker.check("Use --force on /etc/demo", "Nimm --zwang für /etc/dämon").intact
    assert not checker.check("pack <folder>", "pack <Ordner>").intact
