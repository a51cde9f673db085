"""Changing an assignment's questions and points, and with them the marks that they gave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aesdesk.actions.feedback import settling
from aesdesk.actions.marking import put_mark
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.points import QuestionSheet
from aesdesk.grading.questions import SHORT, Question, keyed, rubric_for
from aesdesk.grading.records import Assignment, Submission
from aesdesk.grading.rubric import RubricCriterion
from aesdesk.store import assignments
from trainer.errors import UserError
from trainer.marks.scales import show


@dataclass(frozen=True)
class Move:
    submission: Submission
    criterion: RubricCriterion
    before: float
    after: float


@dataclass(frozen=True)
class SchemeChange:
    book: Gradebook  # as it stands
    assignment: Assignment  # as it would be
    moves: list[Move]
    typed: int  # marks that were typed by hand on a changed question, and so stay

    @property
    def rescales(self) -> bool:
        """Whether marks already given become a share of a different total."""
        marked = any(submission.marks for submission in self.book.submissions)
        return marked and self.assignment.rubric.maximum != self.book.rubric.maximum


def _ready(question: Question, paper: bool) -> Question:
    try:
        question.scheme.check()
    except UserError as error:
        raise UserError(f"Q{question.number}: {error}" if paper else str(error)) from error
    return replace(question, scheme=keyed(question.scheme))


def plan_change(
    workspace: Workspace, assignment_id: int, questions: Sequence[Question], word_limit: int
) -> SchemeChange:
    book = workspace.gradebook(assignment_id)
    paper = book.assignment.kind == SHORT
    ready = tuple(_ready(q, paper) for q in questions if paper or q.scheme.points)
    rubric = rubric_for(ready, book.assignment.questions, book.rubric) if paper else book.rubric
    assignment = replace(book.assignment, questions=ready, rubric=rubric, word_limit=word_limit)
    moves, typed = [], 0
    for question in ready:
        new = QuestionSheet(assignment, question, [])
        old = next((s for s in book.points.sheets if s.question.number == question.number), None)
        if old and new.criterion and old.question.criterion == question.criterion:
            after = _new_marks(old, new)
            for submission in book.submissions:
                if not (mark := submission.marks.get(question.criterion)):
                    continue
                value = after.get(submission.id, mark.value)
                if not new.criterion.scale.allows(value):
                    raise UserError(
                        f"You typed {show(value)} for {submission.pupil.name} on "
                        f"{new.criterion.name}, which these points cannot add up to. "
                        "Change or clear that mark first."
                    )
                typed += submission.id not in after and old.question.scheme != question.scheme
                if value != mark.value:
                    moves.append(Move(submission, new.criterion, mark.value, value))
    return SchemeChange(book, assignment, moves, typed)


def _new_marks(old: QuestionSheet, new: QuestionSheet) -> dict[int, float]:
    """By submission, for the marks that came from the old points."""
    found = {}
    for answer in filter(old.came_from_points, old.answers):
        ticks = {point.key: tick for point, tick in zip(old.points, answer.ticks, strict=True)}
        if (mark := new.by_ticks([ticks.get(point.key) for point in new.points])) is not None:
            found[answer.submission.id] = mark
    return found


def apply_change(workspace: Workspace, change: SchemeChange) -> None:
    with (
        workspace.database.write("Edit points") as connection,
        settling(workspace, connection, [change.assignment.id]),
    ):
        assignments.save(connection, change.assignment)
        for move in change.moves:
            mark = replace(move.submission.marks[move.criterion.key], value=move.after)
            put_mark(connection, change.book, move.submission, move.criterion.key, mark)
