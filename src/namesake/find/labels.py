"""The labels that only the pattern families give."""

OPTION, PATH, CODE = "OPTION", "PATH", "CODE"
HANDLE, HASHTAG, SHORTCODE = "HANDLE", "HASHTAG", "SHORTCODE"
FOREIGN = "FOREIGN"
# The two ends of Markdown's `**` and `[`…`](url)`, and of their like in other light markup.
MARK_OPEN, MARK_CLOSE = "MARK_OPEN", "MARK_CLOSE"
MARKS = (MARK_OPEN, MARK_CLOSE)
# What divides Markdown into blocks: a heading's `##`, or the bar between two cells.
BLOCK_MARK = "BLOCK_MARK"

FAMILY_LABELS = (OPTION, PATH, CODE, HANDLE, HASHTAG, SHORTCODE, FOREIGN, *MARKS, BLOCK_MARK)
