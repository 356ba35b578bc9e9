"""The back end: what a language model is asked at each attempt, in parallel and never twice."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from queue import SimpleQueue

import requests

from namesake.backends.answers import Answers, digest
from namesake.backends.endpoint.client import Client, Reply, RequestFailed, Stopped
from namesake.backends.endpoint.prompt import Prompt, prompt_for
from namesake.backends.endpoint.replies import is_thinking, rambles, read_reply
from namesake.backends.outside import Answer, OutsideBackend, Question, TextAttempt, always
from namesake.config.corpus import Languages
from namesake.config.endpoint import Endpoint
from namesake.config.system import Decoding, Masks
from namesake.find.patterns import Patterns
from namesake.progress import track
from namesake.protect.interface import Attempt

# A longer line goes sentence by sentence, so that it fits a small context.
MOST_WORDS = 300
TOKENS_TO_THINK, ROOM_AFTER_CUT = 8192, 4
SECONDS_AFTER_INTERRUPT = 3


class EndpointBackend(OutsideBackend):
    def __init__(
        self,
        endpoint: Endpoint,
        languages: Languages,
        masks: Masks | None,
        decoding: Decoding | None = None,
        cache: bool = True,
    ) -> None:
        super().__init__(languages, masks, decoding)
        self._client, self._parallel = Client(endpoint), endpoint.parallel
        self._answers = Answers([self._client.address.identity, endpoint.model], cache)
        self._thinks = False

    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        """The text as it is, with its spans and terms; then with its problems too; then behind masks."""
        masked = self.masked_attempts(MOST_WORDS)
        shown = replace(masked[0], shows=always)
        return [shown, replace(shown, tells_problems=True), *masked]

    def answer(self, questions: Sequence[Question], attempt: TextAttempt) -> list[Answer]:
        prompts = [self._prompt(question, attempt) for question in questions]
        keys = [digest([prompt.system, prompt.user]) for prompt in prompts]
        replies = self._answers.reuse(set(keys))
        missing = {key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in replies}
        replies |= track(self._ask_all(missing), self._client.address.origin, "sentences")
        return [self._read(replies[key], question) for key, question in zip(keys, questions, strict=True)]

    def _prompt(self, question: Question, attempt: TextAttempt) -> Prompt:
        sentence = question.sentence
        earlier: Answer | None = sentence.state
        if attempt.tells_problems and earlier:
            problems = sentence.problems if earlier.text else sentence.faults
            return prompt_for(question, self.languages, earlier.text, problems)
        return prompt_for(question, self.languages)

    def _read(self, reply: Sequence | str, question: Question) -> Answer:
        if isinstance(reply, str):
            return Answer("", reply)
        return read_reply(Reply(*reply), question.text, self.languages.target)

    def _ask_all(self, prompts: Mapping[str, Prompt]) -> Iterator[tuple[str, Reply | str]]:
        """Each key with its reply, or with why it has none, as they arrive."""
        waiting, stop = list(prompts.items())[::-1], threading.Event()
        arrived: SimpleQueue[tuple[str, Reply | str] | BaseException] = SimpleQueue()

        def work() -> None:
            with requests.Session() as session:
                try:
                    while not stop.is_set() and (task := next_task()):
                        arrived.put((task[0], self._ask(*task, session, stop)))
                except Stopped:
                    pass
                except Exception as error:
                    stop.set()
                    arrived.put(error)

        def next_task() -> tuple[str, Prompt] | None:
            try:
                return waiting.pop()
            except IndexError:
                return None

        # Daemons, so that an interrupt need not wait for a server that hangs.
        workers: list[threading.Thread] = []
        grace: float | None = SECONDS_AFTER_INTERRUPT
        try:
            for _ in prompts:
                # The first request goes alone: a wrong key or model then costs one request.
                while len(workers) < min(self._parallel if self._client.has_answered else 1, len(prompts)):
                    workers.append(threading.Thread(target=work, daemon=True))
                    workers[-1].start()
                if isinstance(result := arrived.get(), BaseException):
                    grace = None
                    raise result
                yield result
        finally:
            # Requests under way are paid for, so their replies get time to reach the cache.
            stop.set()
            deadline = grace and time.monotonic() + grace
            for worker in workers:
                worker.join(deadline and max(deadline - time.monotonic(), 0))

    def _ask(self, key: str, prompt: Prompt, session: requests.Session, stop: threading.Event) -> Reply | str:
        if known := self._answers.get([key]):  # A run beside this one may have asked by now.
            return known[key]
        try:
            reply = self._complete(prompt, session, stop)
        except RequestFailed as failure:
            self._answers.put({key: str(failure)}, lasting=False)
            return str(failure)
        self._answers.put({key: reply}, lasting=reply.cut_off or bool(reply.text.strip()))
        return reply

    def _complete(self, prompt: Prompt, session: requests.Session, stop: threading.Event) -> Reply:
        """A limit on tokens stops a model that rambles. One that thinks, or spells slowly, gets more."""
        limit = prompt.max_tokens + TOKENS_TO_THINK * self._thinks
        reply = self._client.complete(prompt._replace(max_tokens=limit), session, stop)
        if not reply.cut_off:
            return reply
        if is_thinking(reply) or not reply.text.strip():
            self._thinks = True
            wider = prompt.max_tokens + TOKENS_TO_THINK
        else:
            wider = 0 if rambles(reply.text, prompt.user) else prompt.max_tokens * ROOM_AFTER_CUT
        return (
            self._client.complete(prompt._replace(max_tokens=wider), session, stop)
            if wider > limit
            else reply
        )
