"""A pupil's result once any late penalty is taken off, with the mark and the penalty kept apart."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from aesdesk.grading.deadlines import Lateness, Timing, lateness
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Assignment, Submission
from aesdesk.grading.results import result_in_words, teacher_total
from aesdesk.grading.rubric import Rubric
from trainer.marks.scales import show


@dataclass(frozen=True)
class Outcome:
    rubric: Rubric
    total: Fraction | None  # of the teacher's marks
    due: datetime | None  # for this pupil
    late: Lateness | None
    liable: bool  # to a penalty, unless it is waived
    waived: bool
    penalty: Fraction  # in marks; 0 until there is a total

    @property
    def final(self) -> Fraction | None:
        return None if self.total is None else self.total - self.penalty

    @property
    def result(self) -> str:
        return result_in_words(self.final, self.rubric)

    @property
    def penalty_in_words(self) -> str:
        if self.waived:
            return "Waived"
        if self.liable and self.total is None:
            return "Once marked"
        return f"−{show(self.penalty)}" if self.penalty else ""

    @property
    def in_words(self) -> str:
        """Nothing for work that is not late."""
        if self.late is None:
            return ""
        if self.total is not None and self.penalty:
            return (
                f"{self.late.in_words}. The mark of {show(self.total)}, less a penalty of "
                f"{show(self.penalty)}, gives {self.result}."
            )
        if self.waived:
            return f"{self.late.in_words}. The penalty is waived."
        waiting = self.liable and self.total is None
        return f"{self.late.in_words}." + " A penalty will come off the mark." * waiting


def outcome(assignment: Assignment, submission: Submission) -> Outcome:
    total = teacher_total(submission, assignment.rubric)
    timing = Timing() if submission.absence else submission.timing
    return outcome_of(assignment, submission.pupil.class_id, timing, total)


def count_penalised(book: Gradebook) -> int:
    return sum(bool(outcome(book.assignment, each).penalty) for each in book.submissions)


def outcome_of(
    assignment: Assignment, class_id: int, timing: Timing, total: Fraction | None
) -> Outcome:
    deadline, rubric, penalty = assignment.deadline, assignment.rubric, Fraction()
    late = lateness(deadline, class_id, timing)
    liable = late is not None and deadline.penalises
    if late and liable and total is not None and not timing.waived:
        penalty = deadline.penalty.marks_off(late.days, total, rubric.maximum)
    due = timing.extended_to or deadline.due_for(class_id)
    return Outcome(rubric, total, due, late, liable, liable and timing.waived, penalty)
