"""Making two pupils one. Rows are carried by their foreign keys, so a new table needs nothing here."""

from typing import Any

from sqlalchemy import Connection, Row, Table, delete, exists, select, update

from aesdesk.grading.records import Status
from aesdesk.store.tables import assignments, marks, metadata, pupils, submissions


def _pairs(connection: Connection, kept: int, gone: int) -> list[tuple[Row[Any], Row[Any]]]:
    """The two pupils' submissions, for each assignment in which both have one."""
    marked = exists().where(marks.c.submission_id == submissions.c.id).label("marked")
    query = select(submissions, marked, assignments.c.title).join(assignments)
    ours, theirs = (
        {
            row.assignment_id: row
            for row in connection.execute(query.where(submissions.c.pupil_id == id_))
        }
        for id_ in (kept, gone)
    )
    return [(ours[id_], theirs[id_]) for id_ in ours if id_ in theirs]


def marked_twice(connection: Connection, kept: int, gone: int) -> list[str]:
    """The titles of the assignments in which both have marks."""
    return [
        ours.title
        for ours, theirs in _pairs(connection, kept, gone)
        if ours.marked and theirs.marked
    ]


def merge(connection: Connection, kept: int, gone: int) -> None:
    for pair in _pairs(connection, kept, gone):
        # The marked submission stays, so that marks keep their text and their history.
        stays, goes = sorted(
            pair, key=lambda row: (not row.marked, 0 if row.marked else -(row.version_id or 0))
        )
        connection.execute(delete(marks).where(marks.c.submission_id == goes.id))
        _carry(connection, submissions, goes.id, stays.id)
        connection.execute(
            update(submissions).where(submissions.c.id == stays.id).values(_joined(stays, goes))
        )
    _carry(connection, pupils, gone, kept)


def _joined(stays: Row[Any], goes: Row[Any]) -> dict[str, Any]:
    fields = {c.name: getattr(stays, c.name) or getattr(goes, c.name) for c in submissions.c}
    fields["comment"] = "\n\n".join(dict.fromkeys(filter(None, (stays.comment, goes.comment))))
    # Whoever seemed not to have handed in had only done so under the other name.
    if stays.marked or stays.version_id:
        fields["absence"] = stays.absence
    if fields["absence"] == Status.MISSING and goes.version_id and not goes.absence:
        fields["absence"] = ""
    return fields


def _carry(connection: Connection, table: Table, old: int, new: int) -> None:
    """Point all that belongs to one row at another, and delete it. Of two rivals, the other's stays."""
    for child in metadata.sorted_tables:
        for key in child.foreign_keys:
            if key.column.table is table:
                moved = update(child).where(key.parent == old).values({key.parent.name: new})
                connection.execute(moved.prefix_with("OR IGNORE"))
    connection.execute(delete(table).where(table.c.id == old))
