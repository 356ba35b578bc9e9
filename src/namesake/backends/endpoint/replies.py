"""The translation in a language model's reply, without its reasoning and its talk."""

import json
from collections.abc import Iterator
from contextlib import suppress

import regex

from namesake.backends.endpoint.client import Reply
from namesake.backends.endpoint.prompt import DEFUSED, language_name
from namesake.backends.outside import Answer
from namesake.find.numbers import find_locale
from namesake.text.languages import base_language

THOUGHT_START = regex.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")
THOUGHT_END = regex.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]")
FIELD = regex.compile(r'"(?:translation|text)"\s*:', regex.IGNORECASE)
FENCED = regex.compile(r"```(?:[\w-]*[ \t]*\n)?(.*?)```", regex.DOTALL)
ASSENT = r"(?:sure|certainly|of course|okay|absolutely)\b[!,.]*\s*"
ABOUT_TRANSLATING = r"translat(?:ion|ed|es?)\b"
# A line of its own, before or after the translation.
TALK = regex.compile(
    rf"\W*(?:{ASSENT}$|(?:{ASSENT})?here(?:['’]s| is| you go)\b.*:\W*$|(?:note|explanation)\b\W*:|let me know"
    rf"|(?:i )?hope (?:this|that)|(?:would|do) you (?:like|need|want) (?:me|any)|.*{ABOUT_TRANSLATING}|$)",
    regex.IGNORECASE,
)
REMARK = regex.compile(
    rf"\s+(?:\((?:note\b|[^()]*{ABOUT_TRANSLATING})[^()]*\)"
    r"|(?<=[.!?\"“”] )(?:let me know if|i hope this helps).*)$",
    regex.IGNORECASE,
)
REFUSAL = regex.compile(
    r"(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately|as an AI\b[^,]*)?,? ?(?:but )?"
    r"I(?: can['’]?t| cannot| won['’]t|['’]m (?:unable|not able) to| am (?:unable|not able) to) "
    r"(?P<task>translate|assist|comply|fulfil|help with (?:that|this) request)?",
    regex.IGNORECASE,
)
QUOTES = ('""', "“”", "„“", "«»", "「」", "''", "``")
QUOTE_MARKS = frozenset("".join(QUOTES))


def is_thinking(reply: Reply) -> bool:
    return reply.reasoned or bool(THOUGHT_START.match(reply.text) or THOUGHT_END.search(reply.text))


def rambles(text: str, source: str) -> bool:
    """Bytes, because a character of Chinese is worth a word."""
    return len(text) > 3 * len(source.encode()) + 40


def read_reply(reply: Reply, source: str, target_language: str) -> Answer:
    """Where it is doubtful which part is the translation of `source`, the answer is a failure."""
    if reply.cut_off:
        return Answer("", "the reply was cut off")
    text = _after_thoughts(reply.text, source)
    if fields := [
        field for field in _fields(text) if bool(FIELD.search(field)) >= bool(FIELD.search(source))
    ]:
        text = fields[-1]
    elif FIELD.search(text) and not FIELD.search(source):
        return Answer("", "the reply was broken JSON")
    if "```" not in source and len(blocks := FENCED.findall(text)) == 1:
        text = blocks[0]
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > 1:
        introduced = lines[0].rstrip("*").endswith((":", "：")) and not source.endswith((":", "："))
        lines = [line for line in lines[introduced:] if not TALK.match(line)]
        if len(lines) != 1:
            return Answer("", "the reply had several lines")
    text = _bare(lines[0], source, target_language) if lines else ""
    refusal = REFUSAL.match(text)
    # In English it may be the translation, unless it is about the task and the model has left its format.
    is_foreign = base_language(target_language) != "en"
    if refusal and refusal[0] not in source and (is_foreign or (refusal["task"] and not fields)):
        return Answer("", "the model refused the text")
    if rambles(text, source):
        return Answer("", "the reply was far longer than the text")
    return Answer(text if DEFUSED.search(source) else DEFUSED.sub("", text))


def _after_thoughts(text: str, source: str) -> str:
    """Some chat templates open the thoughts themselves, so that a reply has only their end."""
    began = THOUGHT_START.match(text) and not THOUGHT_START.match(source)
    if (end := THOUGHT_END.search(text)) and (began or end[0] not in source):
        return text[end.end() :]
    return "" if began else text


def _fields(text: str) -> Iterator[str]:
    """The translation in each JSON object of the text. Some models keep the question's name for it."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while (start := text.find("{", position)) >= 0:
        position = start + 1
        with suppress(ValueError, RecursionError):
            found, position = decoder.raw_decode(text, start)
            fields = {name.lower(): value for name, value in found.items()}
            if isinstance(field := fields.get("translation", fields.get("text")), str):
                yield field.encode(errors="replace").decode()  # JSON can spell half a character.


def _bare(line: str, source: str, target_language: str) -> str:
    """Without a label, a remark and quotation marks that the source does not have."""
    locale = find_locale(target_language)
    names = [
        language_name(base_language(target_language)),
        (locale and locale.language_name) or target_language,
    ]
    label = regex.match(
        rf"\W*(?:{ASSENT})?(?:here\b[^:]{{0,60}}translat[^:]{{0,60}}|(?:the |in )?(?:(?:\L<names> )?translat"
        r"(?:ion|ed text)(?: (?:in|into|to) \L<names>)?|\L<names>)(?: is)?)\**:\**\s+",
        line,
        regex.IGNORECASE,
        names=names,
    )
    if label and line.count(":") > source.count(":") + source.count("："):
        line = line[label.end() :]
    if (remark := REMARK.search(line)) and not regex.search(
        r"[(（]" if "(" in remark[0] else r"\w[.!?。]+\s*\w", source
    ):
        line = line[: remark.start()]
    if line.startswith("**") and line.endswith("**") and "**" not in source:
        line = line[2:-2]
    is_quoted = len(line) > 2 and line[0] + line[-1] in QUOTES
    return line[1:-1].strip() if is_quoted and not {source[:1], source[-1:]} & QUOTE_MARKS else line
