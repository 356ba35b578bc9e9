"""The names that Angular gives to the two ends of an element, in place of its tags."""

import re

# It numbers its openings and shares one closing: `START_LINK_1` … `CLOSE_LINK`. Chromium has `BEGIN_`.
CODE_NAME = re.compile(r"(?:(?P<opens>START|BEGIN)|CLOSE|END)_(?P<name>[A-Z][A-Z0-9_]*?)(?:_\d+)?")
