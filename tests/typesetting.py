"""Compile tables in a page of the measures of ACL's two-column layout."""

import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="pdflatex or pdftotext is missing"
)
PREAMBLE = r"""\documentclass[11pt,twocolumn]{article}
\usepackage[a4paper,margin=2.5cm,columnsep=0.6cm]{geometry}
\usepackage[T1]{fontenc}
\usepackage{times,booktabs,graphicx}
\renewcommand{\ttdefault}{pcr}
\begin{document}
Text.
"""


def typeset(folder, tables):
    """The text of the pages. Nothing may stand out of its column or page."""
    inputs = "".join(f"\\input{{{path}}}\n" for path in sorted(tables))
    (folder / "paper.tex").write_text(PREAMBLE + inputs + "\\end{document}\n", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout and "too large" not in done.stdout, (
        done.stdout
    )
    return subprocess.check_output(["pdftotext", "-layout", folder / "paper.pdf", "-"], text=True)
