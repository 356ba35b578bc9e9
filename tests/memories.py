"""Translation memories, as a translator's tool would export them."""

from translate.storage.tmx import tmxfile

from namesake.text.files import read_parallel


def write_tmx(path, german, english):
    memory = tmxfile(sourcelanguage="de-DE")
    for source, target in read_parallel(german, english):
        memory.addtranslation(source, "de-DE", target, "en-US")
    path.write_bytes(bytes(memory))
