"""The one client, for an OpenAI-compatible server such as Ollama or LM Studio.

It is built on http.client, which follows no redirect and uses no proxy.
"""

import json
import math
import re
import socket
import ssl
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, TypeVar
from urllib.parse import urlsplit

import truststore
from pydantic import BaseModel, Field, ValidationError

from aesdesk.language_model.address import Address
from trainer.errors import UserError
from trainer.job import Job
from trainer.text.tokens import sentences_of

Shape = TypeVar("Shape", bound=BaseModel)
LIST_SECONDS, REPLY_SECONDS = 20, 600
_MOST_BYTES = 2_000_000
_MOST_TOKENS = 1500  # a reply needs a few hundred, but some models think before they answer
_BRIEF = 80  # tokens, for a verdict and a sentence
_LONGEST_EXAMPLE = 100  # tokens. Ollama first drops whole turns, until the rest just fits
_ABOUT_CONTEXT = re.compile(r"context (?:length|size|window|overflow)|n_ctx|too many tokens", re.I)
_ENDLESS = "The model's reply did not end."
MALFORMED = "The model's reply was not in the form that was asked for."
_MORE_CONTEXT = "Raise the context length in the server's settings, to 8,192 or more."


class NeedsConsent(UserError):
    def __init__(self, place: str) -> None:
        super().__init__(f"Pupils' work would leave this computer for {place}. Nothing was sent.")
        self.place = place


class BadReply(UserError):
    """The fault is with one request, and the next may do well."""


@dataclass(frozen=True)
class Conversation:
    """Turns are the user's and the model's by turns, and end with the user's."""

    instructions: str
    turns: Sequence[str]


class _Listed(BaseModel):
    id: str = ""
    name: str = ""
    remote_host: str = ""  # Ollama's, for a model that it passes on to another server
    context_length: int = 0


class _Listing(BaseModel):
    data: list[_Listed] | None = None
    models: list[_Listed] | None = None


class _Message(BaseModel):
    content: str | None = None


class _Token(BaseModel):
    token: str
    logprob: float
    top_logprobs: "list[_Token] | None" = None

    @property
    def chance(self) -> float:
        return math.exp(min(self.logprob, 0))


class _Chances(BaseModel):
    content: list[_Token] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Chances | None = None

    def sureness(self, rather_than: str = "") -> float:
        tokens = (self.logprobs and self.logprobs.content) or []
        if not (first := next((each for each in tokens if each.token.strip().isalpha()), None)):
            return 1
        if rather_than:
            others = first.top_logprobs or ()
            return 1 - sum(each.chance for each in others if each.token == rather_than)
        return first.chance


