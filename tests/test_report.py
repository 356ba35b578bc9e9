import csv
import re
import shutil

import pytest
from browser import chromium, open_page  # noqa: F401
from lxml import etree, html
from markdown_it import MarkdownIt
from reporting import read_table, write_everything, write_scores
from typesetting import needs_latex, typeset

from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.scores import Scores, save
from namesake.find.patterns import Patterns
from namesake.report.catalog import FIGURES, TABLE_FORMATS, TABLES
from namesake.report.cells import Grid, percent, rate_with_count
from namesake.report.conclusion import findings
from namesake.report.publish import publish
from namesake.report.results import Result, load_results
from namesake.report.tables import write_table
from namesake.text.files import write_json, write_lines, write_records

SCRIPT = "<script>alert('x')</script>"
MASKED = "masked<i>$x$"
URL = "http://a.org/index.jsp"
# Source, reference, and the baseline's output. The masked system's output is the reference.
SETS = {
    "train": [("3 von 4 auf " + URL, "three of 4 at " + URL, "")],
    "test": [
        *[(f"Seite {n} von 99", f"This is page {n} of 99", f"This is page {n} of 99") for n in range(10, 40)],
        *[(f"Nur {n}", f"Only {n}", "Only") for n in range(1, 10)],
        (f"{SCRIPT} Text", f"{SCRIPT} text", "<script> text"),
    ],
    "synthetic-url": [(f"={URL}", f"={URL}", "=http://a.org/index.jp")],
    "synthetic-emoji": [],
}
VALUES = {
    "synthetic-url": [{"context": 0, "label": "URL", "value": URL, "start": 1, "end": 1 + len(URL)}],
    "synthetic-emoji": [],
}


def perfect_record(source):
    masks = Patterns().find(source)
    emitted = [{"label": mask.label, "source": index} for index, mask in enumerate(masks)]
    return {"fell_back": False, "masks": masks, "emitted": emitted}


def score_set(folder, name):
    source, reference, baseline, masked, record = (folder / f"{name}.{end}" for end in "srbmj")
    for path, column in ((source, 0), (reference, 1), (baseline, 2), (masked, 1)):
        write_lines(path, [row[column] for row in SETS[name]])
    write_records(record, [perfect_record(row[0]) for row in SETS[name]])
    if name in VALUES:
        write_records(folder / f"{name}.values", VALUES[name])
    for system, hypothesis in (("baseline", baseline), (MASKED, masked), ("reference", reference)):
        output = folder / f"{hypothesis.name}.json"
        write_scores(
            source=source,
            reference=reference,
            hypothesis=hypothesis,
            record=record if system == MASKED else None,
            values=folder / f"{name}.values" if name in VALUES else None,
            output=output,
        )
        if name != "train":
            yield (system, name), output


def write_results(folder, inputs, scores, histories, sets, runs=None):
    page = {
        "experiment": SCRIPT,
        "config": {"note": SCRIPT, "folder": inputs, "sizes": (1, 2)},
        "provenance": {"versions": {"torch": "2.13"}, "data": {"test.de": "abc123"}, "hardware": "2 cores"},
    }
    write_everything(
        folder,
        scores,
        runs or {},
        histories,
        page,
        data={name: (inputs / f"{name}.s", inputs / f"{name}.r") for name in sets},
        values={name: inputs / f"{name}.values" for name in VALUES if name in sets},
        cleaning=inputs / "cleaning.json",
    )


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    scores = dict(pair for name in SETS for pair in score_set(folder, name))
    write_json(folder / "cleaning.json", {"read": {"toy": 9}, "dropped": {"empty": 2}, "kept": {"train": 7}})
    points = [{"update": 10 * n, "train_loss": 5 / n, "valid_loss": 6 / n} for n in (1, 2, 3)]
    history = {"parameters": 1234, "updates": 30, "best_update": 30, "validations": points}
    write_json(folder / "history.json", history)
    return folder, scores, dict.fromkeys(["baseline", MASKED], folder / "history.json")


@pytest.fixture(scope="module")
def experiment(tmp_path_factory, inputs):
    folder = tmp_path_factory.mktemp("experiment")
    write_results(folder, *inputs, SETS)
    return folder


