"""`namesake audit` on a repository: pairing, settings, the baseline, and the forms of output."""

import json
import os
import re
import shlex
from pathlib import Path

import polib
import pytest
from jsonschema import validate
from typer.testing import CliRunner

from namesake.cli import app
from namesake.errors import NamesakeError
from namesake.find.full import FullPatterns
from namesake.find.patterns import Patterns
from namesake.protect.filling import translate_document

SOURCE = {"hello": "Hello {0}", "bye": "Goodbye"}
BROKEN = {"hello": "Hallo"}
WRITERS = {
    ".json": lambda texts: json.dumps(texts, indent=1),
    ".arb": json.dumps,
    ".properties": lambda texts: "".join(f"{key}={text}\n" for key, text in texts.items()),
    ".strings": lambda texts: "".join(f'"{key}" = "{text}";\n' for key, text in texts.items()),
    ".ftl": lambda texts: "".join(f"{key} = {text}\n" for key, text in texts.items()).replace(
        "{0}", "{ $n }"
    ),
    ".xml": lambda texts: "<resources>{}</resources>".format(
        "".join(f'<string name="{key}">{text}</string>' for key, text in texts.items()).replace("{0}", "%s")
    ),
    ".md": lambda texts: texts["hello"].replace("{0}", "https://example.org/a") + "\n",
}


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else WRITERS[path.suffix](content), "utf-8")


def catalog(name, entries, **header):
    made = polib.POFile()
    made.metadata = {"Content-Type": "text/plain; charset=UTF-8", **header}
    made.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in entries.items())
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    (made.save_as_mofile if name.endswith(".mo") else made.save)(name)


def audit(arguments="."):
    return CliRunner().invoke(app, ["audit", *shlex.split(arguments)], catch_exceptions=False)


def problems(arguments="."):
    """For each file, the kind and the text of each problem."""
    systems = json.loads(audit(f"{arguments} --json").stdout)["systems"]
    return {one["file"]: [f"{found['kind']} {found['text']}" for found in one["problems"]] for one in systems}


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("en.json", "de.json", "de"),
        ("lang/en-US.json", "lang/pt_BR.json", "pt-BR"),
        ("locales/en/sign_in.json", "locales/de/sign_in.json", "de"),
        ("locales/en-US/a/b/main.ftl", "locales/zh-Hant/a/b/main.ftl", "zh-Hant"),
        ("_locales/en/messages.json", "_locales/es_419/messages.json", "es-419"),
        ("package.nls.json", "package.nls.pt-br.json", "pt-br"),
        ("l10n/app_en.arb", "l10n/app_de.arb", "de"),
        ("res/values/strings.xml", "res/values-de-rAT/strings.xml", "de-AT"),
        ("res/values/strings.xml", "res/values-b+sr+Latn/strings.xml", "sr-Latn"),
        ("res/values-v21/strings.xml", "res/values-in-v21/strings.xml", "id"),
        ("src/it/my_app.properties", "src/it/my_app_de_CH.properties", "de-CH"),
        ("x_en.properties", "x_de.properties", "de"),
        ("en.lproj/Localizable.strings", "de.lproj/Localizable.strings", "de"),
        ("Base.lproj/Main.strings", "zh-Hans.lproj/Main.strings", "zh-Hans"),
        ("README.md", "README.de.md", "de"),
        ("docs/guide/start.md", "docs/de/guide/start.md", "de"),
    ],
)
def test_each_layout_is_paired_from_the_folder_and_from_either_file(source, target, language):
    write(source, SOURCE)
    write(target, BROKEN)
    for path in (".", target, source):
        [found] = json.loads(audit(f"{path} --json").stdout)["systems"]
        assert (found["file"], found["languages"][1]) == (target, language)
        kinds = [(problem["severity"], problem["kind"]) for problem in found["problems"]]
        assert kinds == [("error", "lost"), *[("warning", "missing")] * (not source.endswith(".md"))]


