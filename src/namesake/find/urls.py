"""Regular expressions for URLs and e-mail addresses, in verbose syntax with set operations."""

from namesake.find.placeholders import AFTER_ESCAPE, BRACES, PRINTF
from namesake.text.scripts import ATTACHING

_ATTACHING = f"[{ATTACHING}]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{Nd}}]--{_ATTACHING}--[\ufe00-\ufe0f\u20e3ℹ]]"
_SLOT = rf"(?> {BRACES} | {PRINTF} )"

_NAME_CHARACTER = rf"[{_LETTER}_-]"
_LABEL = rf"{_LETTER} {_NAME_CHARACTER}*+"
# No hyphen in the last label, so that `example.org-Konto` ends at `org`.
_TOP_LEVEL = r"(?: xn--[a-z0-9-]++ | [A-Za-z]{2,}+ | \p{Cyrillic}{2,}+ | \p{Greek}{2,}+ | \p{Arabic}{2,}+ )"
_DOMAIN = rf"(?> (?:{_LABEL}\.){{1,20}} {_TOP_LEVEL} (?!{_LETTER}) )"
_FREE_LABEL = rf"(?: {_NAME_CHARACTER} | {_SLOT} )++"
_HOST = rf"""(?>
    {_DOMAIN} (?!\.?[%{{$]|\.{_LETTER})
  | (?:[{_NAME_CHARACTER}{_ATTACHING}]++\.){{1,20}} {_TOP_LEVEL} (?!{_LETTER}|\.?[%{{$]|\.{_LETTER})
  | \[ [0-9A-Fa-f:.]++ \]
  | {_FREE_LABEL} (?:\.{_FREE_LABEL})*+
)"""
_USER = r"(?: [A-Za-z0-9_.~%+:-]++ @ )"
_PORT = rf"(?: :(?:[0-9]{{1,5}}(?![0-9])|{_SLOT}) )"

# Such text joins a path only where a segment starts. Hiragana is taken for the sentence going on,
# unless a slash follows or it is a の between two nouns.
_NOUN = rf"[{_ATTACHING}--\p{{Hiragana}}]++"
_ATTACHING_SEGMENT = rf"(?<=[/=\#_(:+-]) (?: {_ATTACHING}++/ | {_NOUN} (?:[の・]{_NOUN})*+ )"
_SOLID = rf"""(?>
    %[0-9A-Fa-f]{{2}} | {_SLOT} | &amp; | [{_LETTER}/=\#%+_~@$-] | {_ATTACHING_SEGMENT}
)"""
_PUNCTUATION = r"(?: [.,;:!?*|–] | '(?!s(?![\w/-])) | &(?!(?:quot|lt|gt|nbsp|apos|amp|\#[0-9]++);) )"
_FLAT = rf"(?: {_SOLID} | {_PUNCTUATION} )"
_BRACKETS = rf"(?: \( (?: {_FLAT} | \({_FLAT}*+\) )*+ \) | \[ {_FLAT}*+ \] )"
_REST = rf"(?: {_PUNCTUATION}*+ (?:{_SOLID}|{_BRACKETS}) )*+"
_PATH = rf"(?: (?=[/?\#]) {_REST} )?"

# Without a scheme, `www.` or a path, only endings that are neither words nor common file types count.
_PLAIN_ENDING = r"""(?: com | org | net | edu | gov | info | biz | io | dev | eu | de | fr | ch | uk | nl
  | jp | cn | ru | cz | lt | dk | fi | br | kr | tv | (?:com?|org|net|ac|gov|gv)\.[a-z]{2} )"""
_BARE = rf"""
    (?: (?<![{_NAME_CHARACTER}]) (?<![{_NAME_CHARACTER}]\.) | {AFTER_ESCAPE} )
    (?: [Ww]{{3}}\. {_HOST}
      | (?:[\p{{Latin}}0-9][\p{{Latin}}0-9-]*+\.){{1,20}}
        (?: {_PLAIN_ENDING} (?![{_LETTER}_]|\.[a-z]) | [a-z]{{2}} (?=/[A-Za-z0-9]) ) )"""
_SCHEME = rf"""
    (?: (?i:https?|ftps?) | (?:(?<![A-Za-z0-9+])|{AFTER_ESCAPE}) [A-Za-z][A-Za-z0-9+]{{1,20}}+ ) ://"""

_MAILBOX = rf"[{_LETTER}_%+-]"
EMAIL = rf"""(?:
    (?: (?<![{_MAILBOX}]) (?<![{_MAILBOX}][.']) | {AFTER_ESCAPE} )
    {_MAILBOX}++ (?:[.']{_MAILBOX}++)*+ @ {_DOMAIN}
)"""

# The path is spelt once, since compiling it is much of a command's start-up time.
URL = rf"""(?:
    (?: (?: {_SCHEME} {_USER}? {_HOST} | {_BARE} ) {_PORT}? | {_SCHEME} (?=/) | mailto: {EMAIL} ) {_PATH}
)"""
