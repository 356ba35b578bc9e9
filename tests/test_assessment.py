"""The round trip of direct assessment. Every score here is made up by a rule, and none is a person's."""

import csv
import random

import pytest
from reporting import read_table
from typer.testing import CliRunner

from namesake.cli import app
from namesake.evaluation.assessment import spoilt
from namesake.text.files import write_lines

LINES = range(90)
OUTPUTS = {
    "strong": [f"g{n} h{n} i{n} j{n} k{n} l{n}" for n in LINES],
    "twin": [f"g{n} h{n} i{n} j{n} k{n} l{n}" for n in LINES],
    "weak": [f'=g{n}, "h{n}" i{n} j{n} 猫 {n}' for n in LINES],
}


def assess(*arguments):
    return CliRunner().invoke(app, ["assess", *map(str, arguments)])


def export(folder, *options):
    write_lines(folder.parent / "source", [f"Satz {n}" for n in LINES])
    for name, lines in OUTPUTS.items():
        write_lines(folder.parent / name, lines)
    systems = [f"--hypothesis={name}={folder.parent / name}" for name in OUTPUTS]
    return assess("export", folder, "--source", folder.parent / "source", *systems, "--assessors=3", *options)


@pytest.fixture
def folder(tmp_path):
    assert export(tmp_path / "study").exit_code == 0
    return tmp_path / "study"


def rows_of(folder, number):
    with (folder / f"sheets/assessor-{number}.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def fill(folder, number, rule, delimiter=","):
    header, *rows = rows_of(folder, number)
    with (folder / f"sheets/assessor-{number}.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(
            [header, *sorted([*r[:3], rule(r[2])] for r in rows)]
        )


def quality(text):
    return 2 if text in OUTPUTS["strong"] else 1 if text.removeprefix("'") in OUTPUTS["weak"] else 0


def test_sheets_are_blind_shuffled_safe_and_the_same_for_a_seed(folder):
    _, *rows = rows_of(folder, 1)
    qualities = [quality(row[2]) for row in rows]
    assert [qualities.count(level) for level in (0, 1, 2)] == [10, 30, 30]
    assert 0 in qualities[:35] and qualities[:20:2] != [2] * 10
    assert not any(name in cell or cell.startswith("=") for row in rows for cell in row for name in OUTPUTS)
    export(folder.parent / "again"), export(folder.parent / "other", "--seed=2")
    assert rows_of(folder.parent / "again", 1) == rows_of(folder, 1) != rows_of(folder.parent / "other", 1)
    assert "may hold people's scores" in str(export(folder).exception)


def test_a_harsh_and_a_mild_assessor_agree_and_a_careless_one_is_left_out(folder):
    chance = random.Random(1)
    fill(folder, 1, lambda text: 10 * quality(text))
    fill(folder, 2, lambda text: f"{40 + 25 * quality(text)},0", delimiter=";")
    fill(folder, 3, lambda text: chance.randint(0, 100))
    assert "| strong " in assess("score", folder).stdout
    means, pairs, assessors = (
        read_table(folder / "tables", name).to_numpy().tolist()
        for name in ("assessment", "assessment_pairs", "assessors")
    )
    assert means[0] == ["strong", "55.0", "1.000", "1.000", "1.000", "60"]
    assert means[2] == ["weak", "37.5", "-1.000", "-1.000", "-1.000", "60"]
    assert pairs[:2] == [
        ["strong", "twin", "0.000", "1.000", "1.000"],
        ["strong", "weak", "2.000", "0.001", "0.001"],
    ]
    assert [row[-1] for row in assessors] == [
        "counted",
        "counted",
        "the spoilt translations did not score lower",
    ]


def test_a_line_with_a_score_missing_counts_for_no_system(folder):
    skipped = next(row[2] for row in rows_of(folder, 1) if quality(row[2]) == 1)
    fill(folder, 1, lambda text: "" if text == skipped else 10 * quality(text))
    assert assess("score", folder).exit_code == 0
    assert set(read_table(folder / "tables", "assessment")["n"]) == {"29"}


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("101", "line 2: the score is '101'"),
        ("nan", "is 'nan'"),
        ("", "has a score."),
        ("50", "No sheet can"),
    ],
)
def test_faulty_scores_are_named(folder, cell, message):
    fill(folder, 1, lambda text: cell)
    assert message in str(assess("score", folder).exception)


def test_a_sheet_of_another_export_or_one_filled_twice_is_refused(folder):
    export(folder.parent / "other", "--seed=2")
    fill(folder, 1, quality)
    for study, message in ((folder.parent / "other", "has no item"), (folder, "also has a score")):
        (study / "sheets/back.csv").write_bytes((folder / "sheets/assessor-1.csv").read_bytes())
        assert message in str(assess("score", study).exception)


@pytest.mark.parametrize("text", ["one", "one two three four five", "这是一个很长的句子", "…"])
def test_a_spoilt_text_always_differs(text):
    assert all(
        spoilt(text, other, random.Random(seed)) != text for other in (text, "x y") for seed in range(20)
    )
