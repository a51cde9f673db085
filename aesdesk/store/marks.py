"""What the teacher makes: marks, and their history."""

import json
from datetime import UTC

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from aesdesk.grading.records import Mark, MarkChange, Note
from aesdesk.grading.rubric import Rubric
from aesdesk.store.tables import (
    assignments,
    comment_bank,
    mark_changes,
    marks,
    notes,
    rubrics,
    submissions,
    versions,
)


def put(
    connection: Connection,
    submission_id: int,
    criterion: str,
    mark: Mark,
    suggested: float | None,
    scorer: str,
) -> None:
    now = select(assignments.c.rubric_id, submissions.c.version_id).join(assignments)
    rubric_id, version_id = connection.execute(now.where(submissions.c.id == submission_id)).one()
    fields = {
        "value": mark.value,
        "accepted": mark.accepted,
        "blind": mark.blind,
        "suggested": suggested,
        "scorer": scorer,
        "rubric_id": rubric_id,
        "version_id": version_id,
    }
    statement = insert(marks).values(submission_id=submission_id, criterion=criterion, **fields)
    connection.execute(statement.on_conflict_do_update(["submission_id", "criterion"], set_=fields))


def remove(connection: Connection, submission_id: int, criterion: str) -> None:
    given = (marks.c.submission_id == submission_id) & (marks.c.criterion == criterion)
    connection.execute(delete(marks).where(given))


def typed(connection: Connection, assignment_id: int) -> list[tuple[int, str, str, float]]:
    """(pupil id, text, criterion, mark) for marks the teacher typed, each with the text it was for."""
    query = (
        select(submissions.c.pupil_id, versions.c.text, marks.c.criterion, marks.c.value)
        .select_from(marks)
        .join(submissions)
        .join(versions, versions.c.id == marks.c.version_id)
        .where(submissions.c.assignment_id == assignment_id, submissions.c.absence == "")
        .where(~marks.c.accepted)
        .order_by(submissions.c.id)
    )
    return [(row[0], row[1], row[2], row[3]) for row in connection.execute(query)]


def history(connection: Connection, submission_id: int) -> list[MarkChange]:
    query = select(mark_changes, rubrics.c.definition).join(rubrics).order_by(mark_changes.c.id)
    return [
        MarkChange(
            row.at.replace(tzinfo=UTC),
            row.criterion,
            row.value,
            row.accepted,
            row.suggested,
            row.scorer,
            Rubric.from_dict(json.loads(row.definition)),
            row.version_id,
        )
        for row in connection.execute(query.where(mark_changes.c.submission_id == submission_id))
    ]
