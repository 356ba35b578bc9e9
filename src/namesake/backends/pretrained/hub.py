"""From a model's name to its files: a folder, or `ID` or `ID@revision` on the Hugging Face Hub."""

import re
from pathlib import Path
from typing import NamedTuple

from namesake.config.corpus import Languages
from namesake.errors import NamesakeError
from namesake.text.files import read_json
from namesake.text.languages import base_language

CONFIG, CARD = "config.json", "README.md"
MODEL_TYPES = ("marian", "m2m_100", "mbart", "t5", "mt5", "umt5")
HUB_NAME = re.compile(r"(?P<id>(?:\w[\w.-]*/)?\w[\w.-]*)(?:@(?P<revision>\w[\w./-]*))?", re.ASCII)
LICENCE = re.compile(r"^license: *['\"]?([\w.+-]+)", re.MULTILINE)
# Data only. Nothing that is code is even downloaded.
SMALL_FILES = [
    *(CONFIG, CARD, "generation_config.json"),
    *("tokenizer*.json", "special_tokens_map.json", "added_tokens.json", "*vocab.json", "*.spm", "*.model"),
]
# Older checkpoints come only as the second kind, of which nothing but tensors is ever unpickled.
WEIGHT_FILES = (
    ["model.safetensors", "model.safetensors.index.json", "model-*-of-*.safetensors"],
    ["pytorch_model.bin", "pytorch_model.bin.index.json", "pytorch_model-*-of-*.bin"],
)


class Checkpoint(NamedTuple):
    """A model's files. Those from the Hub may lack the weights until `with_weights` is called."""

    folder: Path
    id: str | None = None

    @property
    def name(self) -> str:
        """What finds the very same files again. The Hub's cache names a folder after its commit."""
        return f"{self.id}@{self.folder.name}" if self.id else str(self.folder)

    @property
    def licence(self) -> str | None:
        card = self.folder / CARD
        found = card.is_file() and LICENCE.search(card.read_text(encoding="utf-8", errors="replace"))
        return found[1] if found else None

    def with_weights(self) -> Path:
        """The folder, ready for transformers' `from_pretrained`."""
        if not self.id:
            return self.folder
        for patterns in sorted(WEIGHT_FILES, key=lambda kind: not self._has_all(kind)):
            try:
                # Also where the weights are there: a download that was cut off may lack the tokenizer.
                _download(self.id, self.folder.name, [*SMALL_FILES, *patterns])
            except _Unavailable:
                if not self._has_all(patterns):
                    raise
            if self._has_all(patterns):
                break
        return self.folder

    def _has_all(self, patterns: list[str]) -> bool:
        whole, index = (self.folder / name for name in patterns[:2])
        shards = read_json(index)["weight_map"].values() if index.is_file() else [whole.name]
        return all((self.folder / shard).is_file() for shard in shards)


def find_checkpoint(name: str | Path) -> Checkpoint:
    """A revision that was fetched before is not looked up again, so a model never changes unasked."""
    if Path(name).is_dir():
        checkpoint = Checkpoint(Path(name).resolve())
    elif parts := HUB_NAME.fullmatch(str(name)):
        checkpoint = Checkpoint(_snapshot(parts["id"], parts["revision"]), parts["id"])
    else:
        raise NamesakeError(f"There is no folder {name}, and that is no Hugging Face id either.")
    try:
        kind = read_json(checkpoint.folder / CONFIG)["model_type"]
    except (OSError, ValueError, KeyError, TypeError):
        raise NamesakeError(f"{name} is not a model: it has no {CONFIG} that names a `model_type`.") from None
    if kind not in MODEL_TYPES:
        raise NamesakeError(
            f"{name} is a model of the type {kind!r}. Namesake runs Marian and OPUS-MT, M2M-100 and NLLB, "
            "mBART, T5 and MADLAD. Put any other behind --endpoint or --command."
        )
    return checkpoint


def model_files(folder: Path) -> list[Path]:
    patterns = [*SMALL_FILES, *(pattern for kind in WEIGHT_FILES for pattern in kind)]
    return sorted({path for pattern in patterns for path in folder.glob(pattern) if path.name != CARD})


def opus_checkpoint(languages: Languages) -> Checkpoint:
    """The pair's OPUS-MT model. Some pairs have only a big one."""
    pair = "-".join(map(base_language, languages.both()))
    names = [f"Helsinki-NLP/opus-mt-{size}{pair}" for size in ("", "tc-big-")]
    reasons = []
    for name in sorted(names, key=lambda name: not _cached(name, None)):
        try:
            return find_checkpoint(name)
        except _Unavailable as error:
            reasons.append(error.reason)
    raise NamesakeError(
        f"Cannot get {' or '.join(names)}: {reasons[0]}. If the pair has no OPUS-MT model, name one for many "
        "languages, such as facebook/m2m100_418M."
    )


class _Unavailable(NamesakeError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(
            f"Cannot get {name} from the Hugging Face Hub: {reason}. Check the name, or give a folder."
        )
        self.reason = reason


def _snapshot(model: str, revision: str | None) -> Path:
    cached = _cached(model, revision)
    if cached and (cached / CARD).is_file():
        return cached
    try:
        return _download(model, cached.name if cached else revision, SMALL_FILES)
    except _Unavailable:
        if cached:  # transformers fetched it, and left out the card.
            return cached
        raise


def _cached(model: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, CONFIG, revision=revision)
    except ValueError:  # The download says what is wrong with the name.
        return None
    return Path(config).parent if isinstance(config, str) else None


def _download(model: str, revision: str | None, patterns: list[str]) -> Path:
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(snapshot_download(model, revision=revision, allow_patterns=patterns))
    except errors.GatedRepoError:
        reason = "it is gated, so accept its terms there and run `hf auth login`"
    except errors.RepositoryNotFoundError:
        reason = "there is no such model, or it is private"
    except errors.RevisionNotFoundError:
        reason = f"it has no revision {revision}"
    except Exception as error:  # The Hub's client, its HTTP library and the disk share no base error.
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".").removesuffix(": None")
    raise _Unavailable(model, reason)
