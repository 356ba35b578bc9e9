"""How the CPU time of `namesake audit FOLDER` grows with ten times the files, or files ten times as long."""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.testing import CliRunner

from namesake.cli import app

LANGUAGES = ("de", "fr", "ru", "ja")
NAMESPACES, KEYS = 10, 40


def cpu_seconds(namespaces: int, keys: int) -> float:
    """With a baseline that knows every problem: some keys are missing, and some placeholders lost."""
    with TemporaryDirectory() as scratch:
        for language in ("en", *LANGUAGES):
            (folder := Path(scratch, language)).mkdir()
            for namespace in range(namespaces):
                texts = {f"k{key}": "Open the file" if key % 4 else f"Open {{f{key}}}" for key in range(keys)}
                if language != "en":
                    texts = {
                        key: text.replace("Open", "Öffne") for key, text in texts.items() if key[-1] != "1"
                    }
                    texts |= {f"k{key}": "Öffne" for key in range(0, keys, 20)}
                (folder / f"n{namespace}.json").write_text(json.dumps(texts, indent=1), "utf-8")
        command = ["audit", scratch, "--jobs=1", f"--baseline={scratch}/known.json", "--fail-on=warning"]
        start = time.process_time()
        for more in (["--update-baseline"], []):
            assert CliRunner().invoke(app, [*command, *more], catch_exceptions=False).exit_code == 0
        return time.process_time() - start


cpu_seconds(1, KEYS)  # Imports, patterns and the data of each language would flatter the ratio.
usual = cpu_seconds(NAMESPACES, KEYS)
print(f"{NAMESPACES * KEYS * len(LANGUAGES):,} entries, audited twice: {usual:.2f} s")
print(f"ten times the files: {cpu_seconds(10 * NAMESPACES, KEYS) / usual:.1f} times as long")
print(f"ten times the keys: {cpu_seconds(NAMESPACES, 10 * KEYS) / usual:.1f} times as long")
