"""Our trained weights under fairseq's names, so that every contestant decodes the same network."""

import torch

from namesake.network.transformer import PAD

POSITIONS = 1024
RENAMED = {
    "around_attention.norm": "self_attn_layer_norm",
    "around_source_attention.norm": "encoder_attn_layer_norm",
    "around_feed_forward.norm": "final_layer_norm",
    "source_attention": "encoder_attn",
    "attention": "self_attn",
    "query": "q_proj",
    "output": "out_proj",
    "expand": "fc1",
    "contract": "fc2",
}


@torch.no_grad()
def fairseq_weights(model):
    """Its sinusoids differ from ours, so ours go in as learnt positions."""
    ours = model.state_dict()
    embedding = ours.pop("embedding.weight")
    # fairseq starts with <s>, <pad>, </s> and <unk>, where we have only the middle two.
    embedding = embedding[[PAD, PAD, 1, PAD, *range(2, len(embedding))]]
    positions = model._positioned(torch.zeros(POSITIONS, embedding.size(1)))
    theirs = {"decoder.output_projection.weight": embedding}
    for side in ("encoder", "decoder"):
        theirs[f"{side}.embed_tokens.weight"] = embedding
        theirs[f"{side}.embed_positions.weight"] = torch.cat([torch.zeros(2, embedding.size(1)), positions])
    for name, weight in ours.items():
        name = name.replace("coder.", "coder.layers.").replace("coder_norm", "coder.layer_norm")
        for old, new in RENAMED.items():
            name = name.replace(f".{old}.", f".{new}.")
        if ".key_value." in name:
            for part, half in zip(("k_proj", "v_proj"), weight.chunk(2), strict=True):
                theirs[name.replace("key_value", part)] = half
        else:
            theirs[name] = weight
    return {name: weight.numpy() for name, weight in theirs.items()}
