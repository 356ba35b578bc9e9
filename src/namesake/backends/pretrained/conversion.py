"""From a Hugging Face folder to one that runs without torch: CTranslate2's model, a tokeniser and info."""

from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import transformers as loaders
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging

from namesake.backends.pretrained.framing import FAMILIES, is_language_token
from namesake.backends.pretrained.model_info import MODEL_INFO, ModelInfo
from namesake.backends.pretrained.tokeniser import SOURCE_PIECES, TARGET_PIECES, TOKENIZER_JSON
from namesake.errors import NamesakeError
from namesake.text.files import write_json

# By `model_type`: CTranslate2's loader, and what it must be told of the network. Its own loader for Marian
# takes the start token's embedding for zero, which is no longer so after fine-tuning.
LOADERS = {
    "marian": (loaders.BartLoader, {"normalize_before": False, "normalize_embedding": False}),
    "mbart": (loaders.BartLoader, {"normalize_before": True, "normalize_embedding": True}),
    "m2m_100": (loaders.M2M100Loader, {}),
    "t5": (loaders.T5Loader, {}),
    "mt5": (loaders.MT5Loader, {}),
    "umt5": (loaders.UMT5Loader, {}),
}
T5_POSITIONS = 512


def load_pretrained(folder: Path) -> tuple[Any, Any]:
    """transformers' network, in float32, and its tokenizer. No code from the folder runs."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    safe: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(folder, **safe)
        if getattr(config, "quantization_config", None):
            raise ValueError("its weights are already quantised")
        # A config could name an attention kernel to download.
        network, loaded = AutoModelForSeq2SeqLM.from_pretrained(
            folder,
            dtype=torch.float32,
            weights_only=True,
            attn_implementation="eager",
            output_loading_info=True,
            **safe,
        )
        tokenizer = AutoTokenizer.from_pretrained(folder, **safe)
        if loaded["missing_keys"]:
            raise ValueError(f"it has no weights for {min(loaded['missing_keys'])}")
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise ValueError("its tokenizer has no vocabulary")
    except Exception as error:  # The file formats and the model classes share no base error.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise NamesakeError(
            f"Cannot load the model in {folder}: {reason}. "
            "It needs the config, the weights and the tokenizer, as `save_pretrained` writes them."
        ) from None
    return network.eval(), tokenizer


def info_of(network: Any, tokenizer: Any) -> ModelInfo:
    config, name = network.config, type(tokenizer).__name__
    family = "t5" if config.model_type.endswith("t5") else FAMILIES.get(name)
    if family is None:
        raise NamesakeError(
            f"{config.name_or_path} has a {name}, whose language tokens Namesake does not know."
        )
    source, target = _vocabularies(network, tokenizer)
    languages = [token for token in source if is_language_token(family, token)]
    tasks = getattr(config, "task_specific_params", None) or {}
    return ModelInfo(
        family=family,
        language_tokens=languages,
        prefixes={task: given["prefix"] for task, given in tasks.items() if "prefix" in given},
        languages=[getattr(tokenizer, f"{side}_lang", None) for side in ("source", "target")],
        end=tokenizer.eos_token,
        unknown=tokenizer.unk_token,
        padding=tokenizer.pad_token,
        special=sorted({*tokenizer.all_special_tokens, *languages, *filter(_is_unused, target)}),
        added=sorted(token.content for token in tokenizer.added_tokens_decoder.values() if not token.special),
        positions=getattr(config, "max_position_embeddings", T5_POSITIONS),
        parameters=network.num_parameters(),
    )


@torch.no_grad()
def convert(source: Path, output: Path, weights: str) -> None:
    network, tokenizer = load_pretrained(source)
    info, (source_tokens, target_tokens) = info_of(network, tokenizer), _vocabularies(network, tokenizer)
    loader, settings = LOADERS[network.config.model_type]
    network.config.update(settings)
    spec = loader().get_model_spec(network)
    spec.register_source_vocabulary(source_tokens)
    spec.register_target_vocabulary(target_tokens)
    spec.config.bos_token, spec.config.eos_token, spec.config.unk_token = info.end, info.end, info.unknown
    start = network.generation_config.decoder_start_token_id
    # The first mBART starts from the target language's token, which each sentence is then given.
    spec.config.decoder_start_token = (
        None if info.family == "mbart" else info.padding if start is None else target_tokens[start]
    )
    spec.validate()
    spec.optimize(quantization=weights)
    output.mkdir()
    spec.save(str(output))
    write_json(output / MODEL_INFO, info.model_dump())
    if hasattr(tokenizer, "backend_tokenizer"):
        tokenizer.backend_tokenizer.save(str(output / TOKENIZER_JSON), pretty=False)
    else:
        for name, side in ((SOURCE_PIECES, "spm_source"), (TARGET_PIECES, "spm_target")):
            pieces = getattr(tokenizer, side, None) or tokenizer.sp_model
            (output / name).write_bytes(pieces.serialized_model_proto())


def _vocabularies(network: Any, tokenizer: Any) -> tuple[list[str], list[str]]:
    """A name for each row of the embeddings, of which a network may have more than its tokenizer uses."""
    source = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
    target = getattr(tokenizer, "target_encoder", source)

    def listed(ids: dict[str, int], rows: int) -> list[str]:
        names = {row: token for token, row in ids.items()}
        return [names.get(row, f"<unused {row}>") for row in range(rows)]

    return (
        listed(source, len(network.get_encoder().embed_tokens.weight)),
        listed(target, len(network.lm_head.weight)),
    )


def _is_unused(token: str) -> bool:
    return token.startswith("<unused ")
