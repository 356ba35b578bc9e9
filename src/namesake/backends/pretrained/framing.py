"""How each family of models is told its languages."""

import re
from typing import NamedTuple

from babel import Locale

from namesake.backends.pretrained.model_info import ModelInfo
from namesake.config.corpus import Languages
from namesake.errors import NamesakeError
from namesake.text.languages import base_language, closest_language, is_language_code, usual_script

# By the class of the tokenizer: M2M-100 and NLLB are one network, and so are the two mBARTs.
FAMILIES = {
    "MarianTokenizer": "marian",
    "M2M100Tokenizer": "m2m100",
    "NllbTokenizer": "nllb",
    "MBartTokenizer": "mbart",
    "MBart50Tokenizer": "mbart50",
}
LANGUAGE_TOKENS = {
    "marian": re.compile(r">>(\w+)<<"),
    "m2m100": re.compile(r"__([a-z]{2,3})__"),
    "nllb": re.compile(r"([a-z]{3}_[A-Z][a-z]{3})"),
    "mbart": re.compile(r"([a-z]{2}_[A-Z]{2})"),
    "mbart50": re.compile(r"([a-z]{2}_[A-Z]{2})"),
    "t5": re.compile(r"<2(\w+)>"),  # MADLAD's.
}
MOST_LISTED = 12


class Frame(NamedTuple):
    """The source is `before`, the tokens of `prefix` and of the sentence, and `after`."""

    before: list[str]
    prefix: str
    after: list[str]
    target: list[str]  # The tokens that the translation is made to start with.


def is_language_token(family: str, token: str) -> bool:
    return bool(LANGUAGE_TOKENS[family].fullmatch(token))


def frame_of(info: ModelInfo, languages: Languages, prefix: str | None = None) -> Frame:
    """A pair that the model is known not to translate is refused. A given `prefix` replaces T5's own."""
    source, target = languages.both()
    if info.family == "marian":
        return Frame(_marian_tokens(info, languages), prefix or "", [info.end], [])
    if info.family == "t5":
        return Frame([], _t5_prefix(info, languages) if prefix is None else prefix, [info.end], [])
    first, second = _token(info, source), _token(info, target)
    if info.family == "mbart":
        return Frame([], prefix or "", [info.end, first], [second])
    return Frame([first], prefix or "", [info.end], [second])


def _marian_tokens(info: ModelInfo, languages: Languages) -> list[str]:
    """A model for one target language needs no token, though its vocabulary may hold some."""
    own = [code if code and code != "mul" and is_language_code(code) else None for code in info.languages]
    fits = [
        not code or base_language(code) == base_language(wanted)
        for code, wanted in zip(own, languages.both(), strict=True)
    ]
    has_token = _closest(info, languages.target) is not None
    if not fits[0] or not (fits[1] or has_token):
        source, target = info.languages
        raise NamesakeError(f"translates {source}-{target}, not {'-'.join(languages.both())}.")
    return [_token(info, languages.target)] if has_token or (info.language_tokens and not own[1]) else []


def _t5_prefix(info: ModelInfo, languages: Languages) -> str:
    if info.language_tokens:
        return _token(info, languages.target)
    source, target = map(base_language, languages.both())
    tasks = {
        task.removeprefix("translation_").replace("_to_", "-"): prefix
        for task, prefix in info.prefixes.items()
        if task.startswith("translation_")
    }
    if not tasks:
        names = Locale("en").languages
        return f"translate {names.get(source, source)} to {names.get(target, target)}:"
    if f"{source}-{target}" not in tasks:
        raise NamesakeError(
            f"translates {', '.join(tasks)}, not {source}-{target}. If it has learnt that pair since, give "
            "the `prefix` that it was trained with."
        )
    return tasks[f"{source}-{target}"]


def _token(info: ModelInfo, language: str) -> str:
    if token := _closest(info, language):
        return token
    codes = list(_codes(info))
    listed = ", ".join(codes[:MOST_LISTED]) + (", …" if len(codes) > MOST_LISTED else "")
    raise NamesakeError(f"does not know the language {language}. It has {listed}.")


def _closest(info: ModelInfo, language: str) -> str | None:
    """A token that names the language's script comes first: `zh` is `zho_Hans`, and `zh-TW` is `zho_Hant`."""
    tokens = _codes(info)
    in_script = [code for code in tokens if code.endswith(f"_{usual_script(language)}")]
    code = closest_language(language, in_script) or closest_language(language, tokens)
    return tokens[code] if code else None


def _codes(info: ModelInfo) -> dict[str, str]:
    return {LANGUAGE_TOKENS[info.family].sub(r"\1", token): token for token in info.language_tokens}
