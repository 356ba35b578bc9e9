"""This machine: its hardware, conda environments, other programs and the workflow's own files."""
