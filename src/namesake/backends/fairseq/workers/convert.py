"""Usage: convert.py CHECKPOINT OUTPUT. Saves its weights under our names, and prints its shape."""

import json
import pickle
import re
import sys
from argparse import Namespace
from typing import Any

import numpy as np
import torch
from checkpoints import read_checkpoint
from fairseq.models.transformer import TransformerConfig
from fairseq.modules import SinusoidalPositionalEmbedding
from omegaconf import OmegaConf
from torch import Tensor

# From <s>, <pad>, </s> to our order: padding, end of sentence, and then the rest.
FIRST_ROWS = [1, 2, 0]
PADDING, FIRST_POSITION, SINUSOIDS = 1, 2, 1024
ACTIVATIONS = ("relu", "gelu")
# Options that change the network's sums but add no weights.
SILENT_OPTIONS = ("cross_self_attention", "no_cross_attention")
BOOKKEEPING = re.compile(r"\.(version|_float_tensor)$")
NORMS = {
    "self_attn_layer_norm": "around_attention.norm",
    "encoder_attn_layer_norm": "around_source_attention.norm",
    "final_layer_norm": "around_feed_forward.norm",
}


class UnfitError(Exception):
    pass


def settings_of(state: Any) -> Any:
    if not isinstance(state, dict) or "model" not in state or not (state.get("cfg") or state.get("args")):
        raise UnfitError("it is not a checkpoint of fairseq-train")
    given = state["cfg"]["model"] if state.get("cfg") else state["args"]
    if not any(".self_attn." in name for name in state["model"] if name.startswith("encoder.layers.")):
        kind = given.arch if isinstance(given, Namespace) else given.get("_name")
        raise UnfitError(f"its network, {kind}, is not an encoder-decoder Transformer")
    if isinstance(given, Namespace):
        return TransformerConfig.from_namespace(given)
    return OmegaConf.create(given)


def shape_of(settings: Any, weights: dict[str, Tensor]) -> dict[str, Any]:
    encoder, decoder = settings.encoder, settings.decoder
    for name in ("embed_dim", "ffn_embed_dim", "attention_heads", "normalize_before"):
        if getattr(encoder, name) != getattr(decoder, name):
            raise UnfitError(f"its encoder and decoder differ in {name}")
    for name in SILENT_OPTIONS:
        if getattr(settings, name, False):
            raise UnfitError(f"it was trained with {name}, which Namesake's network lacks")
    if str(settings.activation_fn) not in ACTIVATIONS:
        raise UnfitError(f"its activation is {settings.activation_fn}, and not {' or '.join(ACTIVATIONS)}")
    return {
        "vocabulary": len(weights["decoder.embed_tokens.weight"]),
        "encoder_layers": encoder.layers,
        "decoder_layers": decoder.layers,
        "width": encoder.embed_dim,
        "heads": encoder.attention_heads,
        "feed_forward": encoder.ffn_embed_dim,
        "norm": "pre" if encoder.normalize_before else "post",
        "activation": str(settings.activation_fn),
        "source_vocabulary": len(weights["encoder.embed_tokens.weight"]),
    }


def converted(theirs: dict[str, Tensor], settings: Any, shape: dict[str, Any]) -> dict[str, Tensor]:
    """Each weight is taken out of `theirs`, so that what is left shows what would be lost."""
    width = shape["width"]
    scale = 1.0 if settings.no_scale_embedding else width**0.5
    target = theirs["decoder.embed_tokens.weight"]
    output = theirs.pop("decoder.output_projection.weight", theirs.pop("decoder.embed_out", target))
    ours = {"output.weight": reordered(output)}
    for side, name in (("encoder", "source_embedding"), ("decoder", "embedding")):
        ours[f"{name}.weight"] = scale * reordered(theirs.pop(f"{side}.embed_tokens.weight"))
        sinusoids = SinusoidalPositionalEmbedding.get_embedding(FIRST_POSITION + SINUSOIDS, width, PADDING)
        positions = theirs.pop(f"{side}.embed_positions.weight", sinusoids)[FIRST_POSITION:]
        ours[f"{side}_positions"] = positions * (not settings.no_token_positional_embeddings)
        for part in ("weight", "bias"):
            if shape["norm"] == "pre":
                ours[f"{side}_norm.{part}"] = theirs.pop(f"{side}.layer_norm.{part}")
            for layer in range(shape[f"{side}_layers"]):
                found = layer_weights(theirs, f"{side}.layers.{layer}.", part)
                ours |= {f"{side}.{layer}.{name}.{part}": weight for name, weight in found.items()}
    if left := [name for name in theirs if not BOOKKEEPING.search(name)]:
        raise UnfitError(f"Namesake's network has no place for {left[0]}")
    shape["positions"] = min(len(ours["encoder_positions"]), len(ours["decoder_positions"]))
    return ours | {name: ours[name][: shape["positions"]] for name in ours if name.endswith("_positions")}


def layer_weights(theirs: dict[str, Tensor], layer: str, part: str) -> dict[str, Tensor]:
    def take(name: str) -> Tensor:
        return theirs.pop(f"{layer}{name}.{part}")

    ours = {"expand": take("fc1"), "contract": take("fc2")}
    ours |= {new: take(old) for old, new in NORMS.items() if f"{layer}{old}.{part}" in theirs}
    for old, new in (("self_attn", "attention"), ("encoder_attn", "source_attention")):
        if f"{layer}{old}.out_proj.{part}" in theirs:
            ours[f"{new}.query"], ours[f"{new}.output"] = take(f"{old}.q_proj"), take(f"{old}.out_proj")
            ours[f"{new}.key_value"] = torch.cat([take(f"{old}.k_proj"), take(f"{old}.v_proj")])
    return ours


def reordered(rows: Tensor) -> Tensor:
    return torch.cat([rows[FIRST_ROWS], rows[len(FIRST_ROWS) :]])


def convert(checkpoint: str, output: str) -> dict[str, Any]:
    try:
        state = read_checkpoint(checkpoint)
    except pickle.UnpicklingError as error:
        if named := re.search(r"GLOBAL ([\w.]+)", str(error)):
            raise UnfitError(f"it holds the object {named[1]}, and loading that could run any code") from None
        raise UnfitError("it is not a checkpoint of fairseq-train") from None
    except Exception:  # A file of another kind can fail in any way.
        raise UnfitError("it is not a whole checkpoint of fairseq-train") from None
    settings = settings_of(state)
    theirs = {name: weight.float() for name, weight in state["model"].items()}
    try:
        shape = shape_of(settings, theirs)
        ours = converted(theirs, settings, shape)
    except KeyError as error:
        raise UnfitError(f"it has no weights {error.args[0]}, as those of fairseq 0.9 and later do") from None
    np.savez(output, **{name: weight.numpy() for name, weight in ours.items()})  # type: ignore[arg-type]
    return shape


if __name__ == "__main__":
    try:
        print(json.dumps(convert(*sys.argv[1:])))
    except UnfitError as error:
        print(json.dumps({"error": str(error)}))
