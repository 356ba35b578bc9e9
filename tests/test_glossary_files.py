import os
from pathlib import Path

import pytest
from memories import UNIT
from spreadsheets import workbook

from namesake.errors import NamesakeError
from namesake.find.glossary_files import read_glossary

CLEAN = [("Datei", "file"), ("Größe", "size"), ("Namesake", "Namesake")]
ROWS = "Datei,file\nGröße,size\nNamesake,\n"
TBX = """<martif type="TBX" xml:lang="de"><text><body>
<termEntry><langSet xml:lang="de-DE"><tig><term>Datei</term></tig><tig><term>Akte</term></tig></langSet>
<langSet xml:lang="en"><tig><term>record</term></tig>
<ntig><termGrp><term>file</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>
</termGrp></ntig></langSet></termEntry>
<termEntry><langSet xml:lang="de"><tig><term>freier
   Platz</term></tig></langSet>
<langSet xml:lang="en"><tig><term>room</term><termNote type="administrativeStatus">deprecatedTerm</termNote>
</tig><tig><term>free space</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="de"><tig><term>Ordner</term></tig></langSet></termEntry>
</body></text></martif>"""


@pytest.fixture
def read(tmp_path):
    def pairs(content, name="terms.csv", languages=("de", "en"), columns=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(entry.source, entry.target) for entry in read_glossary(path, *languages, columns=columns)]

    return pairs


@pytest.mark.parametrize("languages", [("de", "en"), (None, None)])
@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        "\ufeff" + ROWS.replace("\n", "\r\n"),
        ROWS.replace("\n", "\r"),
        ROWS.replace(",", ";"),
        ROWS.replace(",", "\t"),
        ROWS.replace(",", ", "),
        "sep=|\n" + ROWS.replace(",", "|"),
        ROWS.replace("\n", ",,\n,,,\n\n"),
        ROWS + ROWS,
        "# Exported today\n" + ROWS,
        ',Datei,file\n,"Größe","size","a note,\nin two lines"\n,Namesake\n',
        "de,en\n" + ROWS,
        "source,target\n" + ROWS + "source,target\n",
        "Begriff,Übersetzung\n" + ROWS,
        "Deutsch,Englisch\n" + ROWS,
        "Deutscher Begriff,Englische Übersetzung\n" + ROWS,
        "Term in German,English string\n" + ROWS,
        ROWS.encode("cp1252"),
        ROWS.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + ROWS.encode("utf-16-be"),
        "Source term (de-DE),English (United States)\n" + ROWS,
        "Our terms,\nde,en\n" + ROWS,
        "Exported,2024-05-01\n\nde,en\n" + ROWS,
        "ID;Term;Note;Translation\n1;Datei;a, b;file\n2;Größe;c, d;size\n3;Namesake;e, f;\n",
    ],
)
def test_as_spreadsheets_save_it(read, content, languages):
    assert read(content, languages=languages) == CLEAN


def test_languages_pick_the_columns(read):
    content = "French,en_US,Note (de),DE\nfichier,file,x,Datei\ndossier,,,Ordner\nvue,view,,\n"
    assert read(content) == [("Datei", "file")]
    assert read(content, languages=("fr", "de")) == [("fichier", "Datei"), ("dossier", "Ordner")]


@pytest.mark.parametrize("first", ["Quelle,source", "Deutsch,German", "Name,name", "Ziel,target", "Mai,May"])
def test_a_first_entry_that_resembles_a_header_is_kept(read, first):
    assert read(f"{first}\n{ROWS}") == [tuple(first.split(",")), *CLEAN]


@pytest.mark.parametrize(
    "top", ["", "term\n", "de\n", "Do not translate\n", "Brands\n\nTerm\n", "Term,Note\n"]
)
def test_one_column_means_keep(read, top):
    assert read(f'{top}Target\n"Smith, Jones"\n') == [("Target", "Target"), ("Smith, Jones", "Smith, Jones")]


