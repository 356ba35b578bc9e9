"""A system's settings as fairseq's options."""

import math
from collections.abc import Mapping
from typing import Any

from namesake.config.system import Model, Training

# Wu et al. 2019. Deeper layers keep the last size.
KERNEL_SIZES = (3, 7, 15, 31)
CONVOLUTIONS = {"lightconv": "lightweight", "dynamicconv": "dynamic"}
UPDATES_BETWEEN_LOGS = 25
# fairseq would otherwise also validate and save after every epoch.
NEVER = 10**9


def flags(options: Mapping[str, Any]) -> list[str]:
    """True is a bare flag; False and None are left out."""
    return [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]


def network_options(architecture: str, model: Model) -> dict[str, Any]:
    options = {"share-all-embeddings": True, "dropout": model.dropout}
    for side, layers in (("encoder", model.encoder_layers), ("decoder", model.decoder_layers)):
        own: dict[str, Any] = {"layers": layers, "embed-dim": model.width}
        if architecture != "lstm":
            own |= {"ffn-embed-dim": model.feed_forward, "attention-heads": model.heads}
            own["normalize-before"] = model.norm == "pre"
        if architecture in CONVOLUTIONS:
            sizes = [KERNEL_SIZES[min(layer, len(KERNEL_SIZES) - 1)] for layer in range(layers)]
            own |= {"conv-type": CONVOLUTIONS[architecture], "kernel-size-list": sizes, "glu": "False"}
        options |= {f"{side}-{name}": value for name, value in own.items()}
    if architecture == "lstm":
        hidden = {"encoder-hidden-size": model.feed_forward // 2, "decoder-hidden-size": model.feed_forward}
        options |= hidden | {"encoder-bidirectional": True, "decoder-out-embed-dim": model.width}
    if architecture in CONVOLUTIONS:
        # As in lightconv_iwslt_de_en.
        options |= dict.fromkeys(("attention-dropout", "weight-dropout"), min(model.dropout, 0.1))
        options["input-dropout"] = 0.0
    return {"arch": "lightconv" if architecture in CONVOLUTIONS else architecture, **options}


def training_options(training: Training, seed: int, gpus: int) -> dict[str, Any]:
    processes = max(gpus, 1)
    parts = math.ceil(training.batch_tokens / processes / training.device_tokens)
    tokens = math.ceil(training.batch_tokens / processes / parts)
    schedules = {
        "linear": {"lr-scheduler": "polynomial_decay", "total-num-update": training.updates},
        "inverse-sqrt": {"lr-scheduler": "inverse_sqrt", "warmup-init-lr": 0.0},
    }
    return {
        "seed": seed,
        "cpu": not gpus,
        "distributed-world-size": processes,
        "max-update": training.updates,
        "max-tokens": tokens,
        "update-freq": parts,
        "required-batch-size-multiple": 1,
        "max-source-positions": training.max_length,
        "max-target-positions": training.max_length,
        "skip-invalid-size-inputs-valid-test": True,
        "num-workers": 0,
        "optimizer": "adam",
        "adam-betas": "(0.9, 0.98)",
        "lr": training.learning_rate,
        **schedules[training.schedule],
        "warmup-updates": max(training.warmup, 1),
        "weight-decay": training.weight_decay,
        "clip-norm": training.clip_norm or 0.0,
        "criterion": "label_smoothed_cross_entropy",
        "label-smoothing": training.label_smoothing,
        "validate-interval": NEVER,
        "save-interval": NEVER,
        "save-interval-updates": training.validate_every,
        "keep-interval-updates": 1,
        "no-epoch-checkpoints": True,
        "best-checkpoint-metric": "nll_loss",
        "keep-best-checkpoints": training.average if training.average > 1 else None,
        "patience": training.patience,
        "log-format": "json",
        "log-interval": UPDATES_BETWEEN_LOGS,
    }
