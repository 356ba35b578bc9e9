"""What keeps a model from writing spans of its own, or from changing those beside it."""

from functools import cache

import regex

from namesake.backends.pretrained.showing import Shown, with_gaps
from namesake.backends.pretrained.tokeniser import Tokeniser
from namesake.backends.spelling import spelt_masks
from namesake.protect.interface import Output
from namesake.text.spans import between

# Even alone, one of these can break a program. The check judges `%` and `$`, which may stand for words.
SYNTAX = "{}<>\\"
# All but letters, spaces, a hyphen or an apostrophe inside a word, and punctuation that ends a word.
NOT_PLAIN = regex.compile(
    r"(?:(?<=\p{L})[-'’](?=\p{L})|[,.!?:;](?=\s|\Z)|[，、。！？])(*SKIP)(*FAIL)|[^\p{L}\p{M}\s]"
)


def syntax_tokens(source: str, tokeniser: Tokeniser) -> frozenset[str]:
    """The tokens that hold a sign of syntax which the source lacks."""
    return _tokens_with(frozenset(SYNTAX).difference(source), tokeniser.writable)


@cache
def _tokens_with(signs: frozenset[str], tokens: frozenset[str]) -> frozenset[str]:
    as_bytes = {f"<0x{ord(sign):02X}>" for sign in signs}
    return frozenset(
        token for token in tokens if (token in as_bytes if token[:3] == "<0x" else signs.intersection(token))
    )


def tokens_to_ban(shown: Shown, tokeniser: Tokeniser) -> set[str]:
    """From the sentence's last output: what spelt an invented span, or stood beside a span that broke."""
    sentence = shown.sentence
    assert sentence.output is not None
    banned = set()
    for problem in sentence.problems:
        if problem.kind == "invented":
            # A span is split in other ways at the start of a word than inside one.
            tokens = {*tokeniser.split_target(problem.text), *tokeniser.split_target("a" + problem.text)[1:]}
            banned |= {token for token in tokens - {"▁"} if not token.strip("▁").isalpha()} or tokens
    gaps = [tokeniser.split_target(gap) for gap in between(*sentence.output.text)]
    for index, mask in enumerate(sentence.output.matches):
        if mask in sentence.harmed:  # As a number is by `million`.
            banned |= {*gaps[index][-1:], *[token for token in gaps[index + 1] if token != "▁"][:1]}
    return (banned - _mask_tokens(shown, tokeniser) - {"▁"}) & tokeniser.writable


def wordless_tokens(shown: Shown, tokeniser: Tokeniser) -> set[str]:
    """With these banned, the model must write a word."""
    signs = {token for token in tokeniser.writable if not token.strip("▁").isalpha()}
    return signs | tokeniser.textless | (_mask_tokens(shown, tokeniser) & tokeniser.writable)


def _mask_tokens(shown: Shown, tokeniser: Tokeniser) -> set[str]:
    masks = spelt_masks(shown.source, shown.spelling)
    return {token for word in masks for token in tokeniser.split_target(word)}


def plainly(output: Output) -> Output:
    """With nothing around the masks of which a span could be made."""
    gaps = [regex.sub(" +", " ", NOT_PLAIN.sub(" ", gap)) for gap in between(*output.text)]
    return with_gaps(output, gaps)