class _Usage(BaseModel):
    prompt_tokens: int = 0
    total_tokens: int = 0


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Server:
    def __init__(self, address: Address, key: str = "", agreed: Sequence[str] | None = ()) -> None:
        """`agreed` holds the places that the teacher lets work go to. None stands for any."""
        self.address, self._key, self._agreed = address, key.strip(), agreed
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError("That key has characters that no key has. Copy it again.")
        self.places: list[str] = []  # beyond this computer
        if not address.is_this_computer:
            self.send_to(str(address))

    def send_to(self, place: str) -> None:
        if self._agreed is not None and place not in self._agreed:
            raise NeedsConsent(place)
        self.places.append(place)

    def models(self, job: Job) -> list[str]:
        listing = self._listing(f"{self.address.path}/models", job)
        if listing is None or "data" not in listing.model_fields_set:
            raise UserError(f"{self.address} answers, but not as a server of language models.")
        names = [each.id for each in listing.data or () if "embed" not in each.id.lower()]
        if not any(names):
            raise UserError(f"{self.address} has no language model yet. Download one in it first.")
        return sorted(filter(None, names))

    def ollamas(self, what: str, model: str, job: Job) -> _Listed | None:
        """The model's entry in one of Ollama's own lists. None from any other kind of server."""
        listing = self._listing(f"{self.address.path.removesuffix('/v1')}/api/{what}", job)
        if listing is None or listing.models is None:
            return None
        names = model.lower(), f"{model.lower()}:latest"
        return next((each for each in listing.models if each.name.lower() in names), _Listed())

    def _listing(self, path: str, job: Job) -> _Listing | None:
        status, body = self.exchange(path, None, LIST_SECONDS, job)
        if status in (500, 502, 503):
            raise UserError(f"The server at {self.address} has a fault ({status}). Restart it.")
        with suppress(ValidationError):
            return _Listing.model_validate_json(body) if status == 200 else None
        return None

    def exchange(self, path: str, sent: Any, seconds: float, job: Job) -> tuple[int, bytes]:
        """On a thread of its own, so that Stop works at once. Hanging up stops the model too."""
        host, port = self.address.host, self.address.port
        connection = (
            HTTPSConnection(host, port, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
            if self.address.scheme == "https"
            else HTTPConnection(host, port)
        )
        answer: Future[tuple[int, bytes]] = Future()
        opened: list[socket.socket] = []
        given_up, deadline = threading.Event(), time.monotonic() + seconds

        def talk() -> None:
            try:
                with closing(connection):
                    connection.timeout = LIST_SECONDS
                    connection.connect()
                    opened.append(connection.sock)
                    connection.sock.settimeout(None)
                    if not given_up.is_set():
                        answer.set_result(self._request(connection, path, sent))
            except Exception as error:
                answer.set_exception(error)

        job.check()
        threading.Thread(target=talk, daemon=True).start()
        try:
            while not wait([answer], 0.1).done:
                job.check()
                if time.monotonic() > deadline:
                    raise UserError(
                        f"The server at {self.address} took too long to answer. Restart it, or "
                        "choose a smaller model."
                    )
            return answer.result()
        except ssl.SSLError:
            raise UserError(f"No secure connection could be made to {self.address}.") from None
        except (OSError, HTTPException):
            what = "stopped answering" if opened else "is not answering"
            raise UserError(
                f"The server at {self.address} {what}. Check that it is running, and try again."
            ) from None
        finally:
            given_up.set()
            for each in opened:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def _request(self, connection: HTTPConnection, path: str, sent: Any) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        connection.request("POST" if sent else "GET", path, sent and json.dumps(sent), headers)
        with connection.getresponse() as response:
            if 300 <= response.status < 400:
                raise UserError(
                    f"{self.address} points to another address, which aesdesk does not follow. "
                    "Give the server's own address."
                )
            if response.status in (401, 403) and path.startswith(f"{self.address.path}/"):
                raise UserError(f"The server at {self.address} wants a key, or another key.")
            body = response.read(_MOST_BYTES)
            if len(body) == _MOST_BYTES:
                raise BadReply(_ENDLESS)
            if response.length:
                raise HTTPException
            return response.status, body


class LanguageModel:
    def __init__(self, server: Server, name: str, job: Job) -> None:
        """Asks where the model runs each time, since a name can be given to another model."""
        self.server, self.name, self._job = server, name, job
        listed = server.ollamas("tags", name, job)
        self._is_ollama = listed is not None
        if listed and listed.remote_host:
            server.send_to(urlsplit(listed.remote_host).hostname or listed.remote_host)
        elif re.search(r":(?:.*-)?cloud$", name, re.I):  # Ollama runs these without listing them
            server.send_to("ollama.com")

    def ask(self, question: Conversation, shape: type[Shape]) -> Shape:
        schema = {"name": "reply", "schema": shape.model_json_schema()}
        words, choice = self._reply(
            question, {"response_format": {"type": "json_schema", "json_schema": schema}}
        )
        with suppress(ValidationError):  # a server that takes no schema may fence the JSON
            return shape.model_validate_json(words[words.find("{") : words.rfind("}") + 1])
        raise BadReply(_ENDLESS if choice.finish_reason == "length" else MALFORMED)

    def answer(self, question: Conversation, rather_than: str = "") -> tuple[str, float]:
        """In plain words, with how sure the model was of the first. Only Ollama tells that.

        With `rather_than`, it is how sure the model was that the first should not be that word.
        """
        options = {"logprobs": True} | ({"top_logprobs": 4} if rather_than else {})
        words, choice = self._reply(question, options if self._is_ollama else {})
        if choice.finish_reason == "length":
            raise BadReply(_ENDLESS)
        return words, choice.sureness(rather_than)

    def brief_answer(self, question: Conversation, verdict: re.Pattern[str]) -> tuple[str, float]:
        """A small model may run on for minutes after its verdict, so it is cut at a sentence's end.

        One that has not begun with a verdict may be thinking, and is asked again with more room.
        """
        options = {"max_tokens": _BRIEF} | ({"logprobs": True} if self._is_ollama else {})
        words, choice = self._reply(question, options)
        if choice.finish_reason == "length":
            if not verdict.match(words):
                return self.answer(question)
            words = words[: sentences_of(words)[-1][0]].strip() or words.split()[0]
        return words, choice.sureness()

    def _reply(self, question: Conversation, options: dict[str, Any]) -> tuple[str, _Choice]:
        messages = [{"role": "system", "content": question.instructions}]
        for at, turn in enumerate(question.turns):
            messages.append({"role": "assistant" if at % 2 else "user", "content": turn})
        request = {"model": self.name, "messages": messages, "temperature": 0} | options
        request.setdefault("max_tokens", _MOST_TOKENS)
        if self._is_ollama:
            request["reasoning_effort"] = "none"
        path = f"{self.server.address.path}/chat/completions"
        reply = self._completion(*self.server.exchange(path, request, REPLY_SECONDS, self._job))
        if reply.usage and self._was_cut(question, reply.usage):
            raise BadReply(f"The server cut the text short. {_MORE_CONTEXT}")
        choice = reply.choices[0]
        words = (choice.message.content or "").rpartition("</think>")[2].strip()
        if not words and choice.finish_reason != "length":  # as LM Studio's may be, for a long text
            raise BadReply(f"The model's reply was empty. The text may be long. {_MORE_CONTEXT}")
        return words, choice

    def _completion(self, status: int, body: bytes) -> _Completion:
        """The server's own words are never passed on, since they may quote a pupil or the key."""
        with suppress(ValidationError):
            return _Completion.model_validate_json(body)
        said = body.decode(errors="replace")
        if _ABOUT_CONTEXT.search(said):  # LM Studio may say so with status 200
            raise BadReply(f"The text is too long for the server. {_MORE_CONTEXT}")
        if status == 200:
            raise BadReply(MALFORMED)
        if status == 404:
            raise UserError(f"{self.server.address} has no model called “{self.name}”.")
        cause = "It is short of memory." if "memory" in said else "Its own log says why."
        raise UserError(f"The server could not run {self.name} (status {status}). {cause}")

    def _was_cut(self, question: Conversation, usage: _Usage) -> bool:
        """Ollama drops the start of a text that is too long, and answers as if nothing were amiss."""
        words = sum(len(each.split()) for each in (question.instructions, *question.turns))
        if 0 < usage.prompt_tokens < words:  # a word is at least one token
            return True
        running = self.server.ollamas("ps", self.name, self._job) if self._is_ollama else None
        room = running.context_length if running else 0
        return room > 0 and usage.total_tokens >= room - _LONGEST_EXAMPLE
