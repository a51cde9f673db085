"""The open database. One user action is one transaction and one undo step."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, select
from sqlalchemy.exc import OperationalError

from aesdesk.store import backups, journal, schema, tables
from trainer.errors import UserError

DATABASE_FILE = "aesdesk.sqlite"
_UNDO_STEPS = 200
Transaction = Connection  # what actions pass from one store function to the next


@dataclass(frozen=True)
class _Step:
    name: str
    statements: list[str]
    joins: str = ""


class Database:
    def __init__(self, home: Path) -> None:
        self.path, self.backup_folder = home / DATABASE_FILE, home / "backups"
        revision = schema.revision_of(self.path)
        self._engine = schema.open_engine(self.path)
        if revision != schema.REVISIONS[-1]:
            if revision is not None:
                self.back_up("before upgrade")
            schema.migrate(self._engine)
        # One writer serves every thread, since the journal's triggers belong to a connection.
        self._writer, self._lock = self._engine.connect(), threading.Lock()
        with self._writer.begin():
            journal.install(self._writer)
        self._undo: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[_Step] = deque()

    def close(self) -> None:
        with self._lock:
            self._writer.close()
            self._engine.dispose()

    def read(self) -> Connection:
        return self._engine.connect()

    @contextmanager
    def write(self, undo_name: str | None, joins: str = "") -> Iterator[Connection]:
        """All or nothing. With no name it is not the teacher's own edit, and cannot be undone.

        Writes in a row with the same `joins` are undone together.
        """
        with self._lock:
            with self._transaction():
                yield self._writer
                statements = journal.take_reversals(self._writer)
            if undo_name and statements:
                if joins and self._undo and self._undo[-1].joins == joins:
                    statements += self._undo.pop().statements
                self._undo.append(_Step(undo_name, statements, joins))
                self._redo.clear()

    @property
    def undo_name(self) -> str:
        return self._undo[-1].name if self._undo else ""

    @property
    def redo_name(self) -> str:
        return self._redo[-1].name if self._redo else ""

    def undo(self) -> None:
        self._replay(self._undo, self._redo)

    def redo(self) -> None:
        self._replay(self._redo, self._undo)

    def back_up(self, reason: str) -> Path:
        return backups.make(self.path, self.backup_folder, reason)

    def scrub(self) -> None:
        """Leave no trace of deleted rows: not in undo, history, free pages or the log file."""
        with self.write(None) as connection:
            changes = tables.mark_changes
            gone = changes.c.submission_id.not_in(select(tables.submissions.c.id))
            connection.execute(delete(changes).where(gone))
        with self._lock:
            self._undo.clear()
            self._redo.clear()
            self._writer.connection.execute("VACUUM")
            self._writer.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _replay(self, source: deque[_Step], target: deque[_Step]) -> None:
        with self._lock:
            if source:
                with self._transaction():
                    journal.replay(self._writer, source[-1].statements)
                    statements = journal.take_reversals(self._writer)
                target.append(_Step(source.pop().name, statements))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._writer.begin():
                yield
        except OperationalError as error:
            raise UserError(
                f"That change could not be saved ({error.orig}). Check that the disk has room, "
                "then try again. Everything saved before is safe."
            ) from error
