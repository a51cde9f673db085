"""Gathering marks to learn from out of an assignment."""

from aesdesk.actions.marked_sheets import MOST_UNMARKED, Gathered
from aesdesk.actions.suggestions import own_marks
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.entries import Skipped
from trainer.errors import UserError
from trainer.marks.examples import Example
from trainer.marks.scales import Criterion
from trainer.teaching.training_set import FEWEST_FOR_QUICK_FIT, TrainingSet
from trainer.text.words import is_blank


def from_assignment(workspace: Workspace, assignment_id: int) -> Gathered:
    book = workspace.gradebook(assignment_id)
    if book.points.short:
        raise UserError(
            "Short answers learn from your ticks as you go, so need no scorer. Choose another assignment."
        )
    assignment, present = book.assignment, {s.pupil.id: s for s in book.submissions}
    with workspace.database.read() as connection:
        typed = own_marks(connection, assignment, book.submissions)

    # One criterion that has hardly been marked should not hold the others back.
    counts = {c: sum(c.key in piece.marks for piece in typed) for c in book.rubric.criteria}
    taught = [
        c for c, count in counts.items() if count >= min(FEWEST_FOR_QUICK_FIT, max(counts.values()))
    ]
    left_out = [
        Skipped(c.name, f"Only {count} typed marks, so this criterion is left for you.")
        for c, count in counts.items()
        if c not in taught
    ]
    used = [piece for piece in typed if any(c.key in piece.marks for c in taught)]
    classes = book.class_names if len(book.class_names) > 1 else {}
    examples = [
        Example(
            piece.text,
            tuple(piece.marks.get(c.key) for c in taught),
            piece.source,
            str(piece.pupil_id),
            group=classes.get(present[piece.pupil_id].pupil.class_id, ""),
        )
        for piece in used
    ]
    pupils_used = {piece.pupil_id for piece in used}
    for submission in book.submissions:
        if submission.marks and submission.pupil.id not in pupils_used:
            accepted = all(mark.accepted for mark in submission.marks.values())
            reason = (
                "An accepted suggestion is not evidence." if accepted else "No text to learn from."
            )
            left_out.append(Skipped(submission.pupil.label, submission.absence or reason))

    marked_texts = {example.text for example in examples}
    unmarked = [
        t
        for t in workspace.texts(assignment_id).values()
        if t not in marked_texts and not is_blank(t)
    ]
    training_set = TrainingSet(
        f"{assignment.title} ({len(examples)} marks)",
        assignment.kind,
        tuple(Criterion(c.name, c.scale) for c in taught),
        tuple(examples),
        tuple(unmarked[:MOST_UNMARKED]),
    )
    return Gathered(
        training_set,
        [present[piece.pupil_id].pupil.name for piece in used],
        left_out,
        blind=tuple(row for row, piece in enumerate(used) if piece.blind >= piece.marks.keys()),
    )
