"""Everything that finds spans in raw text: patterns, glossaries and taggers."""
