"""The spans of a stream of lines, as JSON lines."""

from typing import BinaryIO

from namesake.annotate.taggers import Tagger
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.patterns import MAX_LINE_LENGTH
from namesake.text.files import arriving_lines, json_line
from namesake.text.spans import merge

# JSON allows these raw, but many readers of JSON lines would take them for line ends.
ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def list_spans(source: BinaryIO, name: str, sink: BinaryIO, finder: Finder, tagger: Tagger | None) -> None:
    for block in arriving_lines(source, name, MAX_LINE_LENGTH):
        found = []
        for number, line in enumerate(block.lines, block.first_number):
            try:
                found.append(finder.find(line))
            except NamesakeError as error:
                raise NamesakeError(f"{name}, line {number}: {error}") from None
        if tagger:
            found = list(map(merge, found, tagger.tag(block.lines)))
        for line, spans in zip(block.lines, found, strict=True):
            record = {"text": line, "spans": [span._asdict() | {"text": span.text(line)} for span in spans]}
            sink.write(json_line(record).translate(ESCAPES).encode())
        sink.flush()
