import json

import pytest
from typer.testing import CliRunner

from namesake.check.checker import Checker
from namesake.check.diagnosis import diagnose
from namesake.check.syntax import catalog_errors
from namesake.cli import app
from namesake.errors import NamesakeError
from namesake.find.dialects import escape, parse_dialect_options, unescape
from namesake.find.finder import Finder
from namesake.find.full import FullPatterns
from namesake.find.glossary import Entry, Glossary
from namesake.find.patterns import Patterns


def outcome(source, output, dialects="", languages="en-de"):
    verdict = Checker(*languages.split("-")).check(source, output, (), dialects.split())
    assert bool(diagnose(verdict, source, output)) == bool(verdict.problems)
    return "error" if verdict.errors else "warning" if verdict.problems else "clean"


@pytest.mark.parametrize(
    ("expected", "dialects", "source", "output"),
    [
        ("clean", "c-format", "Moved %d notes to %s", "Nach %2$s: %1$d Notizen"),
        ("error", "c-format", "Moved %d notes to %s", "Nach %1$s: %2$d Notizen"),
        ("error", "c-format", "Moved %d notes to %s", "Nach %2$s: %d Notizen"),
        ("clean", "c-format", "%d of %*s", "%3$*2$s, %1$'Ii"),
        ("clean", "c-format", '%d in <a href="%s">it</a>', '<a href="%2$s">Darin</a> %1$d'),
        ("error", "c-format", '%s in <a href="%s">it</a>', '<a href="%1$s">Darin</a> %2$s'),
        ("error", "c-format", "%d percent done", "%d % erledigt"),
        ("clean", "c-format", "%d percent done", "%d %% erledigt"),
        ("clean", "c-format", "%d%% done", "%d Prozent erledigt"),
        ("error", "c-format", "%d%% done", "%d erledigt"),
        ("warning", "c-format", "Name: %-20s", "Titel: %-18s"),
        ("error", "c-format", "Took %.2f", "Dauer %.0f"),
        ("error", "c-format", "Hello %s, {name}", "Hallo %s"),
        ("clean", "no-c-format", "A 5%discount on %s", "5 % Rabatt"),
        ("error", "no-c-format", "%Y-%m-%d", "%d.%m."),
        ("error", "python-format", "%(n)s is complete", "%(n)s ist zu 100% fertig"),
        ("warning", "python-format", "%(a)s has %(a)s", "%(a)s hat es"),
        ("error", "python-format", "Hello %(a)s", "Hallo %(a)s %(a)s"),
        ("error", "python-brace-format", "Hello {name}", "Hallo {name}}"),
        ("clean", "python-brace-format", "Order #{id}, ${price}", "Bestellung {id}, {price} $"),
        ("clean", "python-brace-format", "{} of {}", "Von {1}: {0}"),
        ("clean", "python-brace-format", "Delete {name}?", "Supprimer l'{name} ?"),
        ("clean", "qt-format", "Canvas: %1x%2", "Fläche: %1×%2"),
        ("error", "qt-plural-format", "%n in %1", "%n darin"),
        ("error", "java-format", "Cannot open {0}", "Impossible d'ouvrir {0}"),
        ("clean", "java-format", "Cannot open {0}", "Impossible d''ouvrir {0}"),
        ("warning", "java-format", "{0} is missing", "{0} n'existe pas"),
        ("clean", "go", "Copy %s to %v", "Nach %[2]v: %[1]s"),
        ("clean", "apple", "%@ has %#@files@", "%2$#@files@ hat %1$@"),
        ("error", "apple", "%lld left", "Noch %d"),
        ("clean", "android", "50% done", "Zu 50% fertig"),
        ("error", "android", "%1$s of %2$s", "%s von %s"),
        ("error", "android", "%1$d done", "%1$d% erledigt"),
        ("clean", "i18next", "Hello {{name}}", "Hallo {{ name }}"),
        ("error", "i18next", "Hello {{name}}", "Hallo {{name}} }}"),
        ("error", "icu", "Delete {name}?", "Supprimer l'{name} ?"),
        ("clean", "icu", "Delete {name}?", "Supprimer l''{name}, n'est-ce pas ?"),
        ("clean", "fluent", "Hi { $user } of { -brand }", 'Hallo {$user} von { -brand(case: "dat") }'),
        ("error", "fluent", "Hi { $user }", "Hallo { user }"),
        ("error", "gettext", "Finished\n", "Fertig"),
        ("error", "gettext", "Finished", "\nFertig"),
        ("clean", "", "Cut %s%% from the %s plan.", "Beim Tarif %2$s sparst du %1$s%%."),
        ("error", "", "%s of %s", "%2$s von %2$s"),
        ("error", "", "%(n)s is complete", "%(n)s ist zu 100% fertig"),
        ("error", "", "The folder %+v was sent.", "Der Ordner wurde gesendet."),
        ("error", "", "Copy %[1]s to %[2]s", "Kopiere 1 nach 2"),
        ("clean", "", "Copy %s to %q", "Nach %[2]q: %[1]s"),
        ("error", "", "%v: %d", "%d bei %v"),
        ("clean", "", "Shelf %d", "Regal %Id"),
        ("clean", "", "{} of {}", "Von {1}: {0}"),
        ("error", "", '<a href="{0}">{1}</a>', '<a href="{1}">{0}</a>'),
        ("error", "", "Hello {name}", "Hallo {name}}"),
        ("warning", "", "Delete {name}?", "Supprimer l'{name} ?"),
        ("error", "", "Can''t open {0}", "Impossible d'ouvrir {0}"),
        ("warning", "", "In {month}", "Im {month.forms[D]}"),
        ("warning", "", "Code %X", "Kode %x"),
        ("clean", "", 'Use "{" or "}".', 'Nutze "{" oder "}".'),
        ("clean", "", "%count% of %size%", "Von %size%: %count%"),
        ("clean", "", "Canvas: %1x%2", "Fläche: %1×%2"),
        ("warning", "", "{n, number} files", "{n} Dateien"),
        ("error", "icu", "{n, number, percent} done", "{n} fertig"),
        ("clean", "", "%x %X", "%d.%m.%Y %H:%M:%S"),
        ("clean", "", "%e", "%-d"),
        ("clean", "", "%e %b", "%-d %B"),
        ("clean", "", "%b %d, %Y %I:%M %p", "%d.%m.%Y, %H:%M"),
        ("error", "", "%d/%m/%Y", "%d.%M.%Y"),
        ("warning", "", "%a, %d %b", "%d. %B"),
    ],
)
def test_directives(expected, dialects, source, output):
    assert outcome(source, output, dialects) == expected


