"""A tiny network with random weights of each family of pretrained models, saved as transformers saves one."""

import io
import json
import random
import re

import sentencepiece
import torch
import transformers
from tokenizers import SentencePieceBPETokenizer

FAMILIES = ("marian", "marian-separate", "m2m100", "nllb", "mbart", "mbart50", "t5", "madlad")
WORDS = ["Datei", "wurde", "in", "und", "gelöscht", "Größe", "Seite", "hat", "file", "was", "deleted", "size"]
# What spans are made of, so that a random network invents some. There is no brace and no Japanese.
SIGNS = (
    "X1 X2 X3 [4] 5 6,7 8.9 0 %s %d <b> </b> & ; @ www. .org / : ( ) - ! ? $ m2 translate German English to"
)
LANGUAGES = {
    "m2m100": ("de", "en"),
    "nllb": ("deu_Latn", "eng_Latn"),
    "mbart": ("de_DE", "en_XX"),
    "mbart50": ("de_DE", "en_XX"),
}
SHAPE = {"d_model": 32} | {
    f"{side}_{key}": value
    for side in ("encoder", "decoder")
    for key, value in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 64))
}
PREFIXES = {"marian": ">>eng<< ", "t5": "translate German to English: ", "madlad": "<2en> "}


def tiny_model(folder, family, text=()):
    """It translates German into English, as far as its tokenizer knows. That also learns from `text`."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = _tokenizer(folder, family, text)
    tokenizer.save_pretrained(folder)
    return _save_random_network(folder, _config(family, tokenizer))


def with_tiny_weights(folder):
    """For a real Marian model's config and tokenizer."""
    return _save_random_network(
        folder, transformers.AutoConfig.from_pretrained(folder, dtype="float32", **SHAPE)
    )


def _save_random_network(folder, config):
    torch.manual_seed(1)
    network = transformers.AutoModelForSeq2SeqLM.from_config(config)
    with torch.no_grad():
        # Left as they start, the layers add so little that each token only repeats the one before.
        for name, weight in network.named_parameters():
            if weight.dim() == 2 and "embed_positions" not in name:
                weight.normal_(std=0.3)
    network.save_pretrained(folder)
    return folder


def generate(folder, family, lines, limit):
    """transformers' own greedy translations, each of at most `limit(source tokens)` tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    options = {"forced_eos_token_id": None, "num_beams": 1}
    if family in LANGUAGES:
        tokenizer.src_lang, target = LANGUAGES[family]
        token = tokenizer.convert_tokens_to_ids(f"__{target}__" if family == "m2m100" else target)
        options["decoder_start_token_id" if family == "mbart" else "forced_bos_token_id"] = token
    if family.startswith("marian"):
        options["bad_words_ids"] = [[network.config.pad_token_id]]
    for line in lines:
        inputs = tokenizer(PREFIXES.get(family, "") + line, return_tensors="pt")
        most = limit(len(tokenizer.tokenize(line))) + ("forced_bos_token_id" in options)
        (ids,) = network.generate(**inputs, max_new_tokens=most, **options).tolist()
        text = tokenizer.decode(ids, skip_special_tokens=True)
        # Some tokenizers take a language's token for text.
        yield " ".join(re.sub(r"<2\w+>|>>\w+<<|__[a-z]+__", "", text).split())


def _text():
    chance = random.Random(1)
    return [" ".join(chance.choices([*WORDS, *SIGNS.split()], k=8)) for _ in range(300)]


def _pieces(path, text):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*_text(), *text]),
        model_writer=model,
        vocab_size=100,
        hard_vocab_limit=False,
        character_coverage=1,
        num_threads=1,
        minloglevel=2,
    )
    path.write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(str(path))
    return [(pieces.id_to_piece(index), pieces.get_score(index)) for index in range(3, len(pieces))]


def _vocabulary(path, tokens):
    path.write_text(json.dumps({token: index for index, token in enumerate(tokens)}))
    return str(path)


def _tokenizer(folder, family, text):
    spm = folder / "pieces"
    scored = _pieces(spm, text)
    pieces, fairseq = [piece for piece, _ in scored], ["<s>", "<pad>", "</s>", "<unk>"]

    def with_special(*tokens):
        return [(token, 0.0) for token in tokens] + scored

    if family == "marian":
        # As in real ones, the ids are not SentencePiece's, and the end token is not the first.
        tokens = [*sorted([*pieces, "</s>", "<unk>", ">>eng<<", ">>fra<<"]), "<pad>"]
        vocabulary = _vocabulary(folder / "vocab.json", tokens)
        return transformers.MarianTokenizer(
            str(spm), str(spm), vocabulary, source_lang="de", target_lang="mul"
        )
    if family == "marian-separate":
        source = _vocabulary(folder / "vocab.json", ["</s>", "<unk>", *pieces, "<pad>"])
        target = _vocabulary(folder / "target_vocab.json", ["</s>", "<unk>", *pieces[::-1], "<pad>"])
        return transformers.MarianTokenizer(
            str(spm), str(spm), source, target, "de", "en", separate_vocabs=True
        )
    if family == "m2m100":
        return transformers.M2M100Tokenizer(_vocabulary(folder / "vocab.json", fairseq + pieces), str(spm))
    if family == "nllb":
        learner = SentencePieceBPETokenizer()
        learner.train_from_iterator(_text(), vocab_size=130, special_tokens=fairseq, show_progress=False)
        model = json.loads(learner.to_str())["model"]
        return transformers.NllbTokenizer(model["vocab"], list(map(tuple, model["merges"])))
    if family == "mbart":
        return transformers.MBartTokenizer(with_special(*fairseq))
    if family == "mbart50":
        return transformers.MBart50Tokenizer(with_special("<unk>", "<s>", "</s>"))
    languages = ["<2de>", "<2en>"] if family == "madlad" else []
    return transformers.T5Tokenizer(with_special("<pad>", "</s>", "<unk>", *languages), extra_ids=0)


def _config(family, tokenizer):
    ids = {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id}
    size = max((tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})).values()) + 1
    if family in ("t5", "madlad"):
        gated = (
            {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False} if family == "madlad" else {}
        )
        shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
        return transformers.T5Config(vocab_size=size, decoder_start_token_id=0, **shape, **ids, **gated)
    shape = SHAPE | {"vocab_size": size, "max_position_embeddings": 512, "scale_embedding": False}
    if family.startswith("marian"):
        shape |= {"share_encoder_decoder_embeddings": family == "marian", "activation_function": "swish"}
        return transformers.MarianConfig(decoder_start_token_id=tokenizer.pad_token_id, **shape, **ids)
    kind = transformers.MBartConfig if family.startswith("mbart") else transformers.M2M100Config
    return kind(decoder_start_token_id=tokenizer.eos_token_id, **shape | {"scale_embedding": True}, **ids)
