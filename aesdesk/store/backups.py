"""Automatic copies of the database, thinned by day, week and month."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from trainer.errors import UserError

_STAMP = "%Y-%m-%d %H.%M.%S.%f"
_RECENT = 8
_REPLACED = "before restoring"
_LOGS = ("-wal", "-shm", "-journal")  # files that SQLite keeps beside a database
_TIME_ZONES = timedelta(days=1)  # a backup can be this far ahead with the clock still right


def copy_database(source: Path, target: Path) -> None:
    """Through SQLite itself, since a plain copy misses what is still in the write-ahead log."""
    draft = target.with_suffix(".draft")
    try:
        target.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(draft)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode = DELETE")
        draft.replace(target)
    except (sqlite3.Error, OSError) as error:
        remove(draft)
        raise UserError(
            f"A backup could not be made ({error}). Check the disk has room."
        ) from error


def make(database: Path, folder: Path, reason: str) -> Path:
    path = _new_path(folder, reason)
    copy_database(database, path)
    for old in surplus(newest_first(folder), datetime.now()):
        with suppress(OSError):  # open in another program, perhaps; it can go next time
            remove(old)
    return path


def copy_as_it_is(source: Path, target: Path) -> None:
    """A closed database with its log, byte for byte, so that a damaged one can be copied too."""
    for suffix in ("-wal", ""):
        if (file := Path(f"{source}{suffix}")).exists():
            shutil.copyfile(file, draft := target.with_suffix(".draft"))
            _move(draft, Path(f"{target}{suffix}"))


def swap_in(new: Path, database: Path, folder: Path) -> None:
    """Replace a closed database, which is kept among the backups. At no moment is there none."""
    if database.exists() and database.stat().st_size:
        folder.mkdir(exist_ok=True)
        copy_as_it_is(database, _new_path(folder, _REPLACED))
    _remove_logs(database)  # or SQLite would apply the old one's log to the new
    _move(new, database)


def _move(source: Path, target: Path) -> None:
    with source.open("r+b") as file:
        os.fsync(file.fileno())
    source.replace(target)


def remove(database: Path) -> None:
    _remove_logs(database)
    database.unlink(missing_ok=True)


def _remove_logs(database: Path) -> None:
    for suffix in _LOGS:
        Path(f"{database}{suffix}").unlink(missing_ok=True)


def _new_path(folder: Path, reason: str) -> Path:
    return folder / f"{datetime.now():{_STAMP}} {reason}.sqlite"


def newest_first(folder: Path) -> list[Path]:
    """Any made while the clock was wrongly ahead come last, since their age is unknown."""
    dated, soon = [], datetime.now() + _TIME_ZONES
    for path in folder.glob("*.sqlite"):
        with suppress(ValueError):  # not one of ours
            dated.append((made_at(path) < soon, path))
    return [path for _, path in sorted(dated, reverse=True)]


def made_at(path: Path) -> datetime:
    return datetime.strptime(path.name[:26], _STAMP)


def surplus(paths: list[Path], now: datetime) -> list[Path]:
    """All but the latest few, one a day for a week, one a week for five, and one a month for a
    year. What a restore replaced may be the only copy of that work, so it stays the whole year.
    """
    periods, unwanted = set(), []
    for place, path in enumerate(path for path in paths if made_at(path) <= now):
        made = made_at(path)
        age = (now - made) / timedelta(days=1)
        period = f"{made:%Y %j}" if age < 7 else f"{made:%G w%V}" if age < 35 else f"{made:%Y m%m}"
        if path.stem.endswith(_REPLACED):
            period = path.name
        if place >= _RECENT and (period in periods or age > 366):
            unwanted.append(path)
        periods.add(period)
    return unwanted


def has_classes(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as connection:
        return bool(connection.execute("SELECT 1 FROM classes").fetchone())
