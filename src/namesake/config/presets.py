"""The papers' systems and recipes, as plain config."""

from typing import Any

SYSTEM_PRESETS: dict[str, dict[str, Any]] = {
    "baseline": {},
    "copy": {"copy_source": True},
    "masked": {"masks": {}},
    "masked-indexed": {"masks": {"indexed": True}},
    "masked-aligner": {"masks": {}, "decoding": {"demask": "aligner"}},
    "factors-concat": {"factors": {"combine": "concat", "size": 4}},
    "factors-sum": {"factors": {"combine": "sum"}},
    "entity-aware": {"entities": {}},
    "placeholder-index": {
        "names": "placeholder",
        "masks": {"labels": [], "dictionary": False, "indexed": True},
    },
    "placeholder-attention": {"names": "placeholder", "masks": {"labels": [], "dictionary": False}},
    "code-switch": {"names": "code-switch"},
    "entity-tags": {"names": "brackets"},
    # Fonollosa et al. 2019, as for IWSLT14.
    "joint-attention": {"model": {"joint_windows": [3, 5, 7, 9, 11, 13, 15, 17, 21, 25, 29, 33, 37, 41]}},
    "fairseq": {"backend": "fairseq"},
    **{name: {"backend": "fairseq", "architecture": name} for name in ("lstm", "lightconv", "dynamicconv")},
    "guarded": {
        "masks": {"dictionary": False, "indexed": True, "inject": 0.15},
        "entities": {},
        "pointer": {},
        "swaps": {},
        "hints": True,
        "decoding": {"guarantee": True},
    },
}
# They learn from a tagger's names, so these presets leave them out of an experiment that has none.
ONLY_WITH_TAGGER = {"guarded": ("entities", "swaps", "hints")}
# A preset leaves these out of an outside system.
ONLY_WHEN_TRAINED = ("backend", "architecture", "entities", "pointer", "swaps", "hints")
# What a fine-tuned system has in place of the defaults. Its model cannot be given a pointer.
FINE_TUNING: dict[str, Any] = {
    "model": {"dropout": 0.1},
    "training": {"optimiser": "adam", "learning_rate": None, "label_smoothing": 0.0, "start_from": None},
}
# The papers neither prune the beam nor quantise the network.
_PLAIN_SEARCH = {"prune": None, "precision": "float32"}


def _xie(
    width: int, heads: int, feed_forward: int, dropout: float, gpus: int, subwords: dict[str, Any]
) -> dict[str, Any]:
    """Xie et al. 2022, section 4. Heads, warm-up and decay are fairseq's; the stopping rule is ours."""
    layers = {"encoder_layers": 6, "decoder_layers": 6, "norm": "post"}
    return {
        "subwords": subwords,
        "model": layers | {"width": width, "heads": heads, "feed_forward": feed_forward, "dropout": dropout},
        "training": {
            "updates": 10_000_000,
            "batch_tokens": 4096 * gpus,
            "max_length": 256,
            "optimiser": "adam",
            "learning_rate": 5e-4,
            "schedule": "inverse-sqrt",
            "warmup": 4000,
            "weight_decay": 1e-4,
            "validate_every": 1000,
            "patience": 10,
        },
        "decoding": {**_PLAIN_SEARCH, "split_above": 256},
    }


EXPERIMENT_PRESETS: dict[str, dict[str, Any]] = {
    # Post et al. 2019, section 4.4. The paper leaves dropout and the schedule to Sockeye's defaults.
    "post-2019": {
        "subwords": {"type": "moses-bpe", "size": 32_000},
        "model": {
            "encoder_layers": 4,
            "decoder_layers": 4,
            "width": 512,
            "heads": 8,
            "feed_forward": 2048,
            "dropout": 0.1,
            "norm": "pre",
        },
        "training": {
            "updates": 10_000_000,
            "batch_tokens": 4096,
            "optimiser": "adam",
            "learning_rate": 2e-4,
            "schedule": "plateau",
            "warmup": 0,
            "validate_every": 5000,
            "patience": 10,
        },
        "decoding": {**_PLAIN_SEARCH, "split_above": 128},
    },
    "xie-2022-small": _xie(256, 4, 1024, 0.3, gpus=1, subwords={"type": "moses-bpe", "size": 10_000}),
    "xie-2022-base": _xie(512, 8, 2048, 0.1, gpus=4, subwords={"type": "sentencepiece", "size": 16_000}),
}