def test_what_is_no_translation_is_passed_over():
    for name in ("package.json", "tsconfig.json", "tsconfig.es.json", "app.properties", "app-it.properties"):
        write(name, SOURCE)
    for folder in ("i18n", "node_modules/a", ".cache", "build", "env/lib", "vendor"):
        write(f"{folder}/en.json", SOURCE)
        write(f"{folder}/de.json", BROKEN)
    write(".gitignore", "/build/\n!\nodd\\\n")
    write("README.md", SOURCE)
    write("ml/README.md", BROKEN)
    write("env/pyvenv.cfg", "")
    write("pom.xml", "<project/>")
    write("messages.xlf", '<xliff version="1.2"><file source-language="en"><body/></file></xliff>')
    catalog("app.pot", {"Open": ""})
    assert list(problems(". --exclude vendor")) == ["i18n/de.json"]
    assert list(problems("build")) == ["build/de.json"]
    changed = "--changed --exclude vendor/ package.json pom.xml gone.json vendor/de.json"
    assert (problems(changed), list(problems(f"{changed} i18n/en.json"))) == ({}, ["i18n/de.json"])


def test_missing_keys_and_files_are_reported_unless_another_translation_stands_in():
    for name in ("en/a.json", "en/b.json"):
        write(name, SOURCE)
    for name in ("de/a.json", "de-AT/a.json", "en-GB/a.json"):
        write(name, {"hello": "Hi {0}"})
    expected = {"de/a.json": ["missing bye"], "de/b.json": ["missing hello", "missing bye"]}
    assert problems() == expected | {"de-AT/a.json": [], "en-GB/a.json": []}
    assert [audit(f". --fail-on {severity}").exit_code for severity in ("error", "warning")] == [0, 3]
    assert "de/a.json: warning: missing KEY bye\n" in audit().stdout


def test_another_source_language_is_asked_for():
    write("fr.json", SOURCE)
    write("de.json", BROKEN)
    with pytest.raises(NamesakeError, match="no translations were found"):
        audit()
    assert "--source-language" in audit("de.json").stderr
    assert list(problems(". --source-language fr")) == ["de.json"]


def test_source_and_hypothesis_are_matched_by_key():
    write("en.json", SOURCE)
    write("out.json", {"bye": "Tschüs", "hello": "Hallo"})
    write("fr.json", BROKEN)
    assert problems("--source en.json --hypothesis out.json --languages en-de") == {"out.json": ["lost {0}"]}
    assert audit("--source en.json --hypothesis fr.json --html a.html --fail-on error").exit_code == 3
    assert "missing" in Path("a.html").read_text("utf-8")


def test_gettext_trees():
    catalog("locale/de/LC_MESSAGES/app.po", {"%s files": "Dateien"}, **{"X-Source-Language": "C"})
    catalog("locale/de/LC_MESSAGES/app.mo", {"Stale %s": "Alt"})
    catalog("locale/fr/LC_MESSAGES/app.mo", {"1,500.5 km": "1 500,5 km", "%d days": "jours"}, Language="en")
    catalog("po/ru.po", {"Open": ""})
    write("po/it.po", '#. Default: "Page ${n}"\nmsgid "label_page"\nmsgstr "Pagina ${n}"\n')
    assert problems() == {
        "locale/de/LC_MESSAGES/app.po": ["lost %s"],
        "locale/fr/LC_MESSAGES/app.mo": ["lost %d"],
        "po/it.po": [],
        "po/ru.po": [],
    }
    assert audit(". --jobs 2").stdout == audit(". --jobs 1").stdout
    assert list(problems(". --languages en-fr")) == ["locale/fr/LC_MESSAGES/app.mo"]
    assert json.loads(audit("locale/de/LC_MESSAGES/app.po --json").stdout)["languages"] == ["en", "de"]
    assert [audit(f"{path} --fail-under 50").exit_code for path in ("po", "locale")] == [0, 3]


def test_a_string_catalog_is_audited_in_each_language():
    texts = {"de": "Hallo", "fr": "Salut %@"}
    units = {code: {"stringUnit": {"state": "translated", "value": text}} for code, text in texts.items()}
    write("a.xcstrings", json.dumps({"sourceLanguage": "en", "strings": {"Hi %@": {"localizations": units}}}))
    systems = json.loads(audit("a.xcstrings --json").stdout)["systems"]
    assert [(one["languages"][1], len(one["problems"])) for one in systems] == [("de", 1), ("fr", 0)]


