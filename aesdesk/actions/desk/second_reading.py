"""Having a language model read a class, and the teacher's say on each of its offers.

Offers are stored apart from a piece's other findings, so no page, export or approval can hold one.
Taking one makes it the teacher's own comment or correction.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from aesdesk.actions.book.workspace import Revised, Workspace
from aesdesk.actions.desk import correcting, reusing
from aesdesk.actions.desk.connecting import ModelChoice, server_for
from aesdesk.grading.book.gradebook import Gradebook, Work
from aesdesk.grading.corrections import Correction
from aesdesk.grading.feedback.pen import Stroke
from aesdesk.grading.feedback.second_reading import as_corrections, standing_ideas, was_read
from aesdesk.grading.feedback.typed_comments import by_comment, gist
from aesdesk.grading.pupils.addressing import to_the_class
from aesdesk.grading.records import Assignment, Submission
from aesdesk.intake.markup import tidy
from aesdesk.language_model import prompts
from aesdesk.language_model.client import LanguageModel
from aesdesk.language_model.prompts import Setting
from aesdesk.language_model.reading import STEPS, Faults, SecondReader
from aesdesk.store import comments, findings, second_marking
from aesdesk.store.database import Transaction
from trainer.errors import UserError
from trainer.findings.finding import Decision, Finding
from trainer.job import Job
from trainer.text.words import Span, count_words

_VOICE, _VOICE_WORDS = 3, range(5, 31)  # comments, and the length of each


@dataclass(frozen=True)
class ModelOffers:
    """Those on one piece that the teacher has neither taken nor dismissed."""

    ideas: Sequence[Finding] = ()
    fixes: Sequence[Correction] = ()


def setting_of(assignment: Assignment) -> Setting:
    rubric = (
        f"{each.name} ({max(each.levels)[1]})" if each.levels else each.name
        for each in assignment.rubric.criteria
    )
    asked = [f"Q{each.number}. {each.text}" for each in assignment.questions if each.text]
    points = (point.text for each in assignment.questions for point in each.scheme.points)
    return Setting(
        assignment.writing,
        "\n".join([assignment.prompt or assignment.title, *asked]),
        assignment.source,
        tuple(rubric),
        (*assignment.checklist, *points),
    )


def _bases(choice: ModelChoice, assignment: Assignment) -> list[str]:
    """What the results of each step that is wanted are kept under.

    The teacher's voice is no part of it, or each comment typed would have the class read again.
    """
    setting = setting_of(assignment)
    requests = [
        prompts.for_checking(setting, ""),
        prompts.for_question(setting, (), "", ""),
        prompts.for_praise(setting, ""),
    ]
    requests += [prompts.for_proofreading([assignment.source])] if choice.proofread else []
    return [hashlib.sha256(repr((choice.model, r)).encode()).hexdigest()[:32] for r in requests]


def _voice(connection: Transaction, book: Gradebook) -> tuple[str, ...]:
    """Never an offer that they took, through which one pupil's text could steer another's offers."""
    models = gist(" ".join(findings.ideas_said(connection, book.assignment.id)))
    used = (same[0].comment for same in by_comment(reusing.uses_of(connection, book)))
    own = (c for c in used if count_words(c) in _VOICE_WORDS and gist(c) not in models)
    return tuple(map(to_the_class, own))[:_VOICE]


def read_class(
    workspace: Workspace,
    choice: ModelChoice,
    book: Gradebook,
    on_screen: Callable[[], Sequence[int]],
    job: Job,
) -> Faults:
    """Each piece is saved as it is read. The faults are by submission id.

    `on_screen` gives submission ids, the most wanted first, and is asked again before each piece.
    """
    bases = _bases(choice, book.assignment)
    with workspace.database.read() as connection:
        setting = replace(setting_of(book.assignment), voice=_voice(connection, book))
        due = [
            (step, submission.id, submission.version_id)
            for step, basis in enumerate(bases)
            for submission in book.submissions
            if submission.version_id and not submission.absence
            if not findings.on_basis(connection, submission.version_id, basis)
        ]
    model = LanguageModel(server_for(choice), choice.model, job)
    total, faults = len(due), Faults()
    while due and not faults.stopped:
        job.progress(total - len(due), total, "Second reader, steps")
        turn = {id_: place for place, id_ in enumerate(on_screen())}
        first = min(due, key=lambda d: (turn.get(d[1]) != 0, d[0], turn.get(d[1], len(turn))))
        due.remove(first)
        step, submission_id, version_id = first
        # Work can be deleted, and pupils added or erased, while this runs.
        with workspace.database.read() as connection:
            text = second_marking.texts_of(connection, [version_id]).get(version_id, "")
        reader = SecondReader(model, setting, workspace.names())
        with faults.of(submission_id):
            found = STEPS[step](reader, text)
            with workspace.database.write(None) as connection:
                findings.put(connection, version_id, bases[step], [was_read(), *found])
            job.partial(submission_id)
    return faults


def offers(workspace: Workspace, choice: ModelChoice, book: Gradebook, work: Work) -> ModelOffers:
    if not choice.model or (version_id := work.submission.version_id) is None:
        return ModelOffers()
    with workspace.database.read() as connection:
        bases = _bases(choice, book.assignment)
        found = [
            each for basis in bases for each in findings.on_basis(connection, version_id, basis)
        ]
    fixes = as_corrections(work.text, found, work.findings, book.choices(work.submission))
    return ModelOffers(standing_ideas(found), fixes)


def take(workspace: Workspace, submission: Submission, offer: Finding, words: str) -> Revised:
    """`words` are the offer's, or what the teacher made of them."""
    if submission.version_id is None or not tidy(words):
        raise UserError("Type the comment first.")
    with workspace.database.write("Use the language model's comment") as connection:
        findings.decide(connection, submission.version_id, offer, Decision.CONFIRMED)
        comments.add_note(connection, submission.version_id, *offer.spans[0], tidy(words))
    return Revised((submission.id,))


def take_fix(workspace: Workspace, book: Gradebook, work: Work, fix: Correction) -> Revised:
    stroke = Stroke(work.text, (fix.start, fix.end), fix.kind, fix.fix)
    return correcting.apply(workspace, book, work.submission, stroke)


def worded(
    choice: ModelChoice, book: Gradebook, work: Work, span: Span, shorthand: str, job: Job
) -> str:
    model = LanguageModel(server_for(choice), choice.model, job)
    reader = SecondReader(model, setting_of(book.assignment), book.names)
    return reader.worded(shorthand, work.text, span)
