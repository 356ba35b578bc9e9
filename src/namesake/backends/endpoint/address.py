"""Where an endpoint is, and its secrets, which nothing but a request to it may hold."""

import ipaddress
import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, unquote, urlsplit

from namesake.config.endpoint import KEY_VARIABLE, PUBLIC_PARAMETERS
from namesake.errors import NamesakeError

OPENAI, OPENAI_VARIABLE = "https://api.openai.com", "OPENAI_API_KEY"
CHAT_PATH = "/chat/completions"
# A shorter key is a dummy, such as `ollama`, and may be a word of the text.
SHORTEST_REAL_KEY = 12
_LONG_SEGMENT = re.compile(r"[^/]{20,}")


class Address:
    def __init__(self, url: str, key_variable: str | None = None) -> None:
        """`url` is a base such as `http://localhost:11434/v1`, or the chat path itself."""
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise NamesakeError("The endpoint is no URL. Write it as in http://localhost:11434/v1.")
        # The only part that messages show, since a path or a query may hold a key.
        self.origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
        path = (parts.path.rstrip("/") or "/v1").removesuffix(CHAT_PATH) + CHAT_PATH
        self.url = self.origin + path + (f"?{parts.query}" if parts.query else "")
        query = parse_qsl(parts.query)
        # What can change an answer. A key cannot, so a new one finds the old answers.
        self.identity = [self.origin, path, [pair for pair in query if not _names_a_key(pair[0])]]
        self.is_local = _is_loopback(parts.hostname or "")

        self.key_variable = key_variable or KEY_VARIABLE
        if not key_variable and self.origin == OPENAI and not os.environ.get(KEY_VARIABLE):
            self.key_variable = OPENAI_VARIABLE
        key = _read_key(self.key_variable, required=bool(key_variable))
        self.authorization = f"Bearer {key}" if key else None
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        if user or password:
            self.authorization = "Basic " + b64encode(f"{user}:{password}".encode()).decode()
        secrets = {key, password or user, (self.authorization or "").partition(" ")[2], parts.query}
        secrets |= {value for name, value in query if name not in PUBLIC_PARAMETERS}
        secrets |= {parts.password or "", *_LONG_SEGMENT.findall(path)}
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def without_secrets(self, text: str, shortest: int = 1) -> str:
        """A server may repeat what it was sent."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]") if len(secret) >= shortest else text
        return text


def _read_key(variable: str, required: bool) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        # What does not look like a variable's name may be the key itself.
        name = variable if re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)*", variable) else "that was named"
        raise NamesakeError(f"The environment variable {name} is not set. Set it to the endpoint's key.")
    if not re.fullmatch(r"[!-~]*", key):
        raise NamesakeError(
            f"The key in {variable} has a space or a character that no key has. Set it again."
        )
    return key


def _names_a_key(parameter: str) -> bool:
    return bool(re.search("key|token|secret|pass|auth|sig|code", parameter, re.IGNORECASE))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