def rows(folder, name):
    return ["|".join(row) for row in read_table(folder / "tables", name).to_numpy()]


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_scores_have_fixed_columns_and_the_reference_only_intact(experiment):
    scores = read_table(experiment / "tables", "scores")
    assert list(scores.columns) == ["system", "testset", "metric", "value", "low", "high", "n"]
    assert set(scores[scores["system"] == "reference"]["metric"]) == {"intact"}
    intact = scores.query("system == 'baseline' and testset == 'test' and metric == 'intact'").iloc[0]
    assert (intact["value"], intact["n"]) == ("75.00", "40")
    assert float(intact["low"]) < 75 < float(intact["high"])


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("cleaning", ["read|toy|9", "dropped|empty|2", "kept|train|7"]),
        ("data_sizes", ["train|1|5|5", "test|40|140|200"]),
        ("label_counts", ["NUMBER|1|69", "URL|1|0", "EMOJI|0|0"]),
        ("bleu", [f"{MASKED}|100.00"]),
        (
            "recall",
            [
                "baseline|test|NUMBER|86.96|69|86.96|69|",
                "baseline|test|MARKUP|50.00|2|50.00|2|few cases",
                "baseline|synthetic-emoji|EMOJI||0||0|no data",
                "reference|test|NUMBER|||100.00|69|",
            ],
        ),
        ("baseline_recall", ["baseline|NUMBER|87.0 (69)|no data", "baseline|URL|no data|0.0* (1)"]),
        (
            "number_errors",
            ["baseline|test|1|0|0|0|9|0|0.00|9|few cases", "baseline|test|2|60|0|0|0|0|100.00|60|"],
        ),
        ("synthetic_examples", [f"synthetic-url|0|{URL}|={URL}", "synthetic-emoji|||no data"]),
        (
            "mangled_urls",
            [f"baseline|synthetic-url|1|{URL}|http://a.org/index.jp|http://a.org/index.j[-s-]p"],
        ),
        ("mask_events", [f"{MASKED}|test|40|71|0|0|0|0"]),
        (
            "mask_recall",
            [f"{MASKED}|test|NUMBER|1|100.00|9|few cases", f"{MASKED}|test|NUMBER|2+|100.00|60|"],
        ),
        ("mask_order", [f"{MASKED}|test|31|0|0|0|100.00|31|few cases"]),
    ],
)
def test_table_rows(experiment, table, expected):
    assert set(expected) <= set(rows(experiment, table))


def test_tables_hold_only_the_systems_they_apply_to(experiment):
    def systems(table):
        return set(read_table(experiment / "tables", table)["system"])

    assert systems("baseline_recall") == {"baseline"}
    assert systems("mask_events") == systems("mask_recall") == systems("mask_order") == {MASKED}
    assert systems("bleu") == systems("number_errors") == {"baseline", MASKED}


def test_everything_is_written_with_the_same_bytes_again(experiment, inputs, tmp_path):
    write_results(tmp_path, *inputs, SETS)
    assert files(tmp_path) == files(experiment)
    tables = {f"tables/{name}.{suffix}" for name in TABLES for suffix in TABLE_FORMATS}
    assert set(files(tmp_path)) == {*tables, *(f"figures/{name}.svg" for name in FIGURES), "report.html"}


def test_with_nothing_to_show_every_table_has_its_header(inputs, tmp_path):
    write_results(tmp_path, inputs[0], {}, {}, [])
    assert (tmp_path / "tables/scores.tsv").read_text() == "system\ttestset\tmetric\tvalue\tlow\thigh\tn\n"
    assert "testset" in (tmp_path / "tables/mask_order.md").read_text()
    assert re.fullmatch("%.*\n", (tmp_path / "tables/mask_order.tex").read_text())
    assert "No system has a score" in (tmp_path / "report.html").read_text()


def test_outside_systems_need_no_history_no_network_and_not_every_set(inputs, tmp_path):
    folder, scores, _ = inputs
    outside = {"network": None, "swept": {}, "sweep": None}
    runs = {
        "vendor": {"system": "vendor", "settings": {}, **outside},
        "wrapped": {"system": "wrapped", "settings": {"masks": {}}, **outside},
    }
    own = {
        ("vendor", "synthetic-url"): scores["baseline", "synthetic-url"],
        ("wrapped", "test"): scores["baseline", "test"],
        **{key: path for key, path in scores.items() if key[0] == "reference"},
    }
    write_results(tmp_path, folder, own, {}, SETS, runs)
    assert set(read_table(tmp_path / "tables", "baseline_recall")["system"]) == {"vendor"}
    page = html.parse(tmp_path / "report.html").getroot()
    assert "vendor did not translate test." in page.get_element_by_id("conclusion").text_content()
    assert page.xpath("//section[@id='systems']//summary/text()[1]") == ["test ", "synthetic-url "]
    assert "Not translated by wrapped." in page.text_content()
    assert not page.xpath("//*[@id='training'] | //a[@href='#training']")


