"""Choosing a language model, and trying it. The choice is in no backup, and its key in no file."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from statistics import mean, median

from pydantic import TypeAdapter, ValidationError

from aesdesk.grading.feedback.second_reading import Idea
from aesdesk.grading.pupils.mentions import NameFinder
from aesdesk.grading.task.writing import Writing
from aesdesk.language_model import keys
from aesdesk.language_model.address import OLLAMA, Address
from aesdesk.language_model.client import BadReply, LanguageModel, Server
from aesdesk.language_model.prompts import Setting
from aesdesk.language_model.reading import STEPS, SecondReader
from aesdesk.paths import RESOURCES
from aesdesk.reports.saving import replacing
from trainer.errors import UserError
from trainer.job import Job
from trainer.text.words import count_words

_FILE = "second-reader.json"
_WORDING = 0.4  # about this much of a short piece's time goes on comments, whatever its length


@dataclass(frozen=True)
class ModelChoice:
    address: str = OLLAMA
    model: str = ""  # none while the second reader is off
    proofread: bool = False
    has_key: bool = False  # without one, the keyring is not opened
    agreed: tuple[str, ...] = ()  # the places beyond this computer that work may go to


_STORED = TypeAdapter(ModelChoice)


@dataclass(frozen=True)
class Tried:
    planted: int  # wrong facts
    caught: int
    false_doubts: int
    unusable: int  # replies
    seconds_a_piece: float
    seconds_a_word: float  # on top of those

    def seconds_for(self, lengths: Sequence[int]) -> float:
        """For pieces of so many words."""
        return self.seconds_a_piece * len(lengths) + self.seconds_a_word * sum(lengths)


def chosen(home: Path) -> ModelChoice:
    with suppress(OSError, ValidationError):
        return _STORED.validate_json((home / _FILE).read_bytes())
    return ModelChoice()


def choose(home: Path, choice: ModelChoice, typed_key: str = "") -> ModelChoice:
    """A key and a consent hold for one address, and go when it changes."""
    before, choice = chosen(home), replace(choice, address=str(Address.typed(choice.address)))
    if before.address != choice.address:
        if before.has_key:
            keys.forget(before.address)
        choice = replace(choice, has_key=False, agreed=())
    if typed_key.strip():
        keys.keep(choice.address, typed_key.strip())
        choice = replace(choice, has_key=True)
    with replacing(home / _FILE) as draft:
        draft.write_bytes(_STORED.dump_json(choice))
    return choice


def turn_off(home: Path) -> None:
    if (choice := chosen(home)).has_key:
        keys.forget(choice.address)
    (home / _FILE).unlink(missing_ok=True)


def server_for(choice: ModelChoice) -> Server:
    key = keys.kept(choice.address) if choice.has_key else ""
    return Server(Address.typed(choice.address), key, choice.agreed)


def places(choice: ModelChoice, job: Job) -> tuple[str, ...]:
    """Where work would go, beyond this computer. Raises NeedsConsent for one that is not agreed."""
    if not choice.model:
        raise UserError("List the server's models, and choose one.")
    return tuple(LanguageModel(server_for(choice), choice.model, job).server.places)


def try_model(choice: ModelChoice, job: Job) -> Tried:
    """On the bundled pieces, so no pupil's work is sent."""
    model = LanguageModel(server_for(choice), choice.model, job)
    tasks = json.loads((RESOURCES / "samples" / "trial.json").read_text("utf-8"))
    pieces = [
        (SecondReader(model, Setting(Writing(task["writing"]), task["prompt"]), NameFinder()), each)
        for task in tasks
        for each in task["pieces"]
    ]
    due = list(product(STEPS if choice.proofread else STEPS[:-1], pieces))
    faults, seconds, caught, false = [], dict[object, list[float]](), 0, 0
    for done, (step, (reader, piece)) in enumerate(due):
        job.progress(done, len(due), "Steps")
        began, text = time.monotonic(), piece["text"]
        try:
            doubted = [text[slice(*f.spans[0])] for f in step(reader, text) if f.kind == Idea.DOUBT]
        except BadReply as fault:
            faults.append(fault)
            doubted = []
        seconds.setdefault(step, []).append(time.monotonic() - began)
        found = sum(piece["wrong"] in each for each in doubted) if "wrong" in piece else 0
        caught, false = caught + found, false + len(doubted) - found
    if len(faults) >= len(pieces):
        raise faults[0]
    # The median leaves out the time taken to load the model, and to read its instructions.
    usual = sum(map(median, seconds.values()))
    words = mean(count_words(piece["text"]) for _, piece in pieces)
    planted = sum("wrong" in piece for _, piece in pieces)
    return Tried(
        planted, caught, false, len(faults), usual * _WORDING, usual * (1 - _WORDING) / words
    )
