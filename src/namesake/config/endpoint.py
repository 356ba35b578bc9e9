"""The settings of an OpenAI-compatible endpoint."""

import re
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import BeforeValidator, Field

from namesake.config.system import Positive, Section

KEY_VARIABLE = "NAMESAKE_API_KEY"
PUBLIC_PARAMETERS = ("api-version",)


class Endpoint(Section):
    url: str = Field(description="Its base address, such as `http://localhost:11434/v1`.")
    model: str = Field(min_length=1, description="The name of the model that it serves.")
    key_variable: str | None = Field(
        default=None, description=f"The environment variable with its key; by default, `{KEY_VARIABLE}`."
    )
    parallel: Annotated[int, Field(ge=1, le=256)] = Field(default=4, description="Requests at a time.")
    timeout: Positive = Field(default=120.0, description="Seconds to wait for a reply.")


def _without_secrets(settings: Any) -> Any:
    """A config is copied into the results and the report. No message here repeats a value."""
    if isinstance(settings, str):
        raise ValueError("write it as `{url: URL, model: NAME}`")
    if isinstance(settings, dict):
        parts = urlsplit(str(settings.get("url", "")))
        private = [name for name, _ in parse_qsl(parts.query, True) if name not in PUBLIC_PARAMETERS]
        if "@" in parts.netloc or private or parts.fragment or re.search(r"/sk[-_]", parts.path):
            raise ValueError(
                f"the URL may hold a key, which the report would show. Remove it, and set {KEY_VARIABLE}"
            )
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*", str(settings.get("key_variable") or KEY_VARIABLE)):
            raise ValueError("`key_variable` is the name of a variable, in capitals, and not the key")
    return settings


PublicEndpoint = Annotated[Endpoint, BeforeValidator(_without_secrets)]
