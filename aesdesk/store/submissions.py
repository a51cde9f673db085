"""Submissions and the versions of their texts."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, and_, bindparam, exists, func, select, update
from sqlalchemy.dialects.sqlite import insert

from aesdesk.grading.records import Mark, Status, Submission, Version
from aesdesk.store import timings
from aesdesk.store.roster import PUPIL_COLUMNS, pupil_from
from aesdesk.store.tables import (
    approvals,
    assignment_classes,
    decisions,
    findings,
    marks,
    openings,
    pupils,
    submissions,
    suggestions,
    versions,
)
from trainer.findings.finding import Decision, Family
from trainer.text.words import count_words

_SET_COUNTING = (
    update(submissions)
    .where(submissions.c.id == bindparam("submission"))
    .values(
        version_id=bindparam("version"),
        absence=func.replace(submissions.c.absence, str(Status.MISSING), ""),
    )
)


def _of_set_classes(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    is_set = and_(
        assignment_classes.c.assignment_id == submissions.c.assignment_id,
        assignment_classes.c.class_id == pupils.c.class_id,
    )
    return query.select_from(submissions).join(pupils).join(assignment_classes, is_set)


def find(
    connection: Connection,
    assignment_id: int,
    basis: str,
    submission_id: int | None = None,
    unseen_too: bool = False,
) -> list[Submission]:
    """An assignment's submissions, or one of them, with the suggestions made on `basis`.

    The unseen are those of archived pupils, and of classes that it is no longer set to.
    """
    wanted = submissions.c.assignment_id == assignment_id
    if submission_id is not None:
        wanted = submissions.c.id == submission_id
    counting = submissions.c.version_id

    def each(*columns: Any) -> Select[*tuple[Any, ...]]:
        return select(submissions.c.id, *columns).where(wanted)

    marks_of: dict[int, dict[str, Mark]] = defaultdict(dict)
    mark_rows = each(*marks.c["criterion", "value", "accepted", "blind"]).join(marks)
    for id_, criterion, *mark in connection.execute(mark_rows):
        marks_of[id_][criterion] = Mark(*mark)
    dismissed: dict[int, frozenset[str]] = defaultdict(frozenset)
    dismissals = each(decisions.c.kind).join(decisions, decisions.c.version_id == counting)
    for id_, kind in connection.execute(
        dismissals.filter_by(family=Family.FLAG, decision=Decision.DISMISSED)
    ):
        dismissed[id_] |= {kind}
    flags_of: dict[int, tuple[str, ...]] = defaultdict(tuple)
    flags = each(findings.c.kind).join(findings, findings.c.version_id == counting)
    for id_, kind in connection.execute(flags.filter_by(basis=basis, family=Family.FLAG)):
        if kind not in dismissed[id_]:
            flags_of[id_] += (kind,)

    later = versions.alias()
    columns = select(
        *submissions.c["id", "absence", "participant", "comment", "version_id"],
        func.coalesce(versions.c.words, 0),
        exists().where(later.c.submission_id == submissions.c.id, later.c.id > counting),
        exists().where(openings.c.version_id == counting),
        suggestions.c.outputs,
        func.coalesce(suggestions.c.doubt, 1),
        func.coalesce(suggestions.c.treatment, ""),
        exists().where(approvals.c.version_id == counting),
        exists().where(
            findings.c.version_id == counting,
            findings.c.basis == basis,
            findings.c.family == Family.ERROR,
        ),
        *PUPIL_COLUMNS,
    )
    made = and_(suggestions.c.version_id == counting, suggestions.c.basis == basis)
    seen = _of_set_classes(columns).where(~pupils.c.archived)
    query = (
        (columns.select_from(submissions).join(pupils) if unseen_too else seen)
        .outerjoin(versions, versions.c.id == counting)
        .outerjoin(suggestions, made)
        .where(wanted)
        .order_by(submissions.c.pupil_id)
    )
    timing_of = timings.of(connection, wanted)
    return [
        Submission(
            id_, pupil_from(pupil), absence, participant, comment, version_id, words, has_newer,
            opened, marks_of[id_], outputs, flags_of[id_], doubt, dismissed[id_], treatment,
            approved, annotated, timing_of[id_],
        )
        for id_, absence, participant, comment, version_id, words, has_newer, opened, outputs, doubt,
        treatment, approved, annotated, *pupil in connection.execute(query).all()
    ]  # fmt: skip


def counting_texts(connection: Connection, assignment_id: int) -> dict[int, str]:
    """The text that counts for each pupil, by version id."""
    query = (
        _of_set_classes(select(versions.c.id, versions.c.text))
        .join(versions, versions.c.id == submissions.c.version_id)
        .where(submissions.c.assignment_id == assignment_id, ~pupils.c.archived)
        .order_by(submissions.c.pupil_id)
    )
    return {row.id: row.text for row in connection.execute(query)}


def seats(connection: Connection, assignment_id: int) -> dict[int, tuple[int, str, bool]]:
    """By pupil id: the submission's id, Moodle's participant number, and whether a text is marked."""
    marked = exists().where(
        marks.c.submission_id == submissions.c.id, submissions.c.version_id.is_not(None)
    )
    query = select(*submissions.c["pupil_id", "id", "participant"], marked)
    rows = connection.execute(query.where(submissions.c.assignment_id == assignment_id))
    return {row[0]: (row[1], row[2], row[3]) for row in rows}


def texts_by_pupil(connection: Connection, assignment_id: int) -> dict[int, set[str]]:
    texts = defaultdict(set)
    query = select(submissions.c.pupil_id, versions.c.text).join(versions)
    for pupil_id, text in connection.execute(
        query.where(submissions.c.assignment_id == assignment_id)
    ):
        texts[pupil_id].add(text)
    return dict(texts)


def versions_of(connection: Connection, submission_id: int) -> list[Version]:
    query = (
        select(versions).where(versions.c.submission_id == submission_id).order_by(versions.c.id)
    )
    return [
        Version(row.id, row.text, row.origin, row.added_at.replace(tzinfo=UTC))
        for row in connection.execute(query)
    ]


def add_version(connection: Connection, submission_id: int, text: str, origin: str) -> int:
    fields = {
        "submission_id": submission_id,
        "text": text,
        "words": count_words(text),
        "origin": origin,
        "added_at": datetime.now(UTC),
    }
    return int(connection.execute(insert(versions), fields).lastrowid)


def change(connection: Connection, submission_id: int, **fields: Any) -> None:
    """Rows that would stay the same are left alone, so that they make no empty undo step."""
    for name, value in fields.items():
        differs = submissions.c[name].is_distinct_from(value)
        statement = update(submissions).where(submissions.c.id == submission_id, differs)
        connection.execute(statement.values({name: value}))


def set_counting(connection: Connection, submission_id: int, version_id: int) -> None:
    """Work that has just been handed in counts, and is no longer missing."""
    connection.execute(_SET_COUNTING, {"submission": submission_id, "version": version_id})


def note_opened(connection: Connection, version_id: int) -> None:
    connection.execute(insert(openings).values(version_id=version_id).on_conflict_do_nothing())
