"""The teacher's decisions. Each is saved at once, as one undo step."""

from collections.abc import Sequence
from dataclasses import dataclass

from aesdesk.actions.workspace import Workspace
from aesdesk.grading import results
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.marks import check_allowed, read_mark
from aesdesk.grading.records import Mark, Submission
from aesdesk.grading.rubric import RubricCriterion
from aesdesk.intake.markup import tidy
from aesdesk.store import findings, marks, submissions
from aesdesk.store.database import Transaction
from trainer.errors import UserError
from trainer.findings.finding import Decision, flag


def _put(
    connection: Transaction, book: Gradebook, submission: Submission, key: str, mark: Mark
) -> None:
    suggested = book.suggester.suggest(submission.outputs).get(key)
    scorer = f"{book.suggester.scorer.name} [{book.basis.partition('/')[0]}]"
    marks.put(connection, submission.id, key, mark, suggested, scorer)
    submissions.change(connection, submission.id, absence="")


def type_mark(
    workspace: Workspace,
    book: Gradebook,
    submission: Submission,
    criterion: RubricCriterion,
    typed: str,
) -> None:
    """Typing nothing clears the mark."""
    if not typed.strip():
        with workspace.database.write("Clear mark") as connection:
            marks.remove(connection, submission.id, criterion.key)
        return
    value = read_mark(typed, criterion.scale, book.rubric)
    check_allowed(value, criterion.scale)
    with workspace.database.write("Set mark") as connection:
        _put(connection, book, submission, criterion.key, Mark(value, accepted=False))


def acceptable(book: Gradebook, submission: Submission) -> dict[str, float]:
    """The suggestions for criteria that have no mark yet."""
    suggested = {} if submission.absence else book.suggester.suggest(submission.outputs)
    return {key: value for key, value in suggested.items() if key not in submission.marks}


def accept(workspace: Workspace, book: Gradebook, chosen: Sequence[Submission]) -> None:
    """Make suggestions the teacher's marks. A mark already given stays, even one given just now."""
    name = "Accept suggestion" if len(chosen) == 1 else f"Approve {len(chosen)} suggestions"
    with workspace.database.write(name) as connection:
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
        s for s in book.submissions if results.needs_review(s, book.rubric) and acceptable(book, s)
    ]
    chosen = [submission for submission in waiting if not submission.flags]
    return BulkApproval(chosen, sum(not s.opened for s in chosen), len(waiting) - len(chosen))


def set_absence(workspace: Workspace, submission: Submission, absence: str) -> None:
    with workspace.database.write(
        f"Mark as {absence.lower()}" if absence else "Clear status"
    ) as connection:
        submissions.change(connection, submission.id, absence=str(absence))


def choose_version(workspace: Workspace, submission: Submission, version_id: int) -> None:
    with workspace.database.write("Choose version") as connection:
        submissions.change(connection, submission.id, version_id=version_id)


def note_opened(workspace: Workspace, submission: Submission) -> None:
    if submission.version_id is not None and not submission.opened:
        with workspace.database.write(None) as connection:
            submissions.note_opened(connection, submission.version_id)


def dismiss_flag(workspace: Workspace, submission: Submission, kind: str) -> None:
    with workspace.database.write("Dismiss flag") as connection:
        findings.decide(connection, submission.version_id or 0, flag(kind), Decision.DISMISSED)


def set_comment(workspace: Workspace, submission: Submission, comment: str) -> None:
    """Typing is saved as it goes, and an unbroken spell of it is one undo step."""
    with workspace.database.write("Edit comment", joins=f"comment {submission.id}") as connection:
        submissions.change(connection, submission.id, comment=tidy(comment))


def add_note(workspace: Workspace, submission: Submission, start: int, end: int, text: str) -> None:
    if submission.version_id is None or start >= end:
        raise UserError("Select a passage of the text first.")
    if not tidy(text):
        raise UserError("Type the comment first.")
    with workspace.database.write("Comment on passage") as connection:
        marks.add_note(connection, submission.version_id, start, end, tidy(text))


def remove_note(workspace: Workspace, note_id: int) -> None:
    with workspace.database.write("Remove comment") as connection:
        marks.remove_note(connection, note_id)


def comment_bank(workspace: Workspace) -> list[str]:
    with workspace.database.read() as connection:
        return marks.banked_comments(connection)


def bank_comment(workspace: Workspace, text: str) -> None:
    if not tidy(text):
        raise UserError("Type a comment first, then save it to the bank.")
    with workspace.database.write("Save comment to bank") as connection:
        marks.bank_comment(connection, tidy(text))


def unbank_comment(workspace: Workspace, text: str) -> None:
    with workspace.database.write("Remove comment from bank") as connection:
        marks.unbank_comment(connection, text)
