"""Requests to a chat endpoint: retries, rate limits, and the differences between servers."""

import math
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple

import requests

from namesake.backends.endpoint.address import SHORTEST_REAL_KEY, Address
from namesake.backends.endpoint.prompt import REPLY_FORMAT, Prompt
from namesake.config.endpoint import Endpoint
from namesake.errors import NamesakeError
from namesake.progress import log

SECONDS_TO_CONNECT = 5
FIRST_PAUSE, LONGEST_BACKOFF, LONGEST_PAUSE = 0.5, 30, 600
TRIES, TRIES_AFTER_TIMEOUT, TRIES_WHEN_LIMITED = 5, 2, 12
CHARACTERS_SHOWN = 200
# What some servers refuse, by the words that they then say. A request does without it from then on.
OPTIONAL = {
    "max_tokens": ("max_completion_tokens",),
    "temperature": ("temperature",),
    "response_format": ("response_format", "json_schema", "response format"),
    "system": ("system role", "'system'", "roles must alternate", "developer instruction"),
}
PROBE = Prompt("Reply with one word.", "Hello", 16)


class Reply(NamedTuple):
    text: str
    cut_off: bool = False
    reasoned: bool = False  # In a field of its own.


class RequestFailed(Exception):
    """The server works, but not for this text."""


class Stopped(Exception):
    """Another request has failed, or the user has interrupted."""


class _Setback(Exception):
    """A failure that may pass, or may be due to one text."""

    def __init__(self, reason: str, tries: int = TRIES, pause: float | None = None, limit: bool = False):
        super().__init__(reason)
        self.tries, self.pause, self.is_rate_limit = tries, pause, limit


