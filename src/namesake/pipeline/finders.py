"""The span sources of a job."""

from collections.abc import Mapping
from typing import Any

from namesake.find.finder import Finder, read_entries
from namesake.find.glossary import Glossary
from namesake.find.patterns import Patterns


def load_finder(files: Mapping[str, str], settings: Mapping[str, Any]) -> Finder:
    """From any `dictionary` and `glossary` file, and the settings `patterns` and `languages`."""
    terms = []
    if glossary := files.get("glossary"):
        from namesake.find.glossary_files import read_glossary  # Slow to import, and seldom needed.

        terms = read_glossary(glossary, settings["languages"]["source"], settings["languages"]["target"])
    names = read_entries(files.get("dictionary"))
    return Finder(Patterns(settings["patterns"]), Glossary(terms), Glossary(names))
