"""A server of language models on a loopback port, which says what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NOTHING = {"comment": None}


def completion(content, finish="stop", **more):
    words = content if isinstance(content, str) else json.dumps(content)
    return {"choices": [{"message": {"content": words}, "finish_reason": finish}]} | more


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append((self.path, self.headers, None))
        self.answer(*self.server.pages.get(self.path, (404, {})))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.append((self.path, self.headers, request))
        asked = request["messages"][-1]["content"]
        if "response_format" not in request:
            self.answer(200, self.server.verdict(request["messages"][0]["content"], asked))
        elif (reply := self.server.reply(self, asked)) is not None:
            self.answer(200, reply if "choices" in reply else completion(reply))

    def answer(self, status, content, **headers):
        body = json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`reply` gets the handler and the last message. It gives the model's JSON, or answers itself.

    `facts`, `vague` and `strong` have the reply on each sentence that is to be found remarkable.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard, self.reply = [], lambda handler, asked: NOTHING
        self.facts, self.vague, self.strong = {}, {}, {}
        self.pages = {"/v1/models": (200, {"data": [{"id": "small"}, {"id": "text-embed"}]})}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that hangs up is no fault."""

    def verdict(self, instructions, sentence):
        usual = {"Opinion": (self.facts, "True"), "vague wording": (self.vague, "None")}
        kinds = (each for word, each in usual.items() if word in instructions)
        replies, otherwise = next(kinds, (self.strong, "Plain"))
        reply = replies.get(sentence, otherwise)
        return completion(reply) if isinstance(reply, str) else reply

    @property
    def asked(self):
        """But for the sentences that were sent to be judged."""
        requests = (each for *_, each in self.heard if "response_format" in (each or ()))
        return [request["messages"][-1]["content"] for request in requests]

    def as_ollama(self, context=4096, **listed):
        self.pages["/api/tags"] = 200, {"models": [{"name": "small:latest"} | listed]}
        self.pages["/api/ps"] = (
            200,
            {"models": [{"name": "small:latest", "context_length": context}]},
        )