def test_a_percent_sign_before_a_number():
    assert outcome("Zoom to 50%", "%50 yakınlaştır", languages="en-tr") == "clean"
    assert outcome("%5 indirim", "5% off", languages="tr-en") == "clean"
    assert outcome("%1 at 50%", "%1 %50 oranında", languages="en-tr") == "clean"
    assert outcome("{n}% done", "%{n} bitti", languages="en-tr") == "clean"
    assert outcome("%{n} of %{m}", "{n} / %{m}", languages="en-tr") == "error"
    assert outcome("Open %1", "%2 aç", languages="en-tr") == "error"


def plural(**branches):
    return (
        "{n, plural, " + " ".join(f"{name.replace('is', '=')} {{{t}}}" for name, t in branches.items()) + "}"
    )


SONGS = plural(one="# song by {who}", other="# songs by {who}")
RUSSIAN = {"one": "# песня {who}", "few": "# песни {who}", "many": "# песен {who}", "other": "# песни {who}"}
GENDER = "{g, select, male {He came} other {They came}}"
CHOICE = "{0,choice,0#no files|1#one file|1<{0} files}"
FLUENT = "{ $n ->\n [one] One tab\n *[other] { $n } tabs\n}"
TAGS = "Add {{ n }} tag.|Add {{ n }} tags."


