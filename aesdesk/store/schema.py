"""Opening a database file, and bringing it up to this release's schema."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from trainer.errors import UserError

MIGRATIONS = Path(__file__).parent / "migrations"
# Oldest first. Taken from the files' names, so that an up-to-date database opens without Alembic.
REVISIONS = tuple(sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py")))


class DamagedDatabase(UserError):
    pass


def revision_of(path: Path) -> str | None:
    """Check a database without changing it. None if it has yet to be created."""
    if not path.exists():
        return None
    try:
        with closing(sqlite3.connect(path)) as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return None
            (revision,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
            if revision not in REVISIONS:
                raise UserError(
                    "This data was saved by a newer aesdesk. Update aesdesk to open it."
                )
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("quick_check failed")
    except (sqlite3.DatabaseError, TypeError, UnicodeDecodeError) as error:
        raise DamagedDatabase("The file that holds your classes and marks is damaged.") from error
    return str(revision)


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


def migrate(engine: Engine) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.connect() as connection:
        # Rebuilding a table drops it, which would cascade. The setting is ignored after BEGIN.
        connection.connection.execute("PRAGMA foreign_keys = OFF")
        with connection.begin():
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    engine.dispose()
