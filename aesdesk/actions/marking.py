"""The teacher's decisions. Each is saved at once, as one undo step."""

from collections.abc import Sequence
from dataclasses import dataclass

from aesdesk.actions.desk import Desk
from aesdesk.grading import standing
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.marks import check_allowed, read_mark
from aesdesk.grading.records import Mark, Submission
from aesdesk.grading.rubric import RubricCriterion
from aesdesk.intake.markup import tidy
from aesdesk.store import marks, submissions, suggestions
from aesdesk.store.database import Transaction
from trainer.errors import UserError


def _put(
    connection: Transaction, book: Gradebook, submission: Submission, key: str, mark: Mark
) -> None:
    suggested = book.suggester.suggest(submission.outputs).get(key)
    scorer = f"{book.suggester.scorer.name} [{book.basis.partition('/')[0]}]"
    marks.put(connection, submission.id, key, mark, suggested, scorer)
    submissions.change(connection, submission.id, absence="")


def type_mark(
    desk: Desk, book: Gradebook, submission: Submission, criterion: RubricCriterion, typed: str
) -> None:
    """Typing nothing clears the mark."""
    if not typed.strip():
        with desk.database.write("Clear mark") as connection:
            marks.remove(connection, submission.id, criterion.key)
        return
    value = read_mark(typed, criterion.scale, book.rubric)
    check_allowed(value, criterion.scale)
    with desk.database.write("Set mark") as connection:
        _put(connection, book, submission, criterion.key, Mark(value, accepted=False))


def acceptable(book: Gradebook, submission: Submission) -> dict[str, float]:
    """The suggestions for criteria that have no mark yet."""
    suggested = {} if submission.absence else book.suggester.suggest(submission.outputs)
    return {key: value for key, value in suggested.items() if key not in submission.marks}


def accept(desk: Desk, book: Gradebook, chosen: Sequence[Submission]) -> None:
    """Make suggestions the teacher's marks. A mark already given stays, even one given just now."""
    name = "Accept suggestion" if len(chosen) == 1 else f"Approve {len(chosen)} suggestions"
    with desk.database.write(name) as connection:
        for submission in chosen:
            (now,) = submissions.find(connection, book.assignment.id, book.basis, submission.id)
            for key, value in acceptable(book, now).items():
                _put(connection, book, now, key, Mark(value, accepted=True))


@dataclass(frozen=True)
class BulkApproval:
    chosen: list[Submission]
    never_opened: int
    flagged: int  # left out


def plan_approval(book: Gradebook) -> BulkApproval:
    waiting = [
        s for s in book.submissions if standing.needs_review(s, book.rubric) and acceptable(book, s)
    ]
    chosen = [submission for submission in waiting if not submission.flags]
    return BulkApproval(chosen, sum(not s.opened for s in chosen), len(waiting) - len(chosen))


def set_absence(desk: Desk, submission: Submission, absence: str) -> None:
    with desk.database.write(
        f"Mark as {absence.lower()}" if absence else "Clear status"
    ) as connection:
        submissions.change(connection, submission.id, absence=str(absence))


def choose_version(desk: Desk, submission: Submission, version_id: int) -> None:
    with desk.database.write("Choose version") as connection:
        submissions.change(connection, submission.id, version_id=version_id)


def note_opened(desk: Desk, submission: Submission) -> None:
    if submission.version_id is not None and not submission.opened:
        with desk.database.write(None) as connection:
            submissions.note_opened(connection, submission.version_id)


def dismiss_flag(desk: Desk, submission: Submission, kind: str) -> None:
    with desk.database.write("Dismiss flag") as connection:
        suggestions.dismiss(connection, submission.version_id or 0, kind)


def set_comment(desk: Desk, submission: Submission, comment: str) -> None:
    """Typing is saved as it goes, and an unbroken spell of it is one undo step."""
    with desk.database.write("Edit comment", joins=f"comment {submission.id}") as connection:
        submissions.change(connection, submission.id, comment=tidy(comment))


def add_note(desk: Desk, submission: Submission, start: int, end: int, text: str) -> None:
    if submission.version_id is None or start >= end:
        raise UserError("Select a passage of the text first.")
    if not tidy(text):
        raise UserError("Type the comment first.")
    with desk.database.write("Comment on passage") as connection:
        marks.add_note(connection, submission.version_id, start, end, tidy(text))


def remove_note(desk: Desk, note_id: int) -> None:
    with desk.database.write("Remove comment") as connection:
        marks.remove_note(connection, note_id)


def comment_bank(desk: Desk) -> list[str]:
    with desk.database.read() as connection:
        return marks.banked_comments(connection)


def bank_comment(desk: Desk, text: str) -> None:
    if not tidy(text):
        raise UserError("Type a comment first, then save it to the bank.")
    with desk.database.write("Save comment to bank") as connection:
        marks.bank_comment(connection, tidy(text))


def unbank_comment(desk: Desk, text: str) -> None:
    with desk.database.write("Remove comment from bank") as connection:
        marks.unbank_comment(connection, text)