@pytest.mark.parametrize("dialects", ["", "icu"])
@pytest.mark.parametrize(
    ("expected", "language", "source", "output"),
    [
        ("clean", "ru", SONGS, plural(**RUSSIAN)),
        ("error", "ru", SONGS, plural(**RUSSIAN | {"one": "Одна песня {who}"})),
        ("error", "ru", SONGS, plural(**RUSSIAN | {"few": "# песни"})),
        ("warning", "ru", SONGS, plural(one="# песня {who}", other="# песен {who}")),
        ("clean", "de", SONGS, plural(one="Ein Lied von {who}", other="{n} Lieder von {who}")),
        ("warning", "fr", SONGS, plural(one="Une chanson de {who}", other="# chansons de {who}")),
        ("clean", "de", SONGS, plural(one="# Lied", other="# Lieder") + " von {who}"),
        ("error", "de", SONGS, plural(one="# Lied von {who}", other="Lieder von {who}")),
        ("error", "de", SONGS, plural(eins="# Lied von {who}", other="# Lieder von {who}")),
        ("error", "de", SONGS, plural(one="# Lied von {who}")),
        ("error", "de", SONGS, plural(one="# Lied von {who}", other="# Lieder von {who}")[:-1]),
        (
            "error",
            "de",
            SONGS,
            plural(one="# Lied von {who}", other="# Lieder von {who}").replace("{n", "{m"),
        ),
        ("clean", "ja", SONGS, "{who}の{n}曲"),
        ("warning", "de", SONGS, "{n} Lieder von {who}"),
        ("clean", "ru", "{n} songs by {who}", plural(**RUSSIAN)),
        ("warning", "de", plural(is0="None", other="# left"), plural(one="Noch #", other="Noch #")),
        (
            "error",
            "de",
            plural(one="<b>#</b> day", other="<b>#</b> days"),
            plural(one="# Tag", other="<b>#</b> Tage"),
        ),
        ("error", "de", plural(one="# of 12", other="# of 12"), plural(one="# von 12", other="# von 13")),
        ("clean", "de", GENDER, "{g, select, male {Er kam} other {Sie kamen}}"),
        ("error", "de", GENDER, "{g, select, Mann {Er kam} other {Sie kamen}}"),
        ("warning", "tr", GENDER, "Geldi"),
    ],
)
def test_icu_branches(expected, language, source, output, dialects):
    assert outcome(source, output, dialects, f"en-{language}") == expected


@pytest.mark.parametrize(
    ("expected", "language", "dialects", "source", "output"),
    [
        ("clean", "de", "java", CHOICE, "{0,choice,0#keine Datei|1#{0} Datei|1<{0} Dateien}"),
        ("error", "de", "", CHOICE, "{0,choice,0#keine Datei|1#eine Datei|1<Dateien}"),
        ("error", "fr", "java", CHOICE, "{0,choice,0#aucun|1#un seul|1<jusqu''à {0} fichiers}"),
        ("clean", "de", "fluent", FLUENT, "{ $n ->\n [one] { $n } Tab\n *[other] { $n } Tabs\n}"),
        ("error", "de", "fluent", FLUENT, "{ $n ->\n [one] Ein Tab\n *[other] Tabs\n}"),
        ("error", "de", "fluent", FLUENT, "{ $n ->\n [one] Ein Tab\n [other] { $n } Tabs\n}"),
        ("clean", "pl", "", TAGS, "Dodaj {{ n }} tag.|Dodaj {{ n }} tagi.|Dodaj {{ n }} tagów."),
        ("error", "pl", "", TAGS, "Dodaj {{ n }} tag.|Dodaj tagi.|Dodaj {{ n }} tagów."),
        ("warning", "pl", "", TAGS, "Dodaj {{ n }} tag.|Dodaj {{ n }} tagów."),
        ("clean", "ja", "", TAGS, "タグを{{ n }}個追加します。"),
        ("clean", "ja", "", "%count% file|%count% files", "%count%個"),
        ("clean", "de", "", "{count} item|{count} items", "Ein Artikel|{count} Artikel"),
        ("error", "ru", "", "{count} item|{count} items", "Товар|{count} товара|{count} товаров"),
        ("clean", "pl", "", "%d file|%d files", "%d plik|%d pliki|%d plików"),
        ("error", "de", "", "%s Settings | %s Setup", "%s Einstellungen"),
        ("error", "de", "", plural(other="# at {p, number, percent}"), plural(other="# bei {p}")),
        ("clean", "de", "", "no cars | one car | {n} cars", "keine Autos | ein Auto | {n} Autos"),
        ("clean", "ja", "", "{0} No cars|[1,*] {n} cars", "{0} 車なし|[1,*] {n}台"),
        ("error", "de", "", "{page} | Settings of {site}", "Einstellungen von {site}"),
    ],
)
def test_other_branches(expected, language, dialects, source, output):
    assert outcome(source, output, dialects, f"en-{language}") == expected


