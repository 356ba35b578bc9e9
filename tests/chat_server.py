"""A chat endpoint on loopback that misbehaves on request."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

WORDS = {"Open": "Öffne", "Delete": "Lösche", "file": "Datei", "now": "jetzt"}


class Request(NamedTuple):
    number: int
    path: str
    headers: dict
    body: dict

    @property
    def given(self):
        """The JSON object in the user's message. The probe has none."""
        content = self.body["messages"][-1]["content"].splitlines()[-1]
        return json.loads(content) if content.startswith("{") else {"text": content}

    @property
    def text(self):
        return self.given["text"]


def german(text):
    for english, word in WORDS.items():
        text = text.replace(english, word)
    return text


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice]}, {}


def error(status, message="", **headers):
    return (
        status,
        {"error": {"message": message}},
        {key.replace("_", "-"): one for key, one in headers.items()},
    )


def translates(request):
    return json.dumps({"translation": german(request.text)})


@contextmanager
def serving(respond=translates):
    """`respond` gives a reply's content, or a status with a body and headers, or None to hang up."""
    requests, turn = [], threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with turn:
                requests.append(request := Request(len(requests), self.path, dict(self.headers), body))
            if (reply := respond(request)) is None:
                return
            status, body, headers = completion(reply) if isinstance(reply, str) else reply
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            with suppress(ConnectionError):
                self.send_response_only(status)
                for header in ({"Content-Length": len(data)} | headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
