"""The second reader with a real Ollama, on one thread. It needs Linux, for the server's CPU time.

python -m tests.benchmarks.second_reader CORPORA --gguf FILE --work FOLDER [--only ideas proofreading]

FILE is what `second_reader_model` writes. `ollama` must be on the PATH.
Replies are kept in FOLDER, so a run can be resumed. The pieces beside this file are model-written.
A task in them may have a `source`, and lists called `rubric`, `looking_for` and `voice`.
Each offer is printed for a reader to judge.
"""

import hashlib
import json
import os
import random
import socket
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from aesdesk.grading.corrections import FeedbackChoices
from aesdesk.grading.feedback.second_reading import Idea, as_corrections, standing_ideas
from aesdesk.grading.pupils.mentions import NameFinder
from aesdesk.grading.task.writing import Writing
from aesdesk.language_model.address import Address
from aesdesk.language_model.client import BadReply, LanguageModel, Server
from aesdesk.language_model.prompts import Setting
from aesdesk.language_model.reading import STEPS, SecondReader
from tests.benchmarks.common import options
from trainer.errors import UserError
from trainer.job import Job
from trainer.starters import error_corpora
from trainer.starters.error_corpora import Edit, EditedText
from trainer.text.tokens import sentences_of
from trainer.text.words import count_words

PASSAGES, SENTENCES, DEV_PASSAGES = 40, 5, 4
# The model's own chat template, with its reasoning off.
MODELFILE = '''FROM {gguf}
TEMPLATE """<|im_start|>system
## Metadata

Reasoning Mode: /no_think

## Custom Instructions

{{{{ .System }}}}

{{{{ range .Messages }}}}{{{{ if eq .Role "user" }}}}<|im_start|>user
{{{{ .Content }}}}<|im_end|>
<|im_start|>assistant
<think>

</think>
{{{{ else if eq .Role "assistant" }}}}{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}{{{{ end }}}}"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
PARAMETER repeat_penalty 1
'''


class KeptServer(Server):
    """Keeps each reply, with the CPU seconds that the server's processes spent on it."""

    def __init__(self, address, folder, process):
        super().__init__(address)
        self.folder, self.process, self.spent = folder, process, 0

    def exchange(self, path, sent, seconds, job):
        if not sent:
            return super().exchange(path, sent, seconds, job)
        kept = self.folder / f"{hashlib.sha256(json.dumps(sent).encode()).hexdigest()[:24]}.json"
        if not kept.exists():
            before = self.cpu_seconds()
            status, body = super().exchange(path, sent, 10 * seconds, job)
            kept.write_text(json.dumps([status, body.decode(), self.cpu_seconds() - before]))
        status, body, spent = json.loads(kept.read_text())
        self.spent += spent
        return status, body.encode()

    def cpu_seconds(self):
        ticks = 0
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                pid, _, rest = path.read_text().partition(" ")
                fields = rest.rpartition(")")[2].split()
                if self.process.pid in (int(pid), int(fields[1])):
                    ticks += int(fields[11]) + int(fields[12])
        return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def ollama(gguf, work):
    (replies := work / "replies").mkdir(parents=True, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"HOME": str(work), "OLLAMA_MODELS": str(work / "models"), "OLLAMA_HOST": host}
    log = (work / "server.log").open("w")  # it names the build that suits this processor
    run = {"env": os.environ | own | {"OLLAMA_NO_CLOUD": "1"}, "stderr": log}
    with log, subprocess.Popen(["ollama", "serve"], stdout=subprocess.DEVNULL, **run) as process:
        try:
            server, listed = KeptServer(Address.typed(host), replies, process), None
            while listed is None and process.poll() is None:
                time.sleep(0.5)
                with suppress(UserError):
                    listed = server.ollamas("tags", "smollm3-3b", Job())
            if not listed.name:
                (work / "Modelfile").write_text(MODELFILE.format(gguf=gguf.resolve()))
                create = ["ollama", "create", "smollm3-3b", "-f", work / "Modelfile"]
                subprocess.run(create, check=True, **run)
            yield LanguageModel(server, "smollm3-3b", Job())
        finally:
            process.terminate()


