"""Which names a model met in training."""

from collections.abc import Iterable

import ahocorasick

from namesake.find.glossary import Entry, Glossary, fold


def occurring(names: Iterable[str], lines: Iterable[str]) -> set[str]:
    """The names that stand in some line as whole words, also inside a longer name."""
    folded = {name: fold(name).strip() for name in names}
    pending = {text: Glossary([Entry(text, text)]) for text in folded.values() if text}
    if not pending:
        return set()
    automaton = ahocorasick.Automaton()
    for text in pending:
        automaton.add_word(text, text)
    automaton.make_automaton()
    for line in lines:
        # The automaton finds substrings quickly, and a glossary knows where words end in every script.
        for text in {text for _, text in automaton.iter(fold(line)) if text in pending}:
            if pending[text].find(line):
                del pending[text]
    return {name for name, text in folded.items() if text and text not in pending}