def test_unreadable_files_hide_no_other_result():
    write("en.json", SOURCE)
    write("de.json", BROKEN)
    write("cs.json", '{"hello": ')
    write("da.json", "[" * 100_000)
    write("bad.po", "msgid")
    write("bad.mo/x.mo", "no catalog")
    result = audit(". absent.po --fail-on error")
    assert result.exit_code == 1
    assert "de.json:2: lost PLACEHOLDER {0}" in result.stdout and "Could not read 5 files." in result.stdout
    assert re.findall(r"Error: ([\w./]+)", result.stderr) == [
        "absent.po",
        "bad.mo/x.mo",
        "bad.po",
        "cs.json",
        "da.json",
    ]


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ("--ignore missing", ["lost {0}"]),
        ("--ignore PLACEHOLDER", ["missing bye"]),
        ("--ignore 'lost KEY'", ["lost {0}", "missing bye"]),
        ("--ignore-entry 'h*'", ["missing bye"]),
        ("--ignore-entry Goodbye --ignore 'lost PLACEHOLDER'", []),
    ],
)
def test_problems_are_ignored_by_kind_label_or_entry(options, left):
    write("en.json", SOURCE)
    write("de.json", BROKEN)
    assert (
        problems(f". {options}")
        == problems(f"--source en.json --hypothesis de.json {options}")
        == {"de.json": left}
    )


