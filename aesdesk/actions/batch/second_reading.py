"""aesdesk feedback --model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from aesdesk.actions.batch.feedback import Annotated
from aesdesk.grading.feedback.second_reading import as_corrections, standing_ideas
from aesdesk.grading.importing.entries import Entry
from aesdesk.grading.pupils.mentions import NameFinder
from aesdesk.grading.records import Pupil
from aesdesk.language_model.address import Address
from aesdesk.language_model.client import LanguageModel, NeedsConsent, Server
from aesdesk.language_model.prompts import Setting
from aesdesk.language_model.reading import STEPS, Faults, SecondReader
from trainer.errors import UserError
from trainer.findings.finding import Family, Finding
from trainer.job import Job


class FileReader:
    def __init__(self, address: str, model: str, key: str, send_away: bool, job: Job) -> None:
        """An absent server is found out here, before the slower work."""
        if not (address and model):
            raise UserError("A language model needs both --model-url and --model.")
        try:
            server = Server(Address.typed(address), key, None if send_away else ())
            self._model, self._job = LanguageModel(server, model, job), job
        except NeedsConsent as refusal:
            raise UserError(f"{refusal} If your school allows it, add --send-away.") from None
        if server.places:
            job.notice(f"The work goes to {', '.join(server.places)}, without pupils' names.")

    def read(
        self, works: Sequence[Annotated], everyone: Sequence[Entry], proofread: bool
    ) -> tuple[list[Annotated], str]:
        """With all that was read before any fault, and the message for that fault."""
        names = NameFinder(
            Pupil(at, 0, e.name, e.school_id, e.email, e.other_ids) for at, e in enumerate(everyone)
        )
        piece, faults = works[0].piece, Faults()
        points = tuple(found.detail for found in piece.standing(Family.POINT))
        setting = Setting(piece.writing, piece.prompt, piece.source, looking_for=points)
        reader = SecondReader(self._model, setting, names)
        found: list[list[Finding]] = [[] for _ in works]
        due = list(product(STEPS if proofread else STEPS[:-1], range(len(works))))
        for done, (step, at) in enumerate(due):
            self._job.progress(done, len(due), "Second reader")
            with faults.of(at):
                found[at] += step(reader, works[at].piece.text)
            if faults.stopped:
                break
        ids = [work.entry.shown_id or work.entry.name or work.entry.where for work in works]
        return list(map(_with, works, found)), faults.in_words(lambda at: ids[at])


def _with(work: Annotated, found: Sequence[Finding]) -> Annotated:
    fixes = as_corrections(work.piece.text, found, work.piece.findings, work.piece.choices)
    return replace(work, ideas=standing_ideas(found), fixes=fixes)
