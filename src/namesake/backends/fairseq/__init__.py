"""fairseq, which runs in its own environment. Its workers import neither Namesake nor Snakemake."""

from pathlib import Path

from namesake.runtime.environments import environment_file, environment_python


def worker_command(script: str, *arguments: object) -> list[str]:
    python = environment_python(environment_file("fairseq"))
    # The caller's PYTHONPATH and user packages stay out, and the workers can still import each other.
    return [str(python), "-E", "-s", str(Path(__file__).parent / "workers" / script), *map(str, arguments)]
