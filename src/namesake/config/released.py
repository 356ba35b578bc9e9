"""Settings spelt so that an upgrade finds its trained networks and checkpoints again.

Keys, fingerprints and Snakemake's record of a job's parameters all compare settings as text. The fields below
keep their place in that text for good. Any other field counts only when it differs from its default, so add
none here: give a new field the default that does what was done without it.
"""

import dataclasses
from typing import Any

_FILE = "path url wheel sha256 md5 member"
# By the name under which a section is held. At its default, a field with `?` is in no key or fingerprint.
RELEASED_FIELDS = {
    "experiment": "languages seed held_out patterns dictionary subwords",
    "languages": "source target",
    "origin": "format columns group quoted ragged unescape translator file source target sacrebleu mtdata",
    **dict.fromkeys(("file", "source", "target"), _FILE),
    "cleaning": "max_characters max_ratio max_words max_word_ratio drop_duplicates drop_held_out",
    "held_out": "valid test valid_every corpora max_group_pairs seed sha256",
    "tagger": "type model weights command keep_alive shards labels",
    "dictionary": "frequent_words",
    "subwords": "type size joint detach_capitals mask_indices",
    "network": "treatment fairseq? factors entities pointer? mask_weight model training seed",
    "treatment": "patterns masked mask_labels dictionary indices inject factor_labels entities copies? "
    "swaps? hints? names name_labels",
    "swaps": "share invented",
    "factors": "labels combine size",
    "entities": "alpha beta gamma weighted source_tags target_tags",
    "pointer": "alignment_weight",
    "model": "encoder_layers decoder_layers width heads feed_forward dropout norm",
    "training": "updates batch_tokens max_length optimiser learning_rate schedule warmup weight_decay "
    "clip_norm? label_smoothing r_drop? validate_every patience precision average start_from gpus "
    "device_tokens checkpoint_seconds",
    "decoding": "beam length_penalty prune precision guarantee demask localise_numbers split_above tag_loss",
    "Architecture": "vocabulary encoder_layers decoder_layers width heads feed_forward dropout norm factors "
    "factor_size entity_features source_tags target_tags pointer?",
    "Objective": "label_smoothing alpha beta gamma mask_weight mask_ids alignment_weight? r_drop?",
    "Recipe": "updates batch_tokens max_length optimiser learning_rate schedule warmup weight_decay "
    "clip_norm? validate_every patience average precision seed",
}


def stable_dump(section: Any, name: str, *, for_key: bool = False, defaults: bool = True) -> Any:
    """A pydantic model or a dataclass as plain values. `name` is its entry in `RELEASED_FIELDS`."""
    if dataclasses.is_dataclass(section):
        default = {field.name: field.default for field in dataclasses.fields(section)}
    elif fields := getattr(type(section), "model_fields", None):
        default = {key: field.get_default(call_default_factory=True) for key, field in fields.items()}
    elif isinstance(section, dict):
        return {key: stable_dump(value, "") for key, value in section.items()}
    else:
        return [stable_dump(value, "") for value in section] if isinstance(section, list) else section
    released = RELEASED_FIELDS.get(name, "")
    order = released.replace("?", "").split()
    always = (released.split() if for_key else order) if defaults else []
    return {
        key: stable_dump(getattr(section, key), key, for_key=for_key, defaults=defaults)
        for key in dict.fromkeys([*order, *sorted(default)])
        if key in default and (key in always or getattr(section, key) != default[key])
    }