def test_the_main_set_is_one_that_a_system_translated():
    elsewhere = result("vendor", 70, 5)._replace(testset="news")
    [found] = findings([result("reference", 95, 1), elsewhere])
    assert found.claim == "vendor scores 70.0 (65.0 to 75.0)."


def test_the_comparison_and_recall_are_in_the_page(experiment):
    page = html.parse(experiment / "report.html").getroot()
    baseline, masked, reference = page.xpath("(//table[contains(@class, 'comparison')])[1]/tbody/tr/td[1]")
    assert (baseline.findtext("b"), masked.findtext("b")) == ("75.0*", "100.0*")
    assert masked.find("small").text_content().startswith("+25.0 p=0.00")
    assert masked.find("small").get("class") == "better"
    assert baseline.find("small") is reference.find("small") is None
    assert page.xpath("(//section[@id='recall']//tbody/tr)[1]/td/text()") == ["87.0", "50.0"]


def test_a_browser_filters_the_examples_and_runs_no_text(experiment, open_page):  # noqa: F811
    page = open_page(experiment / "report.html")
    assert page.locator(".example:visible").count() == 8
    page.get_by_role("button", name="Show more").click()
    assert page.locator(".example:visible").count() == page.locator(".example").count() > 8
    page.select_option("[name=testset]", "synthetic-url")
    page.select_option("[name=system]", "baseline")
    assert page.locator(".example:visible .chip code").all_inner_texts() == [URL, "http://a.org/index.jp"]
    page.select_option("[name=testset]", "")
    page.select_option("[name=label]", "MARKUP")
    assert page.locator(".example:visible dd").first.inner_text() == f"{SCRIPT} Text"


def test_only_a_perfect_score_reads_as_100():
    assert [percent(value) for value in (100, 99.999, 12.346)] == ["100.00", "99.99", "12.35"]
    assert [rate_with_count(49, cases) for cases in (49, 50)] == ["100.0* (49)", "98.0 (50)"]


AWKWARD = [
    "=1+1",
    "+1",
    "-1",
    "@a",
    " =1",
    "'a",
    '"open',
    "NA",
    "007",
    "a|b",
    "*a* _b_ `c` [d](e)",
    "a\\|",
    SCRIPT,
]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    write_table(tmp_path, "bleu", Grid(["=name", "n"], [[text, 1] for text in [*AWKWARD, "a\tb\rc"]]))
    with (tmp_path / "bleu.tsv").open(newline="") as stream:
        cells = list(csv.reader(stream, delimiter="\t"))
    assert [row[0] for row in cells[:6]] == ["'=name", "'=1+1", "'+1", "'-1", "'@a", "' =1"]
    assert {line.count("\t") for line in (tmp_path / "bleu.tsv").read_text().splitlines()} == {1}
    assert list(read_table(tmp_path, "bleu")["=name"]) == [*AWKWARD, "a\\tb\\rc"]


def test_a_negative_figure_stays_a_number_in_a_spreadsheet(tmp_path):
    write_table(tmp_path, "bleu", Grid(["difference"], [["-1.50"], ["-1.50+A1"]]))
    assert (tmp_path / "bleu.tsv").read_text().splitlines()[1:] == ["-1.50", "'-1.50+A1"]


def test_text_stays_text_in_markdown(tmp_path):
    write_table(tmp_path, "bleu", Grid(["name", "n"], [[text, 1] for text in AWKWARD]))
    page = html.fromstring(MarkdownIt().enable("table").render((tmp_path / "bleu.md").read_text()))
    assert [cell.text for cell in page.xpath("//td[1]")] == [text.strip() for text in AWKWARD]


@needs_latex
def test_every_table_compiles_in_two_columns(experiment, tmp_path):
    assert "index.jsp" in typeset(tmp_path, (experiment / "tables").glob("*.tex"))


