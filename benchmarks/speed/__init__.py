"""Ours beside fairseq and CTranslate2. `make bench` runs it; docs/benchmarks.md has the method."""
