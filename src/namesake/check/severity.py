"""Which lost and invented spans are errors, and which a translator may have meant.

A span that is only guessed from its shape may be reworded. A near copy of it is a slip, and so an error.
"""

import html
import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from namesake.check.addresses import (
    has_misspelt_host,
    is_example,
    is_localised,
    is_new_example,
    is_template,
    may_add_address,
    may_replace_address,
    names_file_type,
)
from namesake.check.copies import Search
from namesake.check.formatting import reformatted
from namesake.check.problems import Problem, Severity
from namesake.check.usage import explains_escape, is_printf_usage, stands_for_any
from namesake.find import labels
from namesake.find.structure import VOID_TAGS
from namesake.find.tags import LONE_WORD, WORD_TAGS, WORDS_IN_BRACKETS, forbids_translation
from namesake.find.templates import is_guessed

# Comparing each lost span with each invented one takes quadratic time, and so does searching for each.
_MOST_COMPARED = 30
_MOST_GRADED = 300
_LONGEST_SLIP = 200
_KINDS = ("lost", "invented", "changed", "nesting")
_ADDRESSES = ("URL", "EMAIL", labels.PATH, labels.HANDLE)
_GUESSED = (*_ADDRESSES, labels.OPTION, labels.SHORTCODE, "PLACEHOLDER")
_ESCAPED_QUOTES = ('\\"', "\\'")
# In gettext, the translation of this is a list of people.
_CREDITS = re.compile(r"(?i)translator[-_ ]credits|your emails")
# A translation may name one of these once less, with a pronoun in its place.
_NAMES = ("IDENTIFIER", "VERSION", "URL", "EMAIL", labels.OPTION, labels.PATH)
_CODE_WORD = re.compile(r"[\w./@=~‐-―-]*\w")
_COPYRIGHT = re.compile(r"(?i)\(c\)|&copy;|copyright")
# Signs that are typed in letters too. Any other emoji is a picture.
_SIGNS = "©®™↔↕↖↗↘↙⬅➡⬆⬇"
_BEFORE_ENDING = re.compile(r"""(?<=[\w…]["'”»’>])""")
_ENVIRONMENT = re.compile(r"\$([A-Z][A-Z0-9_]+)")
_IN_BRACKETS = re.compile(r"[(（][^()（）]{0,40}\Z")
_PRINTF = re.compile(r"%%|%(?!-[a-z]{3})[-+#0-9.]*[A-Za-z]")
# The start of a word, as in the heading `%MEM`, or a word between two directives: `%BWARNING%b`.
_RUNS_INTO_WORD = re.compile(r"%[A-Z](?=[A-Z]{2}\b)|%[A-Z]{3,}%(?=[a-z]\b)")
_ABOUT_BRACES = re.compile(r"\bbraces?\b|(?i:curly) bracket")
_FILE_ENDINGS = re.compile(r"(?:\*?\.\w+/?)+")
_TARGET = re.compile(r"(?::[\w:+.-]+:)?`([^<>`]+)`_*")