def test_the_report_shows_text_as_text_and_needs_no_network(experiment):
    page = html.parse(experiment / "report.html").getroot()
    assert page.xpath("//section/@id")[0] == "conclusion"
    assert page.findtext(".//h1") == SCRIPT
    assert f"{SCRIPT} Text" in [cell.text_content() for cell in page.xpath("//dd")]
    assert (len(page.xpath("//script")), len(page.xpath("//i"))) == (1, 0)
    assert len(page.xpath("//section[@id='training']//svg")) == 2
    assert page.xpath("//*[@id='table-bleu']") and not page.xpath("//*[@id='table-ablation']")
    links = page.xpath("//@src | //@*[contains(name(), 'href')]")
    assert all(link.startswith(("#", "data:")) for link in links)
    assert page.xpath("//del/text()") == ["s"]
    assert any("</script>" in text for text in page.xpath("//mark[@class='fault']/text()"))
    for detail in ("abc123", "2 cores", "tok:13a", "1,234"):
        assert detail in page.text_content()


def test_figures_name_the_systems_as_they_are(experiment):
    for name in FIGURES.keys() - {"entity_rich"}:
        assert MASKED in etree.parse(experiment / f"figures/{name}.svg").getroot().itertext()


def result(system, value, margin):
    resampled = [value + margin * (step - 50) / 50 * (-1) ** len(system) for step in range(101)]
    score = Estimate(value, value - margin, value + margin, 30, "", resampled)
    return Result(system, "test", Scores(30, 1, {"intact": score}))


def test_the_conclusion_names_a_leader_only_when_the_paired_test_does():
    [clear] = findings([result("baseline", 70, 5), result("guarded", 90, 5), result("reference", 95, 1)])
    assert clear.claim == "guarded leads."
    assert "more than chance" in clear.evidence
    assert "only 30 cases" in clear.evidence
    assert "The human reference scores 95.0 (94.0 to 96.0)." in clear.evidence
    [close] = findings([result("baseline", 88, 5), result("guarded", 90, 5), result("weak", 10, 5)])
    assert close.claim == "guarded is ahead of weak, but cannot be told from baseline."
    assert "within chance" in close.evidence
    [unclear] = findings([result("baseline", 88, 5), result("guarded", 90, 5)])
    assert unclear.claim == "No clear leader: guarded cannot be told from baseline."
    assert "more than chance" not in unclear.evidence
    # These two rise and fall together over the resamples, so the paired test tells them apart.
    [narrow] = findings([result("baseline", 88, 5), result("masked", 90, 5)])
    assert narrow.claim == "masked leads."
    [tie] = findings([result("baseline", 70, 5), result("masked", 100, 0), result("guarded", 100, 0)])
    assert tie.claim == "masked and guarded tie for the lead."


def test_a_sweep_is_chosen_on_validation_though_another_point_is_better_on_test(tmp_path):
    values = {("a", "valid"): 60, ("bb", "valid"): 50, ("a", "test"): 40, ("bb", "test"): 90}
    files = {key: tmp_path / "-".join(key) for key in values}
    for key, value in values.items():
        save(files[key], Scores, result(key[0], value, 1).scores)
    runs = {
        name: {"system": name, "sweep": "s", "swept": {"x": name}, "choose_by": "intact"}
        for name, _ in values
    }
    intact, sweeps = findings(load_results(files, runs))
    assert intact.claim == "a scores 40.0 (39.0 to 41.0)."
    assert sweeps.claim == "Chosen on the validation set: a."


def test_publish_replaces_the_destination_and_leaves_out_corpus_lines(experiment, tmp_path):
    folder, published = tmp_path / "demo", tmp_path / "published/demo"
    shutil.copytree(experiment, folder)
    write_lines(published / "stale.txt", ["old"])
    write_lines(folder / "config.yaml", ["experiment: demo"])
    with pytest.raises(NamesakeError, match=r"provenance\.json is missing"):
        publish(folder, published)
    assert set(files(published)) == {"stale.txt"}

    write_json(folder / "provenance.json", {})
    publish(folder, published)
    quoting = ("mangled_urls", "synthetic_examples", "entity_examples")
    private = {f"tables/{name}.{end}" for name in quoting for end in TABLE_FORMATS}
    assert set(files(published)) == set(files(folder)) - private - {"report.html"}
    assert not any(URL.encode() in content for content in files(published).values())
    assert list(published.parent.iterdir()) == [published]
    with pytest.raises(NamesakeError, match="would delete"):
        publish(folder, tmp_path)
