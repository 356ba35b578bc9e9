"""Translation memories, as a translator's tool would export them."""

from xml.sax.saxutils import escape

from namesake.text.files import read_parallel

UNIT = '<tu><tuv xml:lang="de-DE"><seg>{}</seg></tuv><tuv xml:lang="en-US"><seg>{}</seg></tuv></tu>\n'


def write_tmx(path, german, english):
    units = "".join(UNIT.format(*map(escape, texts)) for texts in read_parallel(german, english))
    path.write_text(f'<tmx version="1.4"><header srclang="de-DE"/><body>\n{units}</body></tmx>', "utf-8")
