"""The drafts that a teacher reviews, and all that a pupil may see."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from aesdesk.grading import corrections, outline, results
from aesdesk.grading.corrections import Correction
from aesdesk.grading.drafting.drafts import NEXT_STEP, STRENGTH, Draft, draft_comments
from aesdesk.grading.drafting.piece import Piece
from aesdesk.grading.gradebook import Approval, Gradebook, Work
from aesdesk.grading.records import Banked, Note, Pupil, Submission
from trainer.findings.finding import Family, Finding

NAME = "{name}"
HEADINGS = {STRENGTH: "Strength", NEXT_STEP: "Next step"}
_ROOM = {STRENGTH: 1, NEXT_STEP: 2}


@dataclass(frozen=True)
class Feedback:
    """Whatever is the model's is left out until the teacher has approved the piece."""

    submission: Submission
    text: str
    comment: str  # the teacher's own
    drafts: Sequence[Draft]
    notes: Sequence[Note]
    corrections: Sequence[Correction]  # no more than the teacher allows, with or without fixes
    parts: Sequence[Finding]
    points: Sequence[Finding]

    @property
    def in_words(self) -> str:
        drafts = [f"{HEADINGS[draft.kind]}: {draft.text}" for draft in self.drafts]
        return "\n".join(filter(None, [self.comment, *drafts]))


def first_name(name: str) -> str:
    surname, _, given = name.partition(",")
    return next(iter(given.split() + surname.split()), "")


def addressed(comment: str, pupil: Pupil) -> str:
    return comment.replace(NAME, first_name(pupil.name))


def unaddressed(comment: str, pupils_name: str) -> str:
    """Fit to use for another pupil."""
    name = first_name(pupils_name)
    return re.sub(rf"\b{re.escape(name)}\b", NAME, comment) if len(name) > 1 else comment


def is_read(work: Work) -> bool:
    """Scores alone, which are all that release 1 stored, give a teacher no feedback to see."""
    nothing_to_score = work.submission.outputs == {}
    return nothing_to_score or any(f.family in (Family.ERROR, Family.POINT) for f in work.findings)


def piece_of(book: Gradebook, work: Work) -> Piece:
    """With the teacher's marks where there are any, and suggestions for the rest."""
    submission, assignment = work.submission, book.assignment
    marks = book.suggested(submission) | {key: m.value for key, m in submission.marks.items()}
    choices = book.choices(submission)
    task = assignment.prompt, assignment.source, assignment.questions if book.points.short else ()
    return Piece(work.text, work.findings, book.rubric, marks, choices, *task)


def compose(book: Gradebook, work: Work, bank: Sequence[Banked]) -> list[Draft]:
    if not is_read(work):
        return []
    own_words = [addressed(comment.text, work.submission.pupil) for comment in bank]
    return draft_comments(piece_of(book, work), own_words)


def carried_over(
    before: Gradebook, after: Gradebook, work: Work, bank: Sequence[Banked]
) -> Approval | None:
    """An approval across a change of choices. Nobody is looking, so untouched drafts stay as read."""
    if work.approval is None:
        return None
    untouched = compose(before, work, bank)
    approved = {(draft.kind, draft.topic): draft for draft in work.approval.drafts}
    drafts = [
        approved.get((draft.kind, draft.topic), draft) if draft in untouched else draft
        for draft in compose(after, work, bank)
    ]
    return replace(work.approval, drafts=drafts)


def with_edits(composed: Sequence[Draft], edits: Sequence[Draft]) -> list[Draft]:
    """Every edit stands, even one that emptied a draft. Composed ones take what room is left."""
    edited = {(edit.kind, edit.topic): edit for edit in edits}
    taken, drafts = Counter(edit.kind for edit in edits), []
    for draft in composed:
        if edit := edited.pop((draft.kind, draft.topic), None):
            drafts.append(replace(edit, span=draft.span))
        elif taken[draft.kind] < _ROOM[draft.kind]:
            taken[draft.kind] += 1
            drafts.append(draft)
    return sorted([*drafts, *edited.values()], key=lambda draft: draft.kind != STRENGTH)


def drafts_of(book: Gradebook, work: Work, bank: Sequence[Banked]) -> list[Draft]:
    composed = work.approval.drafts if work.approval else compose(book, work, bank)
    return with_edits(composed, work.edits)


def for_pupil(book: Gradebook, work: Work) -> Feedback:
    submission, piece = work.submission, piece_of(book, work)
    pupil, marked = submission.pupil, results.teacher_total(submission, book.rubric) is not None
    approval = work.approval if marked else None
    drafts = with_edits(approval.drafts if approval else (), work.edits) if marked else []
    return Feedback(
        submission,
        work.text,
        addressed(submission.comment, pupil),
        [replace(draft, text=addressed(draft.text, pupil)) for draft in drafts if draft.text],
        [replace(note, text=addressed(note.text, pupil)) for note in work.notes],
        corrections.for_pupil(work.text, work.findings, piece.choices) if approval else (),
        outline.outline(work.findings) if approval and piece.argues else (),
        work.found(Family.POINT) if approval else (),
    )