class Client:
    """Threads may share it, and then all wait when one is told to."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.address = Address(endpoint.url, endpoint.key_variable)
        self.has_answered = False
        self._endpoint, self._name = endpoint, f"The endpoint {self.address.origin}"
        self._refused: frozenset[str] = frozenset()
        self._not_before, self._was_reached = 0.0, False

    def complete(self, prompt: Prompt, session: requests.Session, stop: threading.Event) -> Reply:
        """Raises `RequestFailed` if this prompt is to blame, and a `NamesakeError` if the server is."""
        try:
            return self._with_retries(prompt, session, stop)
        except _Setback as setback:
            failure = setback
        if not failure.is_rate_limit:
            with suppress(_Setback):
                self._request(PROBE, session)
                raise RequestFailed(str(failure))
        raise NamesakeError(f"{self._name} keeps failing: {failure}. Check the server, and run again.")

    def _with_retries(self, prompt: Prompt, session: requests.Session, stop: threading.Event) -> Reply:
        tries, pause = 0, 0.0
        while not stop.wait(max(pause, self._not_before - time.monotonic())):
            pause = 0.0
            if time.monotonic() < self._not_before:
                continue
            try:
                return self._request(prompt, session)
            except _Setback as setback:
                if (tries := tries + 1) >= setback.tries:
                    raise
                pause = max(
                    setback.pause or min(FIRST_PAUSE * 2 ** (tries - 1), LONGEST_BACKOFF), FIRST_PAUSE
                )
                if pause > LONGEST_PAUSE:
                    raise NamesakeError(
                        f"{self._name} asks for a pause of {pause / 60:,.0f} minutes. Run again after that."
                    ) from None
                if time.monotonic() >= self._not_before:
                    log.info(f"{self.address.origin}: {setback}. Trying again in {pause:.3g} s.")
                if setback.is_rate_limit or setback.pause:
                    self._not_before = max(self._not_before, time.monotonic() + pause)
        raise Stopped

    def _request(self, prompt: Prompt, session: requests.Session) -> Reply:
        refused = self._refused
        response = self._post(self._body(prompt, refused), session)
        if response.status_code == 200:
            return self._reply(response)
        said = self._said(response)
        if response.status_code in (400, 422, 500):
            named = {part for part, words in OPTIONAL.items() if any(word in said.lower() for word in words)}
            if named - refused:
                self._refused |= named
                return self._request(prompt, session)
        raise self._failure(response, said)

    def _body(self, prompt: Prompt, refused: frozenset[str]) -> dict[str, Any]:
        messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
        if "system" in refused:
            messages = [{"role": "user", "content": f"{prompt.system}\n\n{prompt.user}"}]
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        body = {"model": self._endpoint.model, "messages": messages, limit: prompt.max_tokens}
        options = {"temperature": 0, "response_format": REPLY_FORMAT}
        return body | {name: value for name, value in options.items() if name not in refused}

    def _post(self, body: Mapping[str, Any], session: requests.Session) -> requests.Response:
        timeout = self._endpoint.timeout
        session.trust_env = not self.address.is_local  # A proxy has another localhost.
        # No message quotes an exception of `requests`, because those hold the whole URL.
        try:
            response = session.post(
                self.address.url,
                json=body,
                auth=self._authorised,
                timeout=(SECONDS_TO_CONNECT, timeout),
                allow_redirects=False,
            )
        except requests.ReadTimeout:
            raise _Setback(f"no reply within the time-out of {timeout:g} s", TRIES_AFTER_TIMEOUT) from None
        except requests.exceptions.SSLError:
            if not self._was_reached:
                raise NamesakeError(
                    f"{self._name} has no certificate that this machine trusts. If it speaks plain HTTP, "
                    "write http://. For an authority of your own, set REQUESTS_CA_BUNDLE."
                ) from None
            raise _Setback("the connection broke") from None
        except requests.RequestException as error:
            if not self._was_reached and _never_connected(error):
                raise NamesakeError(
                    f"{self._name} cannot be reached. Check the address, and that the server is running."
                ) from None
            raise _Setback("the connection broke") from None
        self._was_reached = True
        return response

    def _authorised(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """As `auth`, this also keeps `requests` from sending a login out of ~/.netrc."""
        if self.address.authorization:
            request.headers["Authorization"] = self.address.authorization
        return request

    def _reply(self, response: requests.Response) -> Reply:
        try:
            body = response.json()
            choice = body["choices"][0]
            message = choice["message"]
            text = message.get("content") or ""
            if isinstance(text, list):
                text = "".join(part["text"] for part in text if part.get("type") == "text")
            details = (body.get("usage") or {}).get("completion_tokens_details") or {}
            reasoned = message.get("reasoning_content") or message.get("reasoning")
            reasoned = reasoned or details.get("reasoning_tokens")
            text = self.address.without_secrets(text, SHORTEST_REAL_KEY)
        except (ValueError, LookupError, TypeError, AttributeError):
            said = self._said(response)
            raise _Setback(f"its reply is no chat completion{_quoted(said)}", TRIES_AFTER_TIMEOUT) from None
        if choice.get("finish_reason") == "content_filter" or message.get("refusal"):
            raise RequestFailed("the model refused the text")
        if not self.has_answered and self._endpoint.model not in str(
            body.get("model") or self._endpoint.model
        ):
            served = self.address.without_secrets(str(body["model"]))[:CHARACTERS_SHOWN]
            log.warning(f"{self.address.origin} answers with the model {served!r}.")
        self.has_answered = True
        return Reply(text, choice.get("finish_reason") == "length", bool(reasoned))

    def _said(self, response: requests.Response) -> str:
        """The server's own words for an error, on one line."""
        try:
            error = response.json()
        except ValueError:
            error = "" if response.text.lstrip().startswith("<") else response.text
        for field in ("error", "message", "detail"):
            error = error.get(field, error) if isinstance(error, dict) else error
        text = self.address.without_secrets(str(error))
        return "".join(filter(str.isprintable, " ".join(text.split())))

    def _failure(self, response: requests.Response, said: str) -> Exception:
        status, address = response.status_code, self.address
        reason = f"status {status}{_quoted(said)}"
        if status == 401 or (status == 403 and not self.has_answered):
            # Its words are left out, because some servers quote a part of the key.
            what = "refused the key" if address.authorization else "wants a key"
            return NamesakeError(f"{self._name} {what} (status {status}). Set {address.key_variable}.")
        if status == 402 or (status == 429 and "insufficient_quota" in response.text):
            return NamesakeError(f"{self._name} has no credit left for this key: {reason}.")
        if status in (404, 405):
            return NamesakeError(
                f"{self._name} knows no model {self._endpoint.model!r}, or no such path: {reason}. "
                "Check the model's name, and the URL, which usually ends in /v1."
            )
        if status < 400:
            return NamesakeError(
                f"{self._name} sends requests elsewhere (status {status}). Texts and keys follow no "
                "redirect, so give the final URL."
            )
        pause = retry_after(response.headers)
        if status == 429:
            return _Setback(reason, TRIES_WHEN_LIMITED, pause, limit=True)
        return _Setback(reason, TRIES if status >= 500 or status in (408, 409) else 1, pause)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait. A date counts from the server's own clock."""
    value = headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(value) if math.isfinite(float(value)) else None
    then, now = parsedate_tz(value), parsedate_tz(headers.get("Date", ""))
    return mktime_tz(then) - (mktime_tz(now) if now else time.time()) if then else None


def _never_connected(error: requests.RequestException) -> bool:
    """urllib3 gives a `reason` only where it could not connect."""
    return isinstance(error, ValueError) or any(hasattr(cause, "reason") for cause in error.args)


def _quoted(said: str) -> str:
    return f" ({said[:CHARACTERS_SHOWN].rstrip('.')})" if said else ""