@pytest.mark.parametrize(
    ("name", "table"), [("pyproject.toml", "tool.namesake.audit"), ("namesake.toml", "audit")]
)
def test_settings_stand_in_a_file(name, table, monkeypatch):
    write("app/en.json", SOURCE)
    for language in ("de", "fr", "it"):
        write(f"app/{language}.json", BROKEN)
    rules = '["missing", {kind = "lost", files = "app/fr.json"}]'
    write(name, f'[{table}]\npaths = ["app"]\nexclude = ["/app/it.*"]\nfail-on = "error"\nignore = {rules}')
    assert problems("") == {"app/de.json": ["lost {0}"], "app/fr.json": []}
    assert [audit(more).exit_code for more in ("", "--ignore lost")] == [3, 0]
    monkeypatch.chdir("app")
    assert problems() == {"de.json": ["lost {0}"], "fr.json": []}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('fail_onn = "error"', "`fail_onn` is not known. Use `fail-on`"),
        ('fail-on = "errors"', '"error" or "warning"'),
        ("exclude = [1]", "`exclude` takes text"),
        ('ignore = ["lsot"]', "Cannot ignore 'lsot'"),
        ("ignore = [{}]", "a table in `ignore`"),
        ("ignore = [", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_settings_is_named(setting, message):
    write("own.toml", f"[audit]\n{setting}\n")
    with pytest.raises(NamesakeError, match=f"own.toml: .*{re.escape(message)}"):
        audit(". --config own.toml")


def test_a_baseline_lets_old_problems_pass_wherever_they_move(monkeypatch):
    old, gate = {"%s files": "Dateien", "Page 2": "Seite 3"}, "--baseline known.json --fail-on warning"
    catalog("po/de.po", old)
    catalog("po/fr.po", old)
    with pytest.raises(NamesakeError, match="--update-baseline"):
        audit(f". {gate}")
    assert audit(f". {gate} --update-baseline").exit_code == 0
    catalog("po/de.po", {"New": "Neu", **dict(reversed(old.items()))})
    assert [audit(f"{path} {gate}").exit_code for path in (".", "po/de.po")] == [0, 0]
    catalog("po/de.po", old | {"%s folders": "Ordner", "Page 2": "Seite 4"})
    assert problems(f". {gate}") == {"po/de.po": ["changed 2", "lost %s"], "po/fr.po": []}
    monkeypatch.chdir("po")
    audit("de.po --baseline ../known.json --update-baseline")
    assert "The baseline knows 5 more problems." in audit(". --baseline ../known.json").stdout
    with pytest.raises(NamesakeError, match=r"fr\.po is not a baseline"):
        audit(". --baseline fr.po --update-baseline")


def test_a_glossary_serves_the_languages_that_it_names():
    for language in ("de", "fr"):
        catalog(f"{language}.po", {"Open the file": "Akte öffnen"})
    write("terms.csv", "en,de\nfile,Datei\n")
    assert problems(". --glossary terms.csv") == {"de.po": ["term Datei"], "fr.po": []}
    write("terms.csv", "file,Datei\n")
    with pytest.raises(NamesakeError, match="does not say which language"):
        audit(". --glossary terms.csv")
    assert problems(". --glossary terms.csv --languages en-de") == {"de.po": ["term Datei"]}


@pytest.fixture
def odd_texts():
    write("a, b:1%/en.json", {"x\n::stop-commands::%0A [a](b)": "Hello {0}"})
    write("a, b:1%/de.json", {"x\n::stop-commands::%0A [a](b)": "Hallo"})
    write("fr.po", 'msgid "a"\nmsgstr "b"\nnonsense')


def test_annotations_keep_a_users_text_as_text(odd_texts):
    first, second = audit(". --format github").stdout.splitlines()
    assert first.startswith(
        "::error file=a%2C b%3A1%25/de.json,line=2,title=Namesake lost::lost PLACEHOLDER {0}"
    )
    assert "::stop-commands::%250A" in first
    assert second.startswith("::error file=fr.po,line=3,title=Namesake unreadable::")


def test_sarif_keeps_a_users_text_as_text(odd_texts):
    [run] = json.loads(audit(". --format sarif").stdout)["runs"]
    first, second = run["results"]
    assert {first["ruleId"], second["ruleId"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert "{{0}}" in first["message"]["text"] and r"\[a\](b)" in first["message"]["text"]
    place = {"artifactLocation": {"uri": "a%2C%20b%3A1%25/de.json"}, "region": {"startLine": 2}}
    assert first["locations"] == [{"physicalLocation": place}]


def test_sarif_follows_its_schema(odd_texts):
    schema = Path(os.environ.get("NAMESAKE_TEST_DATA", ""), "sarif", "sarif-schema-2.1.0.json")
    if not schema.exists():
        pytest.skip("OASIS's schema is not in NAMESAKE_TEST_DATA/sarif")
    validate(json.loads(audit(". --format sarif").stdout), json.loads(schema.read_bytes()))


def test_the_quick_way_for_plain_translations_misses_no_span():
    patterns = FullPatterns(None, "en", is_source=False)
    letters = [chr(code) for code in (*range(0x180, 0x3100), *range(0x4E00, 0xFFFF, 97))]
    plain = [letter for letter in letters if patterns._plain.fullmatch(letter)]
    assert "ж" in plain and "ก" in plain
    for start in range(0, len(plain), 50):
        line = " ".join(f"{c}{c}: ab{c}CD ({c}) - AB{c} a-{c}." for c in plain[start : start + 50])
        assert patterns._plain.fullmatch(line) and not Patterns.find_ungrouped(patterns, line)


def test_android_resources_that_no_one_translates_are_not_missing():
    def array(name, *items):
        return f'<string-array name="{name}"><item>{"</item><item>".join(items)}</item></string-array>'

    arrays = array("levels", "0", "1") + array("mode_values", "dark", "QR_CODE") + array("size_values", "Big")
    write("res/values/arrays.xml", f"<resources>{arrays}</resources>")
    write("res/values/donottranslate.xml", {"name": "Binary Tree"})
    write("res/values/strings.xml", SOURCE)
    write("res/values-de/strings.xml", {"hello": "Hallo {0}", "bye": "Tschüss"})
    assert [one for own in problems().values() for one in own] == ["missing string-array/size_values.0"]


def test_an_android_resource_may_be_translated_in_another_file_of_the_folder():
    write("res/values/strings.xml", {"hello": "Hello {0}"})
    write("res/values/more.xml", {"bye": "Goodbye", "thanks": "Thanks"})
    write("res/values-de/strings.xml", {"hello": "Hallo {0}", "bye": "Tschüss"})
    assert [one for own in problems().values() for one in own] == ["missing thanks"]
    output = Path("res/values-de/more.xml")
    result = translate_document("res/values/more.xml", lambda *_: ["Danke"], "en", "de", output=output)
    assert result.content == b'<resources><string name="thanks">Danke</string></resources>'


def test_catalogs_of_other_languages_are_not_read():
    catalog("locale/de/LC_MESSAGES/app.po", {"Open %s": "Öffnen"})
    write("locale/fr/LC_MESSAGES/app.po", "damaged")
    assert audit(". --languages en-de --fail-on error").exit_code == 3
