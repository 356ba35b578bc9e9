"""sacreBLEU's test sets. Its registry says where they are; Namesake fetches and reads them."""

from pathlib import PurePosixPath
from typing import Any

from namesake.config.corpus import File, Languages, Source
from namesake.config.loading import check_choice
from namesake.errors import NamesakeError
from namesake.formats.archives import is_archive
from namesake.text.languages import same_language


def sacrebleu_source(key: str, name: str, languages: Languages) -> Source:
    """The source side and the first reference."""
    from sacrebleu import dataset as registry  # Slow to import, and most configs never need it.

    check_choice(key, name, registry.DATASETS)
    dataset = registry.DATASETS[name]
    pairs = (pair for pair in dataset.langpairs if all(map(same_language, pair.split("-"), languages.both())))
    pair = next(pairs, None)
    if pair is None:
        raise NamesakeError(
            f"`{key}`: {name} has no {'-'.join(languages.both())}, only {', '.join(dataset.langpairs)}. "
            "Choose another set."
        )
    entry = dataset.langpairs[pair]
    if isinstance(dataset, registry.WMTXMLDataset):
        entry = entry if isinstance(entry, dict) else {"path": entry[0]}
        translators = entry.get("refs", dataset.kwargs.get("refs"))
        translator = translators[0] if translators and all(translators) else None
        return Source(format="wmt-xml", file=_file(dataset, entry["path"]), translator=translator)
    if isinstance(dataset, registry.TSVDataset):
        (source, path), (target, _) = (place.split(":") for place in entry)
        columns: dict[str, int | str] = {languages.source: int(source) + 1, languages.target: int(target) + 1}
        return Source(format="tsv", file=_file(dataset, path), columns=columns, quoted=False, ragged=True)
    source, target = (_file(dataset, path) for path in entry[:2])
    if isinstance(dataset, registry.PlainTextDataset):
        return Source(format="parallel", source=source, target=target)
    if isinstance(dataset, registry.WMTAdditionDataset):
        raise NamesakeError(
            f"`{key}`: {name} mixes SGML and plain text. Write each side with "
            f"`sacrebleu -t {name} -l {pair} --echo src` and `--echo ref`, "
            "and give them as `source` and `target`."
        )
    return Source(format="sgml", source=source, target=target, unescape=False)


def _file(dataset: Any, path: str) -> File:
    """sacreBLEU unpacks a set's downloads into one folder, so only their names tell which has the path."""
    files = [File(url=url, md5=md5) for url, md5 in zip(dataset.data, dataset.md5, strict=True)]
    for file in files:
        if path.endswith(f".{file.download_name()}") and not is_archive(file.download_name()):
            return file
    folder = PurePosixPath(path).parts[0]
    archive = next((file for file in files if file.download_name().startswith(f"{folder}.")), files[0])
    return archive.model_copy(update={"member": path})
