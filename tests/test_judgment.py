"""Entity F1 against human judgment, on a campaign of four systems."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from lxml import html
from reporting import read_table

from namesake.corpus.submissions import read_human_scores
from namesake.errors import NamesakeError
from namesake.evaluation.correlation import correlate
from namesake.evaluation.scoring import score_submission
from namesake.pipeline.judgment import JudgmentPlan
from namesake.report.catalog import FIGURES, JUDGMENT_FIGURES
from namesake.text.files import write_lines, write_records

REPOSITORY = Path(__file__).parent.parent
# It takes every capitalised word for a person.
TAGGER = r"""
import json, re, sys
for line in sys.stdin:
    print(json.dumps([[*word.span(), "PERSON"] for word in re.finditer(r"[A-Z]\w+", line)]), flush=True)
"""
REFERENCE = ["Ann met Bob", "Eve met Dan"]
# The output and the human score. Entity F1 is 100, 75, 50 and 25.
SYSTEMS = {
    "best.1": (REFERENCE, 0.3),
    "good.2": (["Ann met Bob", "Eve met Don"], -0.1),
    "fair.3": (["Ann met Bob", "Eva met Don"], 0.1),
    "poor.4": (["Ann met Rob", "Eva met Don"], -0.3),
}


def campaign(folder, outputs="system-outputs/lt-en", **changes):
    write_lines(folder / "wmt/references/news-lten-ref.en", REFERENCE)
    for system, (lines, _) in SYSTEMS.items():
        write_lines(folder / f"wmt/{outputs}/news.{system}.lt-en", lines)
    scores = [f"lt-en {human} {system}" for system, (_, human) in SYSTEMS.items()]
    write_lines(folder / "human.csv", ["LP HUMAN SYSTEM", *scores, "lt-en 0.0 absent.5"])
    judgment = {"pairs": ["lt-en", "zh-en"], "test_set": "news", "folders": ["elsewhere", "wmt"]}
    return {
        "experiment": "judged",
        "data_folder": str(folder),
        "judgment": judgment | {"human_scores": "human.csv"} | changes,
        "taggers": {
            "en": {"type": "command", "model": "capitals", "command": [sys.executable, "-c", TAGGER]}
        },
    }


def test_the_workflow_publishes_the_correlation_and_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "judged.yaml").write_text(yaml.safe_dump(campaign(tmp_path / "data")))
    command = [sys.executable, "-m", "snakemake", "-s", REPOSITORY / "Snakefile", "-c1", "publish"]
    done = subprocess.run(
        [*command, "--configfile", "judged.yaml"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "The pair zh-en is left out: there is no references/news-zhen-ref.en." in done.stderr

    published = tmp_path / "results/published/judged"
    submissions = read_table(published / "tables", "submissions")
    assert list(submissions["entity_f1"]) == ["100.00", "50.00", "75.00", "25.00"]
    assert list(submissions["human"]) == ["0.300", "0.100", "-0.100", "-0.300"]
    scored, left_out = read_table(published / "tables", "correlation").to_dict("records")
    assert (scored["systems"], scored["pearson"], scored["spearman"]) == ("4", "0.8000", "0.8000")
    assert scored["signature"].startswith("tagger:command:capitals|match:type+surface")
    assert scored["note"] == "incomplete: there is no output of absent.5"
    assert (left_out["pair"], left_out["systems"], left_out["pearson"]) == ("zh-en", "0", "")
    assert "lt-en, r = 0.8000" in (published / "figures/judgment.svg").read_text()
    assert not any(str(tmp_path) in file.read_text() for file in published.rglob("*.*"))

    page = html.parse(tmp_path / "results/judged/report.html").getroot()
    assert "Pearson correlation is 0.8000 over 4 systems." in page.text_content()
    assert "fair.3" in page.xpath("//td/text()")

    command[-1:] = ["--report", "all.html", "--configfile", "judged.yaml"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    shown = (tmp_path / "all.html").read_text(encoding="utf-8")
    for caption in ("follows human judgment", "least-squares fit", "Tab-separated", "95% interval of"):
        assert caption in shown


def test_every_figure_has_a_caption_for_snakemakes_report():
    captions = {path.stem for path in (REPOSITORY / "rules/captions").iterdir()}
    assert captions == {*FIGURES, *JUDGMENT_FIGURES, "page", "table", "workflow"}


def test_the_layout_of_the_public_archive_is_read(tmp_path):
    plan = JudgmentPlan(campaign(tmp_path, outputs="system-outputs/news/lt-en"))
    assert plan.submissions == [("lt-en", system) for system in SYSTEMS]


def test_the_shipped_config_names_five_pairs_and_runs_on_those_that_are_there(tmp_path):
    systems = [f"system.{number}" for number in range(4)]
    write_lines(tmp_path / "wmt19/DA-syslevel.csv", ["LP HUMAN SYSTEM", *(f"en-cs 0 {s}" for s in systems)])
    write_lines(tmp_path / "wmt19/references/newstest2019-encs-ref.cs", [])
    for system in systems:
        write_lines(tmp_path / f"wmt19/system-outputs/en-cs/newstest2019.{system}.en-cs", [])
    config = yaml.safe_load((REPOSITORY / "configs/xie-judgment.yaml").read_bytes())
    plan = JudgmentPlan(config | {"data_folder": str(tmp_path)})
    assert [pair for pair, notice in plan.notices.items() if notice] == ["en-de", "zh-en", "en-ru", "lt-en"]
    assert plan.submissions == [("en-cs", system) for system in systems]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pairs": ["en-de"]}, "add `taggers.de`"),
        ({"pairs": ["lten"]}, "two language codes"),
        ({"foldres": []}, "Did you mean `folders`"),
        ({"human_scores": "nowhere"}, "nowhere. Put the human scores there"),
        ({"folders": ["elsewhere"]}, "No pair has its files"),
    ],
)
def test_a_mistake_in_the_config_is_named(tmp_path, changes, message):
    with pytest.raises(NamesakeError, match=message):
        JudgmentPlan(campaign(tmp_path, **changes))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["lt-en 0.1 a"], "line 1: name the columns"),
        (["LP HUMAN SYSTEM", "lt-en good a"], "line 2: write 3 columns"),
        (["LP HUMAN SYSTEM", "", "lt-en 0.1"], "line 3: write 3 columns"),
        (["LP HUMAN SYSTEM", "lt-en 0.1 <b>a"], "line 2: name the system"),
        (["LP HUMAN SYSTEM", "lt-en 0.1 a", "lt-en 0.2 a"], "line 3: a has a score"),
    ],
)
def test_a_bad_line_of_human_scores_is_named(tmp_path, lines, message):
    write_lines(tmp_path / "human", lines)
    with pytest.raises(NamesakeError, match=message):
        read_human_scores(tmp_path / "human")


def test_a_reference_without_entities_is_refused(tmp_path):
    text, names = tmp_path / "text", tmp_path / "names"
    write_lines(text, ["no names"])
    write_records(names, [[]])
    files = {"reference": text, "hypothesis": text, "reference_entities": names, "hypothesis_entities": names}
    with pytest.raises(NamesakeError, match="toy finds no entity"):
        score_submission(files, tagger_name="toy", seed=1)


def test_equal_scores_have_no_correlation():
    assert correlate([50, 50, 50, 50], [1, 2, 3, 4]) is None
