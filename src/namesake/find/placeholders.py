"""Regular expressions for placeholders and markup, in verbose syntax.

Each open-ended repeat stops at the character that opens its pattern, which keeps a search linear.
"""

_WIDTH = r"(?: \*(?:[0-9]++\$)? | [0-9]++ )"
_FORMAT = rf"[-+\#0',]{{0,5}} {_WIDTH}? (?: \.{_WIDTH} | \.(?=f) )?"
_CONVERSION = r"""(?: (?:hh|ll|[hlLqjzt])? [diouxXeEfFgGaAcspn] | [tT][A-Za-z] | [@rbBSC]
  | I(?:32|64)?[diouxX] | <PRI[A-Za-z0-9]++> )"""

# Prose, as in `50%ige`, `50 %ige`, `%-Punkte` and `5%,also`.
_NOT_PROSE = r"(?! (?<=\d)%[-+,']?\p{Latin}{2} | %[-+,']\p{Latin}{3} | %ig(?:e[mnrs]?)?\b )"
UNNUMBERED_PRINTF = rf"{_NOT_PROSE} % {_FORMAT} {_CONVERSION}"

PRINTF = rf"""(?:
    %%
  | %[A-Z][A-Z0-9_]{{2,}}+%                                     # %PATH%
  | %(?:[0-9]++\$)? \#@\w++@                                    # Apple's plural rules
  | %(?: [0-9]++\$ | \([\w.:\ -]++\) | <(?!PRI[diouxX])\w++> | < ) {_FORMAT} {_CONVERSION}
  | {UNNUMBERED_PRINTF}
  | (?: (?<!\d) | (?<=%L?[0-9]{{1,2}}) ) %L?[1-9][0-9]?+ (?![0-9]|[.,][0-9])    # Qt
  | {_NOT_PROSE} %-?[A-Za-z] (?!\p{{Ll}}{{2}})                  # strftime
)"""

_SPEC = r"(?: %[^{}\x00]*+ | (?:\ [<>^=])? (?: [^{}\s\x00] | \{\w*+\} )*+ )"
FIELD_END = rf"(?:![rsa])? (?: :{_SPEC} | ,\ ?(?:number|date|time|-?[0-9]++)[^{{}}\x00]*+ )? \}}"

BRACES = rf"""(?:
    \{{\{{\{{ [^{{}}\x00]++ \}}\}}\}}
  | \$? \{{\{{ [^{{}}\x00]*+ \}}\}}
  | \{{% [^{{}}\x00]++ (?<=%)\}}
  | [$%\#] \{{ [^{{}}\x00]++ \}}
  | \{{ \ ?\$[\w.-]++\ ? \}}                                    # Fluent
  | \{{ [\w.\[\]-]*+ {FIELD_END}
)"""

# A bound on the depth is also one on how often unclosed messages are read.
_MESSAGE_DEPTH = 10
_MESSAGE_TEXT = r"'[{}]' | [^{}\x00]"
_MESSAGE_BODY = (
    rf"(?: {_MESSAGE_TEXT} | \{{ " * _MESSAGE_DEPTH + rf"(?:{_MESSAGE_TEXT})*+" + r" \} )*+" * _MESSAGE_DEPTH
)
_MESSAGE = rf"""
    \{{ \s*+ [\w.-]++ \s*+ , \s*+ (?:plural|selectordinal|select|choice) \s*+ , {_MESSAGE_BODY} \}}"""

_ESC = r"(?: \x1b | \\(?:x1[bB]|0?33|[eE]|u001[bB]) )"
_ANSI = rf"""{_ESC} (?:
    \[ (?:[0-9;:?]|%[ds])*+ [A-Za-z]
  | \] [^\x00\x07\x1b\\]*+ (?: \x07 | \\(?:a|007|x07) | {_ESC}\\\\? )       # titles and links
  | \( [0B]
)"""
# An escape ends in a letter, but what follows it starts a word.
AFTER_ESCAPE = rf"(?<= \\[nrt] | {_ESC}\[[0-9;]{{0,20}}m )"

_NO_ESCAPE = r"\\ [^\W0abefnrtuvxEU]"
_PATH_ROOT = rf"""(?:
    (?<![\p{{Latin}}\d%$)*\\]) [A-Za-z]: | %[A-Z_]{{3,30}}% | (?<!\S)\.\.? | (?<!\S)\\(?=\\\w)
  | \w (?={_NO_ESCAPE})
)"""
# A path goes on over a space only as in `Program Files (x86)`.
_NOT_IN_PATH = rf"""(?<! {_PATH_ROOT} (?: \\ (?: [^\s"<>|:] | \ (?=[\p{{Lu}}\d(]) ){{0,100}}? )? )
    (?! \\ [\w.-]{{1,40}}+ {_NO_ESCAPE} )"""
_ESCAPE = rf"""(?=\\) (?:
    \\ (?: ["'] | [nrt] (?![\p{{Ll}}\d_]) | u[0-9A-Fa-f]{{4}} | U[0-9A-Fa-f]{{8}} )
  | (?! (?<!\S) \\\\ [\w.$-]++ \\ ) {_NOT_IN_PATH} \\ (?: [nrt\\] | x[0-9A-Fa-f]{{2}} | [0abfv](?!\w) )
)"""

_DOLLAR_COUNTRY = r"(?: (?:US|CA|AU|NZ|HK|SG|TW)D? | CAN | CDN | MXN? | ARS | CLP | COP | NT | [AC] )"
_NAME = r"[\p{Latin}_] [\p{Latin}0-9_]*+"
_VARIABLE = rf"""(?=\$) (?:
    \$\( [A-Za-z_][\w.:-]*+ \) (?: s(?!\p{{Latin}}) )?
  | (?: (?<![\p{{Latin}}\d]) | (?<=\$\w{{1,40}}) | {AFTER_ESCAPE} )
    \$ (?! {_DOLLAR_COUNTRY} (?![\p{{Latin}}_]) ) {_NAME}
)"""
PLACEHOLDER = rf"(?: {_MESSAGE} | {BRACES} | {PRINTF} | {_VARIABLE} | {_ANSI} | {_ESCAPE} )"

TAG_NAME = r"(?: [A-Za-z][A-Za-z0-9_:-]*+ | [0-9]{1,2} )"
_VALUE = r"""(?: "[^"<\x00]*+" | '[^'<\x00]*+' | \\"[^"<\x00]*+" | (?:[^\s"'<>/\x00]|/(?!>))++ )"""
# Any other bare word makes it prose in angle brackets, as in `<no name>`.
_FLAG = r"""(?: allowfullscreen | async | autofocus | autoplay | checked | controls | defer | disabled
  | download | hidden | multiple | open | readonly | required | selected | (?:data|v|ng)-[\w-]++ )"""
_ATTRIBUTE = rf"(?> [\w:@.-]++ \s*+ = \s*+ {_VALUE} | {_FLAG} | {BRACES} | {PRINTF} )"

MARKUP = rf"""(?:
    <{TAG_NAME} (?: (?:\s++|(?<=["'])|(?=[%{{])) {_ATTRIBUTE} )*+ \s*+ /?>
  | </{TAG_NAME} \s*+ >
  | <!-- (?: (?!<!--|-->) [^\x00] )*+ -->
  | <![A-Za-z] [^<>\x00]*+ >
  | <\?[A-Za-z] [^<>\x00]*+ (?<=\?)>
  | & (?: [A-Za-z][A-Za-z0-9]{{1,31}} | \#[0-9]{{1,7}} | \#[xX][0-9A-Fa-f]{{1,6}} ) ;
)"""