class Grader:
    """Grades the problems of one line."""

    def __init__(self, search: Search, languages: tuple[str, str], source: str, output: str) -> None:
        self._search, self._languages, self._source, self._output = search, languages, source, output
        self._has_new_path = False
        self._stand_ins: set[str] = set()

    def graded(self, problems: Sequence[Problem]) -> list[Problem]:
        """Without those that are none, such as a word in angle brackets that was translated."""
        meant = {*self._replaced(problems), *reformatted(self._source, self._output, problems)}
        lost_labels = {problem.label for problem in problems if problem.kind == "lost"}
        meant.update(self._named_less_often(problems))
        self._has_new_path = any(p.kind == "invented" and p.label == labels.PATH for p in problems)
        lost = [problem for problem in problems if problem.kind == "lost"][:_MOST_COMPARED]
        self._stand_ins = {_family(p.label) for p in lost if p.label in _GUESSED and self._is_stand_in(p)}
        graded = []
        for problem in problems[:_MOST_GRADED]:
            severity: Severity | None = problem.severity
            is_graded = problem.kind in _KINDS and not self._is_users(problem)
            if is_graded and self._is_bracketed_word(problem):
                continue
            if is_graded and severity == "error":
                is_new = problem.kind == "invented"
                severity = self._invented(problem, lost_labels) if is_new else self._lost(problem)
                severity = "warning" if severity and problem in meant else severity
                severity = "error" if severity == "warning" and self._is_misspelt(problem) else severity
            if severity:
                graded.append(problem._replace(severity=severity))
        return [*graded, *problems[_MOST_GRADED:]]

    def _is_misspelt(self, problem: Problem) -> bool:
        is_host = problem.label == labels.CODE and problem.text.endswith((".com", ".org", ".net"))
        is_address = problem.kind == "lost" and (is_host or problem.label in ("URL", "EMAIL"))
        return is_address and has_misspelt_host(problem.text, self._source, self._output, self._languages[1])

    def _line_of(self, problem: Problem) -> str:
        return self._output if problem.kind == "invented" else self._source

    def _is_users(self, problem: Problem) -> bool:
        return self._search.is_users(self._line_of(problem), problem.span)

    def _lost(self, problem: Problem) -> Severity:
        label, text = problem.label, problem.text
        if self._holds_accelerator(text):
            is_meant = True
        elif label == labels.CODE:
            is_meant = not (text[0] == ":" or forbids_translation(text))
        elif label in labels.MARKS:
            # A link is broken where its target is: an opening `[` is lost only along with that.
            is_meant = not text.strip("*_~`[!")
        elif label == "MARKUP" and text[0] == "&":
            is_meant = self._is_spelt_otherwise(text)
        elif label == "MARKUP":
            is_meant = self._lone_word(text) in WORD_TAGS
        elif label == "EMOJI":
            is_meant = text in "®™" or (text == "©" and bool(_COPYRIGHT.search(self._source + self._output)))
        elif label in _GUESSED:
            is_meant = self._is_stand_in(problem) or self._is_named_otherwise(text) or text in _ESCAPED_QUOTES
        else:
            is_heading = label == labels.BLOCK_MARK and text != "|"
            is_meant = is_heading or label in (labels.HASHTAG, labels.FOREIGN)
        return "warning" if is_meant else "error"

    def _invented(self, problem: Problem, lost_labels: set[str]) -> Severity | None:
        label, text = problem.label, problem.text
        if _CREDITS.fullmatch(self._source) or (label == "URL" and "://-" in text):
            return None
        if is_guessed(text) and _BEFORE_ENDING.match(self._output, problem.span.start):
            return None  # A case ending, as in Finnish `"%s":een`.
        if label in labels.MARKS or text in _ESCAPED_QUOTES or self._is_addition(problem, lost_labels):
            return "warning"
        if label in labels.FAMILY_LABELS or (label == "PLACEHOLDER" and is_guessed(text)):
            is_word = label == labels.CODE and text[0] not in "<`:" and label not in lost_labels
            return None if is_word or self._output.count(text) <= self._source.count(text) else "warning"
        if label == "URL" and re.fullmatch(r"(?:[A-Z][^./]*|[^./])\.[^./]+", text):
            # Abbreviations run together, as in `Julk.info` and `p.com.`.
            return "warning"
        return "warning" if label == "MARKUP" and text[0] == "&" and html.unescape(text) != text else "error"

    def _is_stand_in(self, lost: Problem) -> bool:
        """Whether the span only shows what a user might write, or is an address that each language has."""
        label, text, source = lost.label, lost.text, self._source
        if label in ("URL", "EMAIL"):
            if is_template(text) or may_replace_address(source):
                return True
        elif text[0] == "%" and label == "PLACEHOLDER":
            return bool(_RUNS_INTO_WORD.match(source, lost.span.start))
        elif text[0] == "{" and is_printf_usage(source):
            return True
        elif (
            label == labels.PATH
            and _FILE_ENDINGS.fullmatch(text)
            and len(text) < 10
            and not self._has_new_path
        ):
            return not self._has_slip(text)
        elif stands_for_any(text, source):
            return text[:4].isupper() or text[0] in "${" or not self._has_slip(text)
        return (
            label in _ADDRESSES and is_example(source[: lost.span.start], text) and not self._has_slip(text)
        )

    def _has_slip(self, text: str) -> bool:
        """Whether the output has the text but for one character."""
        if not 6 < len(text) <= _LONGEST_SLIP:
            return False
        return fuzz.partial_ratio(text, self._output) > 100 - 101 / len(text)

    def _holds_accelerator(self, text: str) -> bool:
        """Whether the label's marker has moved into the span: `~/.&netrc`."""
        marks = (mark for mark in "&_" if mark in self._source and mark not in text)
        return text not in self._output and any(text in self._output.replace(mark, "") for mark in marks)

    def _is_addition(self, problem: Problem, lost_labels: set[str]) -> bool:
        """Whether a translator may have added the span, and no program minds."""
        label, text = problem.label, problem.text
        if label == "EMOJI":
            is_gloss = _IN_BRACKETS.search(self._output, max(problem.span.start - 50, 0), problem.span.start)
            return label not in lost_labels and bool(text in _SIGNS or is_gloss)
        if explains_escape(text, self._source) or (text == "\\\\" and "\\" in self._source):
            return True
        if label == "PLACEHOLDER" and text[0] in "{$" and label in self._stand_ins:
            return True
        if label == "PLACEHOLDER" and text[0] == "{":
            return is_printf_usage(self._source) or bool(_ABOUT_BRACES.search(self._source))
        if _RUNS_INTO_WORD.match(self._output, problem.span.start):
            return bool(_RUNS_INTO_WORD.search(self._source))
        if variable := _ENVIRONMENT.fullmatch(text):
            return label not in lost_labels and variable[1] in self._source and "$" not in self._source
        if label in ("URL", "EMAIL"):
            return may_add_address(self._source) or "URL" in self._stand_ins
        if label == "PLACEHOLDER" and _PRINTF.fullmatch(text) and label not in lost_labels:
            # A source with a bare percent sign, as in `Use%`, is no format. A declared one is judged later.
            return "%" in self._source and not _PRINTF.search(self._source) and "%(" not in self._source
        return False

    def _named_less_often(self, problems: Sequence[Problem]) -> Iterator[Problem]:
        """Lost names that the output still has, with nothing in it that could be a damaged copy."""
        invented = {problem.label for problem in problems if problem.kind == "invented"}
        lost = [p for p in problems if p.kind == "lost" and p.label in _NAMES and p.label not in invented]
        lost = [problem for problem in lost[:_MOST_COMPARED] if problem.text in self._output]
        if not lost:
            return
        new = set(_CODE_WORD.findall(self._output)) - set(_CODE_WORD.findall(self._source))
        for problem in lost:
            text = problem.text
            slips = (w for w in new if Levenshtein.distance(text, w, score_cutoff=2) <= 1 + (len(text) > 4))
            is_kept = re.search(rf"(?<![A-Za-z0-9/.-]){re.escape(text)}(?![A-Za-z0-9/]|[.-]\w)", self._output)
            if is_kept and not any(len(word) > 2 or not word.isalpha() for word in slips):
                yield problem

    def _is_bracketed_word(self, problem: Problem) -> bool:
        """As `<object>` and `<file1>` are in a usage line, where the other side has such words too."""
        line, (start, end, label) = self._line_of(problem), problem.span
        if label == "MARKUP":
            word = self._lone_word(problem.text)
            fits = word in WORD_TAGS or (problem.kind == "invented" and word not in (None, *VOID_TAGS))
            other = self._source if problem.kind == "invented" else self._output
            return fits and bool(WORDS_IN_BRACKETS.search(other))
        if label not in ("IDENTIFIER", labels.CODE):
            return False
        words = WORDS_IN_BRACKETS.match(line, max(line.rfind("<", 0, start), 0))
        return bool(words and words.start() < start and end < words.end() and " " not in words[0])

    def _lone_word(self, tag: str) -> str | None:
        """The name of a tag that has no attributes, and that neither side closes."""
        word = LONE_WORD.fullmatch(tag)
        if not word or any(f"</{word[1]}" in line for line in (self._source, self._output)):
            return None
        return word[1]

    def _is_named_otherwise(self, text: str) -> bool:
        """As `.pot` is in `POT-Datei`, `refs/heads/` in `refs/heads`, and `weblate.org` in `Weblate`."""
        if text.endswith("/"):
            name = rf"{re.escape(text)}|{re.escape(text[:-1])}(?![\w/-])"
        elif variable := _ENVIRONMENT.fullmatch(text):
            name = rf"(?<![\w$])(?<!\$ ){variable[1]}(?!\w)"
        elif extension := re.fullmatch(r"\*?\.([\w.]+)", text):
            if names_file_type(extension[1], self._output):
                return True
            name = rf"(?i)(?<![a-z]){re.escape(extension[1])}(?![a-z])"
        elif new_file := re.fullmatch(r"(?:[A-Z][a-z]+[-_])?(?:%[sd][-_]?)+(\.\w+)", text):
            name = rf"{re.escape(new_file[1])}\b"  # The name that a program gives a new file: `Photo-%d.jpg`.
        elif site := re.fullmatch(r"([\w-]+)\.(com|org|net|eu|io)", text):
            ending = rf"(?:\.{site[2]}|(?!\W{{0,3}}{site[2]}))"
            name = rf"(?i)(?<![a-z0-9./@-]){site[1]}{ending}(?![a-z0-9/]|\.\w)"
        else:
            return False
        return len(re.findall(name, self._output)) >= self._source.count(text)

    def _is_spelt_otherwise(self, reference: str) -> bool:
        """Whether a character reference went whole, as `&amp;` does into `and`, and left nothing broken."""
        character, name = html.unescape(reference), f"#?{reference[1:-1].lstrip('#')}"
        remnants = re.findall(rf"(?i)[&＆]?\s*(?<![a-z\d]){name}\s*[;；]|[&＆]\s*{name}\b", self._output)
        is_bare = character in "<&" and _bare(character, self._output) > _bare(character, self._source)
        return character != reference and not is_bare and all(r.strip() == reference for r in remnants)

    def _replaced(self, problems: Sequence[Problem]) -> Iterator[Problem]:
        """Lost spans, each with the invented one that a translator put for it."""
        invented = [problem for problem in problems if problem.kind == "invented"][:_MOST_COMPARED]
        for old in [problem for problem in problems if problem.kind == "lost"][:_MOST_COMPARED]:
            for new in invented:
                if self._may_replace(old, new):
                    invented.remove(new)
                    yield from (old, new)
                    break

    def _may_replace(self, lost: Problem, invented: Problem) -> bool:
        old, new = lost.text, invented.text
        if target := _TARGET.fullmatch(old):
            # A reference may gain a title.
            return new.strip(" `_") == f"<{target[1]}>"
        if lost.label != invented.label:
            return False
        if lost.label == labels.OPTION:
            return old.partition("=")[0] == new.partition("=")[0]
        if old in _ESCAPED_QUOTES:
            return new == "\\\\"
        if lost.label == "PLACEHOLDER":
            # The sign of `#{number}` may be text. Laravel capitalises a value with its name.
            return old == f"#{new}" or (is_guessed(old) and new.lower() == old.lower())
        if lost.label in ("EMAIL", labels.HANDLE) and old.lower() == new.lower():
            return True
        if lost.label == "URL" and new.rstrip("/") in (
            old.rstrip("/"),
            old.rstrip("/").replace("p:", "ps:", 1),
        ):
            return True
        before = self._source[: lost.span.start]
        if lost.label in _ADDRESSES and is_new_example(before, old, new, self._languages[1]):
            return True
        return is_localised(old, new, *self._languages)


def _family(label: str) -> str:
    return "URL" if label == "EMAIL" else label


def _bare(character: str, line: str) -> int:
    return len(re.findall(r"&(?!#?\w+;)", line)) if character == "&" else line.count(character)
