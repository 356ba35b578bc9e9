"""From what a user names to a pretrained back end."""

from pathlib import Path

from namesake.backends.pretrained.backend import PretrainedBackend
from namesake.backends.pretrained.description import Description
from namesake.backends.pretrained.hub import find_checkpoint, opus_checkpoint
from namesake.config.corpus import Languages
from namesake.progress import log


def load_by_name(model: str | Path | None, languages: Languages, prefix: str | None) -> PretrainedBackend:
    """A Hugging Face id or folder or, with neither, the pair's OPUS-MT model."""
    checkpoint = find_checkpoint(model) if model else opus_checkpoint(languages)
    if checkpoint.id:
        log.info(f"Using {checkpoint.name} (licence: {checkpoint.licence or 'not stated'}).")
    return PretrainedBackend(checkpoint, Description(languages=languages, prefix=prefix))
