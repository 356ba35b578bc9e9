"""Taggers of names, and the listing of all of a line's spans."""
