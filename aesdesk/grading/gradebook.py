from dataclasses import dataclass, replace

from aesdesk.grading import results
from aesdesk.grading.records import Assignment, Note, Submission, Version
from aesdesk.grading.rubric import Rubric, RubricCriterion
from aesdesk.grading.suggesting import Suggester
from trainer.findings.finding import Decision, Family, Finding


@dataclass(frozen=True)
class Gradebook:
    """One assignment as it stands, for one class or for all that it is set to."""

    assignment: Assignment
    suggester: Suggester
    basis: str  # names the scorer and source text that current suggestions come from
    submissions: list[Submission]
    class_names: dict[int, str]

    @property
    def rubric(self) -> Rubric:
        return self.assignment.rubric

    @property
    def title(self) -> str:
        return f"{self.assignment.title} · {', '.join(self.class_names.values())}"

    def of_class(self, class_id: int) -> "Gradebook":
        own = [s for s in self.submissions if s.pupil.class_id == class_id]
        return replace(self, submissions=own, class_names={class_id: self.class_names[class_id]})

    def progress(self) -> tuple[int, int]:
        """How many are fully marked, of those that there is something to mark for."""
        marked = sum(not s.absence and results.is_marked(s, self.rubric) for s in self.submissions)
        return marked, marked + sum(results.needs_review(s, self.rubric) for s in self.submissions)

    def unscored(self) -> list[Submission]:
        return [s for s in self.submissions if s.version_id is not None and s.outputs is None]

    def teacher_totals(self) -> list[float]:
        totals = (results.teacher_total(s, self.rubric) for s in self.submissions)
        return [float(total) for total in totals if total is not None]

    def open_suggestions(self) -> list[float]:
        """The suggested totals of work that has no teacher's total yet."""
        waiting = [s for s in self.submissions if results.needs_review(s, self.rubric)]
        totals = (results.suggested_total(s, self.suggester) for s in waiting)
        return [float(total) for total in totals if total is not None]

    def marks_for(self, criterion: RubricCriterion) -> list[float]:
        present = [s for s in self.submissions if not s.absence]
        return [s.marks[criterion.key].value for s in present if criterion.key in s.marks]

    def typed_against_suggested(self) -> list[tuple[float, float]]:
        """Totals over the criteria that have suggestions, where the teacher typed each of them.

        An accepted suggestion agrees by definition, so it is left out.
        """
        weights = {c.key: c.weight for c in self.rubric.criteria}
        pairs = []
        for submission in self.submissions:
            suggested = self.suggester.suggest(submission.outputs)
            typed = {key: m.value for key, m in submission.marks.items() if not m.accepted}
            if suggested and suggested.keys() <= typed.keys() and not submission.absence:
                own, model = (
                    sum(marks[key] * weights[key] for key in suggested)
                    for marks in (typed, suggested)
                )
                pairs.append((own, model))
        return pairs


@dataclass(frozen=True)
class Work:
    """One submission with all that is needed to read it."""

    submission: Submission
    versions: list[Version]
    attention: list[float]
    findings: list[Finding]  # dismissed ones too
    notes: list[Note]

    @property
    def text(self) -> str:
        return next((v.text for v in self.versions if v.id == self.submission.version_id), "")

    def found(self, family: Family) -> list[Finding]:
        """Those that the teacher has not dismissed."""
        return [f for f in self.findings if f.family is family and f.decision != Decision.DISMISSED]
