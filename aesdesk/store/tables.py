"""The schema. Every change here needs a migration; a test compares the two."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _table(name: str, *columns: Any) -> Table:
    # Ids are never reused, so an undone deletion cannot collide with a newer row.
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *columns, sqlite_autoincrement=True)


def _owner(name: str, table: str, index: bool = True) -> Column[int]:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, key, nullable=False, index=index)


def _text(name: str) -> Column[str]:
    return Column(name, Text, nullable=False, default="")


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, default=False)


def _mark_columns() -> list[Column[Any]]:
    """A mark, with the circumstances in which it was given."""
    return [
        _text("criterion"),
        _flag("accepted"),
        Column("suggested", Float),
        _text("scorer"),
        Column("rubric_id", Integer, ForeignKey("rubrics.id"), nullable=False),
        Column("version_id", Integer),
    ]


classes = _table("classes", _text("name"), _flag("archived"))
pupils = _table(
    "pupils",
    _owner("class_id", "classes"),
    _text("name"),
    _text("school_id"),
    _text("email"),
    Column("other_ids", JSON, nullable=False, default=[]),
    _flag("archived"),
)
# Only ever added to, so that an old mark can still show the rubric it was given under.
rubrics = _table("rubrics", _text("definition"))
saved_rubrics = _table("saved_rubrics", _text("name"), _text("definition"))
assignments = _table(
    "assignments",
    _text("title"),
    _text("kind"),
    _text("prompt"),
    _text("source"),
    Column("rubric_id", Integer, ForeignKey("rubrics.id"), nullable=False),
    _text("scorer"),
    Column("placement", JSON, nullable=False),
    _flag("archived"),
)
assignment_classes = _table(
    "assignment_classes",
    _owner("assignment_id", "assignments", index=False),
    _owner("class_id", "classes"),
    UniqueConstraint("assignment_id", "class_id"),
)
submissions = _table(
    "submissions",
    _owner("assignment_id", "assignments", index=False),
    _owner("pupil_id", "pupils"),
    _text("absence"),
    _text("participant"),
    _text("comment"),
    Column("version_id", Integer),
    UniqueConstraint("assignment_id", "pupil_id"),
)
versions = _table(
    "versions",
    _owner("submission_id", "submissions"),
    Column("words", Integer, nullable=False),
    _text("origin"),
    Column("added_at", DateTime, nullable=False),
    _text("text"),  # last, so that SQLite need not read it to reach the rest
)
openings = _table(
    "openings", _owner("version_id", "versions", index=False), UniqueConstraint("version_id")
)
suggestions = _table(
    "suggestions",
    _owner("version_id", "versions", index=False),
    _text("basis"),  # the scorer and the source text that made it
    Column("outputs", JSON, nullable=False),
    Column("attention", LargeBinary, nullable=False),  # a little-endian float16 per word
    Column("doubt", Float, nullable=False),  # a multiple of the scorer's usual error
    UniqueConstraint("version_id", "basis"),
)
flags = _table(
    "flags",
    _owner("version_id", "versions", index=False),
    _text("kind"),
    _text("reason"),
    Column("passages", JSON, nullable=False),
    UniqueConstraint("version_id", "kind"),
)
dismissals = _table(
    "dismissals",
    _owner("version_id", "versions", index=False),
    _text("kind"),
    UniqueConstraint("version_id", "kind"),
)
marks = _table(
    "marks",
    _owner("submission_id", "submissions", index=False),
    Column("value", Float, nullable=False),
    *_mark_columns(),
    UniqueConstraint("submission_id", "criterion"),
)
# Outside undo and without a foreign key, so that neither undoing nor deleting rewrites history.
mark_changes = _table(
    "mark_changes",
    Column("submission_id", Integer, nullable=False, index=True),
    Column("at", DateTime, nullable=False),
    Column("value", Float),
    *_mark_columns(),
)
notes = _table(
    "notes",
    _owner("version_id", "versions"),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    _text("text"),
)
comment_bank = _table("comment_bank", _text("text"))
