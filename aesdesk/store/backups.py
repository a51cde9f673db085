"""Automatic copies of the database, thinned by day, week and month."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from trainer.errors import UserError

_STAMP = "%Y-%m-%d %H.%M.%S.%f"
_RECENT = 8


def copy_database(source: Path, target: Path) -> None:
    """Through SQLite itself, since a plain copy misses what is still in the write-ahead log."""
    draft = target.with_suffix(".draft")
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(draft)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode = DELETE")
        draft.replace(target)
    except sqlite3.Error as error:
        draft.unlink(missing_ok=True)
        raise UserError(
            f"A backup could not be made ({error}). Check the disk has room."
        ) from error


def make(database: Path, folder: Path, reason: str) -> Path:
    path = _new_path(folder, reason)
    copy_database(database, path)
    for old in surplus(newest_first(folder), datetime.now()):
        old.unlink()
    return path


def set_aside(database: Path, folder: Path) -> None:
    """Move a closed database among the backups, with any log that belongs to it."""
    target = _new_path(folder, "before restoring")
    for suffix in ("", "-wal", "-shm"):
        if (file := Path(f"{database}{suffix}")).exists():
            file.rename(f"{target}{suffix}")


def _new_path(folder: Path, reason: str) -> Path:
    folder.mkdir(exist_ok=True)
    return folder / f"{datetime.now():{_STAMP}} {reason}.sqlite"


def newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("????-??-?? ??.??.??.?????? *.sqlite"), reverse=True)


def made_at(path: Path) -> datetime:
    return datetime.strptime(path.name[:26], _STAMP)


def surplus(paths: list[Path], now: datetime) -> list[Path]:
    """All but the latest few, one a day for a week, one a week for five, and one a month for a
    year.
    """
    periods, unwanted = set(), []
    for place, path in enumerate(paths):
        made = made_at(path)
        age = (now - made) / timedelta(days=1)
        period = f"{made:%Y %j}" if age < 7 else f"{made:%G w%V}" if age < 35 else f"{made:%Y m%m}"
        if place >= _RECENT and (period in periods or age > 366):
            unwanted.append(path)
        periods.add(period)
    return unwanted


def holding(folder: Path, pupil_ids: Iterable[int]) -> list[Path]:
    """The backups in which any of these pupils still stands."""
    wanted, found = set(pupil_ids), []
    for path in newest_first(folder):
        try:
            with closing(sqlite3.connect(path)) as connection:
                held = any(id_ in wanted for (id_,) in connection.execute("SELECT id FROM pupils"))
        except sqlite3.DatabaseError:
            held = True  # what cannot be read cannot be ruled out
        if held:
            found.append(path)
    return found
