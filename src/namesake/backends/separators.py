"""A model that sees a number copies or localises it as it likes, but that choice is the user's."""

import regex

from namesake.config.corpus import Languages
from namesake.find.numbers import localise
from namesake.protect.interface import Sentence

NUMBER = regex.compile(r"\d+(?:[.,'’\u066b\u066c\u00a0\u202f\u2009]\d+)*")
# A number that is no part of a version, a path or a word.
LONE_NUMBER = regex.compile(rf"(?<![\p{{Latin}}\d_/]|\d[.,])(?>{NUMBER.pattern})")


def with_wanted_separators(answer: str, sentence: Sentence, languages: Languages) -> str:
    """Each number of the sentence's `shown` masks, as it would have been restored."""
    wanted: dict[str, str] = {}
    for mask in (sentence.masks[index] for index in sentence.shown):
        written, restored = NUMBER.findall(mask.span.text(sentence.line)), NUMBER.findall(mask.text)
        if mask.span.label == "NUMBER" and len(written) == len(restored):
            for old, new in zip(written, restored, strict=True):
                # With a scale, as in 3 million and 300万, the digits are others.
                if _digits(old) == _digits(new):
                    wanted |= dict.fromkeys((old, localise(old, *languages.both())), new)
    right = {number for mask in sentence.masks for number in NUMBER.findall(mask.text)}
    return LONE_NUMBER.sub(lambda one: one[0] if one[0] in right else wanted.get(one[0], one[0]), answer)


def _digits(number: str) -> list[int]:
    return [int(character) for character in number if character.isdecimal()]
