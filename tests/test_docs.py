"""The manual's links lead somewhere, and its result tables are the published ones."""

import re
import runpy

import pytest
from workflow import REPOSITORY

TABLES = runpy.run_path(str(REPOSITORY / "docs" / "tables.py"))
PAGES = [*TABLES["pages"](), REPOSITORY / "CHANGELOG.md"]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_result_tables_are_the_published_ones(page):
    assert TABLES["filled"](text_of(page)) == text_of(page), "Run python docs/tables.py"


def test_a_changed_figure_is_noticed():
    readme = text_of(REPOSITORY / "README.md")
    changed = readme.replace("| `guarded` | 100 (", "| `guarded` | 99 (")
    assert changed != readme == TABLES["filled"](changed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|``.*?``|`[^`\n]*`", "", text_of(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", text_of(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], (
                path,
                anchor,
            )


def test_the_code_names_only_pages_that_exist():
    files = [
        *REPOSITORY.glob("configs/*.yaml"),
        *REPOSITORY.glob("src/**/*.py"),
        *REPOSITORY.glob("benchmarks/**/*.py"),
    ]
    named = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", text_of(file))}
    assert named and not [name for name in named if not (REPOSITORY / name).exists()]
