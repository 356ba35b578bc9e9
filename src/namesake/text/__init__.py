"""Spans, words, scripts, languages and line files, with one definition of each."""
