"""What finds spans in raw text by their form or by a list: patterns and glossaries."""
