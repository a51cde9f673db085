"""Opening a database file, and bringing it up to this release's schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, NoSuchTableError

from aesdesk.store import tables
from trainer.errors import UserError

MIGRATIONS = Path(__file__).parent / "migrations"
# Oldest first. Taken from the files' names, so that an up-to-date database opens without Alembic.
REVISIONS = tuple(sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py")))
_DAMAGED = "The file that holds your classes and marks is damaged."
# SQLITE_ERROR is a missing table or column. Any other code blames the disk, and not the file.
_CODES_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class DamagedDatabase(UserError):
    pass


class NewerDatabase(UserError):
    pass


@contextmanager
def opening() -> Iterator[None]:
    """Tell damage from a disk that is full or locked: restoring a backup would then lose work."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if getattr(cause, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _CODES_OF_DAMAGE:
            raise DamagedDatabase(_DAMAGED) from error
        raise UserError(
            f"Your classes and marks could not be opened ({cause}). Check that the disk has room "
            "and that no other program is using the data folder, then try again. "
            "Nothing has been changed."
        ) from error
    except (NoSuchTableError, UnicodeDecodeError) as error:
        raise DamagedDatabase(_DAMAGED) from error


def revision_of(path: Path) -> str | None:
    """Check a database without changing it. None if it is missing or empty."""
    if not path.exists():
        return None
    with opening(), closing(sqlite3.connect(path)) as connection:
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            return None
        (revision,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
        if revision is not None and revision not in REVISIONS:
            raise NewerDatabase(
                "This data was saved by a newer aesdesk. Update aesdesk to open it."
            )
        if revision is None or connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise DamagedDatabase(_DAMAGED)
        if revision == REVISIONS[-1]:
            _check_tables(connection)
    return str(revision)


def _check_tables(connection: Any) -> None:
    for table in tables.metadata.sorted_tables:
        columns = ", ".join(f"[{column.name}]" for column in table.columns)
        connection.execute(f"SELECT {columns} FROM {table.name} LIMIT 0")


def open_engine(path: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.isolation_level = None
        for setting in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            "secure_delete = ON",
            "temp_store = MEMORY",
        ):
            connection.execute(f"PRAGMA {setting}")

    # The driver's own BEGIN comes too late to cover ALTER TABLE, or to give reads one snapshot.
    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    return engine


def migrate(path: Path) -> None:
    """Create a database, or bring one up to date, in one transaction."""
    from alembic import command
    from alembic.config import Config

    config, engine = Config(), open_engine(path)
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with opening(), engine.connect() as connection:
            # Rebuilding a table drops it, which would cascade. The setting is ignored after BEGIN.
            connection.connection.execute("PRAGMA foreign_keys = OFF")
            with connection.begin():
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                _check_tables(connection.connection)
            # Said here, since closing would leave the change in the log if the disk were full.
            connection.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        engine.dispose()