def test_commas_in_a_tab_separated_file_are_text(read):
    assert read("Smith, Jones\n", "terms.tsv") == [("Smith, Jones", "Smith, Jones")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Datei,file\n\nAkte,x\nDatei,record\n", "'file' in line 1 but 'record' in line 4"),
        ("Größe,size\nGro\u0308ße,bulk\n", "line 1 .* line 2"),
        ("Tür,door\n".encode() + "Größe,size\n".encode("cp1252"), "line 2: not UTF-8"),
        ("a,b\n".encode("utf-16-le"), "line 1: holds NUL"),
        ('a,b\n"freier\nPlatz",space\n', "line 2: a term has a line break"),
        ('a,b\n"open,c\nd,e\n', "line 2: cannot read the row"),
        ("Term,Meaning\nDatei,a stored thing\n", "line 1: this may be a header .*--glossary-columns"),
        ("Stichwort,Gloss\nDatei,file\n", "line 1: this may be a header"),
        ("Our terms,\nDeutsch,Vorschlag\nDatei,file\n", "line 2: this may be a header"),
        ("Approved English wording,Approved German wording\nfile,Datei\n", "line 1: this may be a header"),
        ("Spalte1;Spalte2\nDatei;file\n", "line 1: this may be a header"),
        ("a,b\nDatei\0,file\n", "line 2: holds NUL"),
        ("", "holds no terms"),
        ("de,en\n# None yet\n", "holds no terms"),
        ("de,en\nDatei,#N/A\n", "holds no terms. Skipped 1"),
        ("Datei = file\nAkte = record\n", "line 1: 'Datei = file' is no row"),
        ("Datei -> file\n", "line 1: .* is no row"),
        ("terms:\n  Datei: file\n", "line 1: .* is no row"),
        ('msgid "Datei"\nmsgstr "file"\n', "line 1: .* is no row"),
        ("| de | en |\n| Datei | file |\n", "line 1: .* is no row"),
        ("a,b\n,file\n", "line 2: 'file' has no source term"),
        ("fr,en\nfichier,file\n", "line 1: the header .* de and en"),
        ("de,fr\nDatei,fichier\n", "line 1: the header"),
        ("de,en\nSmith, Jones,Smith, Jones\n", "line 2: more cells"),
        ("Namesake\nSmith, Jones\n", "line 2: the ',' may end a cell"),
        ("Our terms\n\nDatei,file\n", "line 1: 'Our terms' may be a title"),
        ("term\nR&amp;D\n", "line 1: 'term' may be a title"),
        ("Quelle\nOtto\n", "line 1: 'Quelle' may be a heading or a term"),
        ("Akte,record\nde,en\nDatei,file\n", "line 2: this looks like a header"),
        ("1,Datei,file\n2,Akte,record\n", "line 1: the first column holds numbers"),
    ],
)
def test_mistakes_name_file_and_line(read, content, message):
    with pytest.raises(NamesakeError, match=f"terms.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "Deutscher Begriff;Erklärung;Englische Übersetzung\nDatei;auf der Platte;file\n",
        "Englischer Begriff;Deutscher Begriff\nfile;Datei\n",
        "Meaning,English term,German term\non a disk,file,Datei\n",
    ],
)
def test_a_header_in_words_gives_the_right_columns(read, content):
    assert read(content) == [("Datei", "file")]


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        ("Term,Meaning\nDatei,file\n", "term, Meaning", ("Datei", "file")),
        ("Term,Meaning\nDatei,file\n", "1,2", ("Datei", "file")),
        ("Term,Meaning\nDatei,on a disk\n", "Term", ("Datei", "Datei")),
        ("Title\nLinks,Rechts\nfile,Datei\n", "Rechts,Links", ("Datei", "file")),
        ("7,file,Datei\n", "3,2", ("Datei", "file")),
    ],
)
def test_an_option_names_the_columns(read, content, columns, expected):
    assert read(content, columns=columns) == [expected]


@pytest.mark.parametrize("columns", ["Term,Sense", "1,3", "0,1", "1,1", "1,2,3", "Term,"])
def test_columns_that_are_not_there_are_refused(read, columns):
    with pytest.raises(NamesakeError, match="--glossary-columns"):
        read("Term,Meaning\nDatei,file\n", columns=columns)


