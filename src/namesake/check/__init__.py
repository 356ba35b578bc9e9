"""The one judge of a source and its translation."""
