"""A model takes a mask for a name, and so writes German `%d-Dateien` for `%d files`."""

import regex

from namesake.protect.interface import Output, Sentence
from namesake.text.plurals import is_count

# A longer chain, such as `%d-Tage-Frist`, is right.
_JOINED_NOUN = regex.compile(r"-\p{Lu}\p{L}*+(?!-)")


def with_counts_apart(output: Output, sentence: Sentence) -> Output:
    """A count that has a space after it in the source gets one in place of a hyphen."""
    text = output.text.text
    for mark, index in zip(output.text.marks, output.matches, strict=True):
        if index is not None and _JOINED_NOUN.match(text, mark.end):
            span = sentence.masks[index].span
            is_apart = sentence.line.startswith(" ", span.end)
            if is_apart and span.label == "PLACEHOLDER" and is_count(span.text(sentence.line)):
                text = f"{text[: mark.end]} {text[mark.end + 1 :]}"
    return output._replace(text=output.text._replace(text=text))
