"""What the teacher makes: marks, and their history."""

import json
from datetime import UTC

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from aesdesk.grading.records import Mark, MarkChange
from aesdesk.grading.rubric import Rubric
from aesdesk.store.tables import (
    assignments,
    draft_marks,
    mark_changes,
    marks,
    rubrics,
    submissions,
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


def keep_for_draft(connection: Connection, submission_id: int, version_id: int) -> None:
    """Before another version takes this one's place. With no marks, it keeps any that it had."""
    given = select(*marks.c["criterion", "value", "rubric_id"]).filter_by(
        submission_id=submission_id
    )
    if rows := [row._asdict() for row in connection.execute(given)]:
        connection.execute(delete(draft_marks).filter_by(version_id=version_id))
        connection.execute(insert(draft_marks).values(version_id=version_id), rows)


def of_draft(connection: Connection, version_id: int) -> tuple[Rubric | None, dict[str, float]]:
    """By criterion key, with the latest of the rubrics that they were given under."""
    query = select(draft_marks, rubrics.c.definition).join(rubrics).order_by(rubrics.c.id)
    rows = connection.execute(query.where(draft_marks.c.version_id == version_id)).all()
    rubric = Rubric.from_dict(json.loads(rows[-1].definition)) if rows else None
    return rubric, {row.criterion: row.value for row in rows}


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
