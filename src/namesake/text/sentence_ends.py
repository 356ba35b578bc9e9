"""Where a sentence ends, for the guarantee: not after an abbreviation, an initial or an ordinal."""

from collections.abc import Sequence

import regex

from namesake.text.languages import base_language
from namesake.text.sentences import Range, abbreviations
from namesake.text.spans import Span, replace

# `sentence_gaps` reads each character of a tag, a placeholder or any other span as one of these.
_TAG, _FIELD, _OTHER = "\ue000", "\ue001", "\ue002"
_STAND_INS = {"MARKUP": _TAG, "MARK_OPEN": _TAG, "MARK_CLOSE": _TAG, "PLACEHOLDER": _FIELD}
_ANY_STOP = regex.compile(r"[.!?…؟।۔።։。！？].")
_LETTER = regex.compile(r"\p{L}")
_STOP = regex.compile(
    rf"""[.!?…؟।۔።։] [\p{{Pi}}\p{{Pf}}\p{{Pe}}"'{_TAG}]*+ (?:\s»(?=\s))? (?P<gap>\s++)
    (?= [\p{{Ps}}\p{{Pi}}\p{{Pf}}"'¿¡\s{_TAG}]*+ (?P<next> [^\p{{Ll}},;:.!?\p{{Pe}}] \p{{L}}*+ ) )
    | [。！？] [\p{{Pf}}\p{{Pe}}]*+ (?P<gap>\s*+) (?![。！？])""",
    regex.VERBOSE,
)
_WORDS_BEFORE = regex.compile(
    rf"(?r)(?:(?P<earlier>[\w.]+)\s+{_TAG}*)?(?P<word>[\w.]+|{_FIELD}+|{_OTHER}+){_TAG}*\Z"
)
_CONSONANTS = regex.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+")
# After a stop that may be an ordinal's or an initial's, these show that a sentence begins.
_OPENERS = {
    "de": "Aber Alle Alles Als Am An Auch Auf Aus Bei Beim Bitte Da Dabei Daher Damit Danach Danke Dann "
    "Das Dazu Dem Den Denn Der Des Deshalb Die Dies Diese Diesen Dieser Dieses Doch Dort Du Durch "
    "Ein Eine Einen Einige Er Es Falls Für Hier Ich Ihr Ihre Im In Ist Jede Jeder Jetzt Kein Keine "
    "Man Mit Möchten Nach Nicht Nun Nur Sie Sind So Soll Um Und Unter Vielen Von Vor Was Weitere "
    "Wenn Wer Wie Wir Wollen Zu Zum Zur",
    "en": "A After All An And Are As At But Click Do For He Her Here His How However I If In Is It Its No "
    "Not On Our Please See She So Some Thank Thanks That The Their Then There These They This To "
    "Try Use We What When You Your",
}
# Abbreviations that Moses' lists lack, and those that may also end a sentence.
_FURTHER = {
    "de": "abb abk abs abt allg anm anz aufl bes betr bspw dipl einschl engl entspr erw exkl fa feb geb "
    "gem gest inkl ing insb jan kap kath max mind min okt nov dez sept apr aug pos sek tab "
    "tel urspr verf vers ziff",
    "en": "approx ave dept est excl fig incl max min sept tel vol",
}
_CLOSING = ("etc", "usw", "usf", "inc", "ltd", "co", "corp", "jr", "mio", "mrd", "std", "min", "sek", "mwst")
# German writes an ordinal with a stop, and the noun after it with a capital.
_BEFORE_ORDINAL = regex.compile(
    r"(?i)[aiuv]o?m|zu[mr]|beim|ab|bis|seit|und|oder|d(?:e[mnrs]|ie|as)|(?:jede|[msd]?eine?|ihre?|unsere?)[mnrs]?"
)
_MONTH = regex.compile(r"Jan|Jän|Feb|Mär|Apr|Mai\b|Ju[nl]i?\b|Aug|Sep|Okt|Nov|Dez")


def sentence_gaps(line: str, language: str, spans: Sequence[Span] = ()) -> list[Range]:
    """The space between each two sentences. None lies in one of the sorted spans."""
    if not _ANY_STOP.search(line):
        return []
    view = replace(line, spans, (_stand_in(span, span.text(line)) for span in spans))[0]
    gaps, start, letter = [], 0, _first_letter(view, 0)
    for stop in _STOP.finditer(view):
        if stop.end() < len(view) and letter < stop.start():
            before = _WORDS_BEFORE.search(view, max(start, stop.start() - 200), stop.start())
            if (
                stop[0][0] != "."
                or not before
                or _ends_sentence(before, stop["next"], base_language(language))
            ):
                gaps.append(stop.span("gap"))
                start, letter = stop.end(), _first_letter(view, stop.end())
    return gaps


def _first_letter(text: str, start: int) -> int:
    """A stop before it ends no sentence, as in `1. Datei öffnen`."""
    return letter.start() if (letter := _LETTER.search(text, start)) else len(text)


def _stand_in(span: Span, text: str) -> str:
    if text.isdecimal():
        return text
    return _STAND_INS.get(span.label, _OTHER) * len(text)


def _ends_sentence(before: regex.Match[str], following: str, language: str) -> bool:
    """For a full stop between these words."""
    word, earlier = before["word"], before["earlier"] or ""
    opens = following in _OPENERS.get(language, "").split()
    if word.isdecimal() or word[0] == _FIELD:
        if opens or (word.isdecimal() and len(word) > 3):
            return True
        if language != "de":
            return not following[0].isdecimal()
        is_named = earlier[:1].isupper() and not earlier.endswith("s")  # `Seite 5`, and not `Müllers 50.`
        is_ordinal = _BEFORE_ORDINAL.fullmatch(earlier) or _MONTH.match(following) or not earlier
        return not is_ordinal and following[0].isalpha() and (is_named or word[0] == _FIELD)
    if word[0] == _OTHER:
        return opens or not (language == "de" and _BEFORE_ORDINAL.fullmatch(earlier))
    if word.endswith(".."):
        return True
    if word.lower() in _CLOSING or (word.isupper() and not earlier.endswith(".") and _is_initials(word)):
        return opens
    if _is_initials(word) or _CONSONANTS.fullmatch(word):
        return False
    if word.lower() in _FURTHER.get(language, "").split() or word in ("No", "Art"):
        return opens
    known = abbreviations(language)
    return word not in known and word[0].lower() + word[1:] not in known


def _is_initials(word: str) -> bool:
    """As `J`, `z.B` and `U.S` are."""
    parts = word.split(".")
    return word[0].isalpha() and max(map(len, parts)) <= (2 if len(parts) > 1 else 1)