def ideas(model, given):
    name = "second_reader_dev_pieces.json" if given.dev else "second_reader_pieces.json"
    tasks = json.loads(Path(__file__).with_name(name).read_text("utf-8"))
    pieces = [(task, piece, []) for task in tasks for piece in task["pieces"]]
    counts, began = Counter(), model.server.spent
    for step in STEPS[:-1]:
        for task, piece, found in pieces:
            lists = {name: task.get(name, ()) for name in ("rubric", "looking_for", "voice")}
            setting = Setting(
                Writing(task["writing"]), task["prompt"], task.get("source", ""), **lists
            )
            try:
                found += step(SecondReader(model, setting, NameFinder()), piece["text"])
            except BadReply:
                counts["unusable replies"] += 1
    for task, piece, found in pieces:
        text, wrong = piece["text"], piece.get("wrong")
        counts.update(pieces=1, words=count_words(text), planted=bool(wrong))
        print(f"\n{counts['pieces']}. {task['writing']}: {text}")
        for each in standing_ideas(found):
            sentence = text[slice(*each.spans[0])]
            counts[each.kind] += 1
            counts["caught"] += bool(each.kind == Idea.DOUBT and wrong and wrong in sentence)
            print(f"  {each.kind} on “{sentence[:50]}”: {each.detail}")
    seconds = (model.server.spent - began) / counts["pieces"]
    print(f"\n{dict(counts)}, {seconds:.0f} CPU seconds a piece")


def passages(given):
    """A few sentences in a row from each of some essays, with the annotator's edits."""
    chance, found = random.Random(0), []
    essays = [(e, sentences_of(e.text)) for e in error_corpora.write_improve(given.corpora)]
    long_enough = [(essay, spans) for essay, spans in essays if len(spans) >= SENTENCES]
    for essay, spans in chance.sample(long_enough, PASSAGES + DEV_PASSAGES):
        first = chance.randint(0, len(spans) - SENTENCES)
        start, end = spans[first][0], spans[first + SENTENCES - 1][1]
        within = [e for e in essay.edits if start <= e.start and e.end <= end]
        edits = tuple(Edit(e.start - start, e.end - start, e.fix) for e in within)
        found.append(EditedText(essay.text[start:end], edits))
    return found[PASSAGES:] if given.dev else found[: min(given.passages, PASSAGES)]


def proofreading(model, given):
    """By token, as the other benchmark of corrections counts."""
    from tests.benchmarks.corrections import detection, fixes, shown

    marked, began = passages(given), model.server.spent
    reader, offered = SecondReader(model, Setting(), NameFinder()), []
    for each in marked:
        offered.append([])
        with suppress(BadReply):
            offered[-1] = reader.fixes(each.text)
    ours = shown([each.text for each in marked])
    added = [
        as_corrections(each.text, found, [error.finding for error in own], FeedbackChoices())
        for each, found, own in zip(marked, offered, ours, strict=True)
    ]
    both = [own + more for own, more in zip(ours, added, strict=True)]
    for name, found in (("Without it", ours), ("With it", both), ("What it adds", added)):
        print(f"\n{name}: {sum(map(len, found))} corrections")
        detection(marked, found)
        fixes(marked, found)
    words = sum(count_words(each.text) for each in marked)
    print(f"{words} words, {100 * (model.server.spent - began) / words:.0f} CPU seconds to 100")


if __name__ == "__main__":
    benchmarks = {f.__name__: f for f in (ideas, proofreading)}
    parser = options(__doc__, readings=False)
    parser.add_argument("--gguf", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the server")
    parser.add_argument("--passages", type=int, default=PASSAGES, help="how many to proofread")
    parser.add_argument("--only", nargs="+", choices=benchmarks, default=list(benchmarks))
    given = parser.parse_args()
    with ollama(given.gguf, given.work.resolve()) as model:
        for name in given.only:
            benchmarks[name](model, given)
