import threading
import time

import pytest

from aesdesk.language_model import client
from aesdesk.language_model.address import Address
from aesdesk.language_model.client import (
    BadReply,
    Conversation,
    LanguageModel,
    NeedsConsent,
    Server,
)
from aesdesk.language_model.prompts import Worded
from tests.stand_in import StandIn, completion
from trainer.errors import Cancelled, UserError
from trainer.job import Job

GOOD = {"comment": "Well argued."}


def ask(url, job=None, key=""):
    model = LanguageModel(Server(Address.typed(url), key), "small", job or Job())
    return model.ask(Conversation("Be kind.", ["word " * 100]), Worded).comment


@pytest.mark.parametrize("end", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
@pytest.mark.parametrize("start", ["", "http://", " HTTP://"])
def test_an_address_is_taken_as_any_guide_gives_it(start, end):
    address = Address.typed(f"{start}LocalHost:11434{end}")
    assert address == Address("http", "localhost", 11434, "/v1") == Address.typed(str(address))


@pytest.mark.parametrize(
    "typed", ["", "my server", "file:///a", "localhost:port", "http://me:key@localhost", "a/?key=1"]
)
def test_what_is_no_address_or_holds_a_secret_is_refused(typed):
    with pytest.raises(UserError, match="address"):
        Address.typed(typed)


@pytest.mark.parametrize(
    "host",
    ["school.example", "192.0.2.7", "localhost.example", "127.0.0.1.example", "[2001:db8::1]"],
)
def test_another_computer_needs_consent_for_that_very_address(host):
    """Making a Server connects to nothing."""
    address = Address.typed(f"{host}:11434")
    with pytest.raises(NeedsConsent):
        Server(address, agreed=[f"http://{host}:1234"])
    assert Server(address, agreed=[str(address)]).places == [f"http://{host}:11434"]
    assert not any(Server(Address.typed(own)).places for own in ("localhost", "[::1]", "127.0.0.1"))


def test_a_model_that_is_hosted_elsewhere_needs_consent(stand_in):
    stand_in.as_ollama(remote_host="https://models.example:443")
    for name, place in (("small", "models.example"), ("big:120b-cloud", "ollama.com")):
        with pytest.raises(NeedsConsent, match=place):
            LanguageModel(Server(Address.typed(stand_in.url)), name, Job())
        agreed = Server(Address.typed(stand_in.url), agreed=[place])
        assert LanguageModel(agreed, name, Job()).server.places == [place]
    assert not stand_in.asked


def test_no_proxy_is_used_and_no_redirect_followed(stand_in, monkeypatch):
    with StandIn() as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        stand_in.reply = lambda handler, _: handler.answer(307, {}, Location=other.url)
        with pytest.raises(UserError, match="does not follow"):
            ask(stand_in.url, key="secret")
        assert stand_in.heard[-1][1]["Authorization"] == "Bearer secret" and not other.heard


def test_models_are_listed_without_those_that_cannot_write(stand_in):
    server = Server(Address.typed(stand_in.url))
    assert server.models(Job()) == ["small"]
    for page, message in (((200, {"data": None}), "no language model"), ((200, {}), "not as a")):
        stand_in.pages["/v1/models"] = page
        with pytest.raises(UserError, match=message):
            server.models(Job())


def test_a_reply_may_be_fenced_or_follow_some_thinking(stand_in):
    words = '<think>{hm}</think>```json\n{"comment": "Well argued."}\n```' + " " * 500
    stand_in.reply = lambda *_: completion(words, "length")
    assert ask(stand_in.url) == "Well argued."


def endless(handler, _):
    handler.send_response(200)
    handler.end_headers()
    while True:
        handler.wfile.write(b" " * 100_000)


def says(status, error, **headers):
    return lambda handler, _: handler.answer(status, {"error": error}, **headers)


@pytest.mark.parametrize(
    ("reply", "message", "of_one_piece"),
    [
        (lambda *_: completion(""), "was empty", True),
        (lambda *_: completion("A fine essay."), "not in the form", True),
        (lambda *_: {"comment": ["secret"]}, "not in the form", True),
        (lambda *_: completion('{"comment": "secret ' + "and " * 500, "length"), "not end", True),
        (endless, "not end", True),
        (says(400, "secret: the model is loaded with context length of only 4096"), "long", True),
        (says(200, {"message": "Context size has been exceeded"}), "too long", True),
        (lambda *_: completion(GOOD, usage={"prompt_tokens": 64}), "cut the text", True),
        (lambda *_: completion(GOOD, usage={"total_tokens": 4100}), "cut the text", True),
        (lambda *_: completion(GOOD, usage={"total_tokens": 4050}), "cut the text", True),
        (says(401, "secret is no key"), "wants a key", False),
        (says(404, "model not found"), "no model called “small”", False),
        (says(500, "model requires more system memory"), "short of memory", False),
        (lambda *_: None, "stopped answering", False),
        (says(200, "", **{"Content-Length": 999}), "stopped answering", False),
    ],
)
def test_each_fault_has_one_message_in_our_own_words(stand_in, reply, message, of_one_piece):
    stand_in.as_ollama()
    stand_in.reply = reply
    with pytest.raises(UserError, match=message) as fault:
        ask(stand_in.url)
    assert isinstance(fault.value, BadReply) == of_one_piece and "secret" not in str(fault.value)


def test_an_absent_server():
    with StandIn() as gone:
        pass
    with pytest.raises(UserError, match="is not answering"):
        ask(gone.url)


def test_stop_and_slowness_both_hang_up_on_the_server(stand_in, monkeypatch):
    hung_up = threading.Semaphore(0)
    stand_in.reply = lambda handler, _: handler.rfile.read(1) or hung_up.release()

    class Stopped(Job):
        def should_stop(self):
            return bool(stand_in.asked)

    began = time.monotonic()
    with pytest.raises(Cancelled):
        ask(stand_in.url, Stopped())
    monkeypatch.setattr(client, "REPLY_SECONDS", 0.3)
    with pytest.raises(UserError, match="took too long"):
        ask(stand_in.url)
    assert hung_up.acquire(timeout=10) and time.monotonic() - began < 20
