"""Writing systems, as the insides of character classes for the `regex` package."""

# Letters and marks that Unicode gives to no one script, and that only Japanese uses.
KANA_MARKS = "ーｰﾞﾟ〆〱-〵〼"
# Scripts that put no space between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}" + KANA_MARKS
# Korean has spaces, but its particles touch the name, number or URL before them.
ATTACHING = rf"{UNSPACED}\p{{Hangul}}"
