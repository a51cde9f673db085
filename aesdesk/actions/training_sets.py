"""Gathering marks to learn from out of an assignment."""

from collections import defaultdict

from aesdesk.actions.marked_sheets import MOST_UNMARKED, Gathered
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.entries import Skipped
from aesdesk.store import marks
from trainer.marks.examples import Example
from trainer.marks.scales import Criterion
from trainer.teaching.training_set import FEWEST_FOR_QUICK_FIT, TrainingSet
from trainer.text.words import is_blank


def from_assignment(workspace: Workspace, assignment_id: int) -> Gathered:
    book = workspace.gradebook(assignment_id)
    assignment, present = book.assignment, {s.pupil.id: s for s in book.submissions}
    typed: dict[tuple[int, str], dict[str, float]] = defaultdict(dict)
    with workspace.database.read() as connection:
        for pupil_id, text, key, value in marks.typed(connection, assignment_id):
            if pupil_id in present and not is_blank(text):
                typed[pupil_id, text][key] = value

    # One criterion that has hardly been marked should not hold the others back.
    counts = {c: sum(c.key in row for row in typed.values()) for c in book.rubric.criteria}
    taught = [
        c for c, count in counts.items() if count >= min(FEWEST_FOR_QUICK_FIT, max(counts.values()))
    ]
    left_out = [
        Skipped(c.name, f"Only {count} typed marks, so this criterion is left for you.")
        for c, count in counts.items()
        if c not in taught
    ]
    used = {owner: row for owner, row in typed.items() if any(c.key in row for c in taught)}
    classes = book.class_names if len(book.class_names) > 1 else {}
    examples = [
        Example(
            text,
            tuple(row.get(c.key) for c in taught),
            assignment.source,
            str(pupil_id),
            group=classes.get(present[pupil_id].pupil.class_id, ""),
        )
        for (pupil_id, text), row in used.items()
    ]
    pupils_used = {pupil_id for pupil_id, _ in used}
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
    return Gathered(training_set, [present[pupil_id].pupil.name for pupil_id, _ in used], left_out)
