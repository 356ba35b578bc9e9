"""Write the published results into the manual, under each comment that asks for them.

python docs/tables.py

<!-- scores: EXPERIMENT SET METRIC... [systems=A,B] -->
<!-- correlation: EXPERIMENT -->
"""

import csv
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PLACE = re.compile(r"(<!-- (scores|correlation): (.+) -->\n)(?:\|.*\n)*")
HEADINGS = {"bleu": "BLEU", "chrf": "chrF", "entity_f1": "entity F1", "m_eta": "M-ETA"}


def published(experiment: str, table: str) -> list[dict[str, str]]:
    path = ROOT / "results" / "published" / experiment / "tables" / f"{table}.tsv"
    with path.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def scores(experiment: str, testset: str, *columns: str) -> list[list[str]]:
    metrics = [column for column in columns if "=" not in column]
    found = {
        (row["system"], row["metric"]): row
        for row in published(experiment, "scores")
        if row["testset"] == testset
    }
    chosen = [name for column in columns if "=" in column for name in column.partition("=")[2].split(",")]

    def cell(system: str, metric: str) -> str:
        if not (row := found.get((system, metric))):
            return ""
        # Only a perfect score reads 100.
        value = f"{min(float(row['value']), 99.9):.1f}" if float(row["value"]) < 100 else "100"
        return f"{value} (of {float(row['n']):,.0f})" if metric == "intact" else value

    return [
        ["system", *(HEADINGS.get(metric, metric) for metric in metrics)],
        *(
            [
                "human reference" if system == "reference" else f"`{system}`",
                *(cell(system, metric) for metric in metrics),
            ]
            for system in chosen or dict.fromkeys(system for system, _ in found)
        ),
    ]


def correlation(experiment: str) -> list[list[str]]:
    rows = (row for row in published(experiment, "correlation") if row["pearson"])
    return [
        ["pair", "systems", "Pearson (95% interval)"],
        *(
            [
                row["pair"],
                row["systems"],
                "{:.2f} ({:.2f} to {:.2f})".format(*(float(row[key]) for key in ("pearson", "low", "high"))),
            ]
            for row in rows
        ),
    ]


def filled(page: str) -> str:
    def table(place: re.Match[str]) -> str:
        header, *rows = (scores if place[2] == "scores" else correlation)(*place[3].split())
        rule = ["---", *["---:"] * (len(header) - 1)]
        return place[1] + "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    return PLACE.sub(table, page)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


if __name__ == "__main__":
    for path in pages():
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
