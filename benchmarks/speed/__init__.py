"""Ours beside fairseq and CTranslate2. `make bench` runs it; docs/speed.md has the method."""
