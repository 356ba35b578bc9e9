"""How the time to fill and to read a localisation file grows with its size. The model is left out.

python benchmarks/files.py [ENTRIES]
"""

import gc
import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from namesake.formats.registry import document_format
from namesake.protect.filling import translate_document

XLIFF = '<xliff version="1.2"><file source-language="en"><body>\n{}\n</body></file></xliff>'
# The whole file, one entry, and what stands between two.
LAYOUTS = {
    ".json": ("{{\n{}\n}}", '  "k{0}": "Open file {0}"', ",\n"),
    ".xml": ("<resources>\n{}\n</resources>", '  <string name="k{0}">Open file {0}</string>', "\n"),
    ".properties": ("{}\n", "k{0} = Open file {0}", "\n"),
    ".ftl": ("{}\n", "k{0} = Open file {0}", "\n"),
    ".strings": ("{}\n", '"k{0}" = "Open file {0}";', "\n"),
    ".xcstrings": ('{{"sourceLanguage": "en", "strings": {{\n{}\n}}}}', '"Open file {0}": {{}}', ",\n"),
    ".md": ("{}\n", "Open file {0}", "\n\n"),
    ".po": ("{}\n", 'msgid "Open file {0}"\nmsgstr ""', "\n\n"),
    ".xlf": (XLIFF, '<trans-unit id="k{0}"><source>Open file {0}</source></trans-unit>', "\n"),
}


def seconds(folder: Path, suffix: str, entries: int) -> float:
    """Fill a new file from every second entry, fill that from all of them, and read its units."""
    whole, entry, separator = LAYOUTS[suffix]
    source, output = folder / f"source{suffix}", folder / f"output{suffix}"
    output.unlink(missing_ok=True)
    gc.collect()
    start = process_time()
    for step in (2, 1):
        source.write_text(whole.format(separator.join(map(entry.format, range(0, entries, step)))))
        result = translate_document(
            source, lambda texts, _: [t.upper() for t in texts], "en", "de", output=output
        )
        output.write_bytes(result.content)
    format = document_format(output)
    assert format
    document = format.open(source, output) if format.has_file_per_language else format.open(output)
    assert sum(bool(unit.target) for unit in document.units(("en", "de"))) == entries
    return process_time() - start


def main(entries: int = 1000) -> None:
    with TemporaryDirectory() as folder:
        for suffix in LAYOUTS:
            usual = median(seconds(Path(folder), suffix, entries) for _ in range(3))
            large = seconds(Path(folder), suffix, 10 * entries)
            print(
                json.dumps({"format": suffix, "seconds": round(usual, 3), "ratio": round(large / usual, 1)})
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