def test_unusable_rows_are_skipped_and_counted(read, capsys):
    errors = ["#N/A", "#NV", "#REF!", "#DIV/0!", "#NAME?", "#¡VALOR!", "#Н/Д", "Err:502", "n/a", "TBD", "-"]
    content = "Deutsch,English,Status,Status (fr),Forbidden\nDatei,file,approved,deprecated,no\n"
    content += "Datei,record,Deprecated\nAkte,dossier,veraltet: siehe Datei\nMappe,map,,,x\n#REF!,view\n"
    content += "veraltet,deprecated,forbidden characters abound\nRaute,#TAG\n"
    content += "".join(f"Wort{number},{error}\n" for number, error in enumerate(errors))
    assert read(content) == [("Datei", "file"), ("veraltet", "deprecated"), ("Raute", "#TAG")]
    assert capsys.readouterr().err.endswith(
        'terms.csv: 3 terms, from the columns "Deutsch" and "English". Skipped 3 marked as not to be used '
        "(lines 3, 4, 5). Skipped 12 with an error or a blank such as #N/A (lines 6, 9, 10, …).\n"
    )


def test_a_workbook_gives_what_its_cells_show(read, capsys):
    terms = [["Our terms"], [], ["en", "de"], ["file", " Datei "], ["#N/A", "Akte"], [365, 365]]
    content = workbook(Notes=[["Changed by", "Lena"]], Terms=terms, More=[["de", "en"], ["Tür", "door"]])
    assert read(content, "terms.xlsx") == [("Datei", "file"), ("365", "365"), ("Tür", "door")]
    assert 'the sheet "Notes" has no header that fits' in capsys.readouterr().err
    assert read(workbook(Only=[row.split(",") for row in ROWS.split()]), "terms.xlsx") == CLEAN
    with pytest.raises(NamesakeError, match="the sheets A, B, and none has a header"):
        read(workbook(A=[["Datei", "file"]], B=[["Akte", "record"]]), "terms.xlsx")


def test_bilingual_files_are_read_in_either_direction(read):
    catalog = (
        'msgid ""\nmsgstr "Language: de\\n"\nmsgid "file"\nmsgstr "Datei"\n#, fuzzy\nmsgid "a"\nmsgstr "b"\n'
    )
    assert read(catalog, "terms.po") == [("Datei", "file")]
    assert read(catalog, "terms.po", ("en", "de")) == [("file", "Datei")]
    with pytest.raises(NamesakeError, match="terms in en and de, not en and fr"):
        read(catalog, "terms.po", ("en", "fr"))
    memory = f'<tmx version="1.4"><header srclang="en"/><body>{UNIT.format("Datei", "file")}</body></tmx>'
    assert read(memory, "terms.tmx") == [("Datei", "file")]


@pytest.mark.parametrize("name", ["terms.yaml", "terms.json", "terms.ods", "terms.xlsx"])
def test_other_formats_are_refused(read, name):
    with pytest.raises(NamesakeError, match=f"{name}.* Save it"):
        read("Datei: file\n", name)


def test_tbx_maps_every_synonym_to_the_best_target(read):
    assert read(TBX, "terms.tbx") == [("Datei", "file"), ("Akte", "file"), ("freier Platz", "free space")]


def test_tbx_without_languages_gives_the_terms_of_its_own(read):
    assert {source for source, _ in read(TBX, "terms.tbx", ())} == {"Datei", "Akte", "freier Platz", "Ordner"}


def test_tbx_in_other_languages_is_refused(read):
    with pytest.raises(NamesakeError, match="no terms in fr, only in de-DE, en, de"):
        read(TBX, "terms.tbx", ("de", "fr"))


@pytest.mark.skipif("NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set")
def test_both_styles_of_the_tbx_sample_agree():
    folder = Path(os.environ["NAMESAKE_TEST_DATA"], "formats", "tbx")
    first, second = (read_glossary(path, "en", "es") for path in folder.glob("*.tbx"))
    assert first == second
    assert first[0][:2] == ("open cluster", "cúmulo abierto")