def test_a_problem_in_a_branch_has_its_place_in_the_message():
    output = plural(one="# Lied von {who}", other="Lieder von {who}")
    [problem] = Checker("en", "de").check(SONGS, output).problems
    assert (problem.kind, problem.text, problem.span.start) == ("lost", "#", SONGS.rindex("#"))


def test_terms_are_checked_inside_branches():
    glossary = Glossary([Entry("song", "Titel", "TERM"), Entry("other", "andere", "TERM")])
    source = plural(one="# song", other="# of the song list")
    terms = Finder(Patterns(), glossary).full("en").terms(source)
    verdict = Checker("en", "de").check(source, plural(one="# Titel", other="# der Liederliste"), terms)
    assert [(error.kind, error.span.start) for error in verdict.errors] == [("term", source.rindex("song"))]


def test_a_form_for_few_counts_may_leave_out_what_msgfmt_lets_it():
    assert not catalog_errors("%s: %d files", "%s: eine Datei", ["c"], is_rare=True)
    assert catalog_errors("%s: %d files", "%s: eine Datei", ["c"])
    assert catalog_errors("%d files in %s", "Eine Datei in %s", ["c"], is_rare=True)
    assert catalog_errors("%d files", "Eine Datei", ["python"], is_rare=True)


@pytest.mark.parametrize(
    ("dialects", "line", "spans"),
    [
        ("qt-format", "%1x%2 at %s", ["%1", "%2"]),
        ("c-format", '%\'Id of % d <b id="%s">', ["%'Id", "% d", '<b id="%s">']),
        ("no-c-format", "%s and %1", ["%1"]),
        ("python-brace-format", "${a} {{b}} {c!r:>{w}}", ["{a}", "{{", "}}", "{c!r:>{w}}"]),
        ("java-format", "'{0}' can''t {1,number,#.#}", ["'{0}'", "{1,number,#.#}"]),
        ("", "%+v %[2]*d %.2[1]f %#v", ["%+v", "%[2]*d", "%.2[1]f", "%#v"]),
        ("", "%_d %Ey %Y", ["%_d", "%Ey", "%Y"]),
    ],
)
def test_the_finder_masks_a_format_s_directives(dialects, line, spans):
    assert [span.text(line) for span in FullPatterns().find(line, dialects.split())] == spans


def test_training_patterns_know_no_dialect():
    assert Patterns().find("%1x%2 at %s", ["qt"]) == Patterns().find("%1x%2 at %s")


@pytest.mark.parametrize(
    ("dialect", "source", "written"),
    [
        ("c", "%s", "l'a 5%% {b} d'"),
        ("python-brace", "{a}", "l'a 5% {{b}} d'"),
        ("java", "{0}", "l''a 5% '{'b'}' d''"),
        ("icu", "{a}", "l'a 5% '{'b'}' d''"),
        ("android", "No argument", "l'a 5% {b} d'"),
    ],
)
def test_plain_text_is_escaped(dialect, source, written):
    assert escape("l'a 5% {b} d'", source, [dialect]) == written


def test_java_s_apostrophes_are_undone_for_a_model():
    assert unescape("can''t ", "can''t {0}", ["java-format"]) == "can't "


@pytest.mark.parametrize(("options", "kinds"), [([], []), (["--dialect", "java"], ["syntax"])])
def test_the_audit_takes_a_dialect_for_line_files(tmp_path, options, kinds):
    (tmp_path / "en").write_text("Cannot open {0}\n")
    (tmp_path / "fr").write_text("Impossible d'ouvrir {0}\n")
    files = ["--source", str(tmp_path / "en"), "--hypothesis", str(tmp_path / "fr")]
    done = CliRunner().invoke(app, ["audit", *files, "--languages", "en-fr", "--json", *options])
    assert [problem["kind"] for problem in json.loads(done.stdout)["systems"][0]["problems"]] == kinds


def test_an_unknown_dialect_option_is_refused():
    assert parse_dialect_options(["no-c-format", "icu"]) == ("no-c-format", "icu")
    with pytest.raises(NamesakeError, match="no dialect 'cobol'"):
        parse_dialect_options(["cobol"])
