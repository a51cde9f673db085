"""Backups, restoring, and erasing for good."""

import re
import shutil
import tempfile
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

from aesdesk.actions.workspace import Workspace, lock_folder
from aesdesk.reports.saving import replacing
from aesdesk.store import backups, roster, schema
from aesdesk.store.database import DATABASE_FILE
from aesdesk.store.schema import DamagedDatabase
from trainer.errors import UserError

__all__ = ["DamagedDatabase"]

BACKUP_SUFFIX = ".aesdesk-backup"
_SCORER_FILE = re.compile(r"scorers/(?:encoders/)?[0-9a-f]+/\w+\.(?:json|safetensors)")
_BETWEEN_BACKUPS = timedelta(minutes=30)
_NOT_A_BACKUP = "This is not an aesdesk backup, or it is damaged. Nothing has been changed."


def back_up_if_due(workspace: Workspace) -> None:
    database = workspace.database
    latest = max(map(backups.made_at, backups.newest_first(database.backup_folder)), default=None)
    if workspace.classes() and (latest is None or datetime.now() - latest > _BETWEEN_BACKUPS):
        database.back_up("automatic")


def back_up_to(workspace: Workspace, target: Path) -> None:
    """One file with the database and every scorer of the teacher's own."""
    with (
        replacing(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        backups.copy_database(workspace.database.path, copy := draft.with_name(DATABASE_FILE))
        archive.write(copy, DATABASE_FILE)
        for path in workspace.library.root.rglob("*"):
            if _SCORER_FILE.fullmatch(name := path.relative_to(workspace.home).as_posix()):
                archive.write(path, name)


def latest_backup(home: Path) -> tuple[Path, datetime] | None:
    """The newest automatic backup that is itself sound."""
    for path in backups.newest_first(home / "backups"):
        try:
            schema.revision_of(path)
        except UserError:
            continue
        return path, backups.made_at(path)
    return None


def restore(home: Path, backup: Path | None) -> None:
    """Replace the database, with no workspace open; None starts afresh. Scorers are only ever added.

    The database that is replaced is kept among the backups, even if it is damaged.
    """
    lock = lock_folder(home)
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=home) as temporary:
            unpacked = Path(temporary)
            if backup is not None:
                _unpack(backup, unpacked)
            # Encoders first, so that no scorer is ever there without its own.
            for arrived in [*unpacked.glob("scorers/encoders/*"), *unpacked.glob("scorers/*")]:
                if not (place := home / arrived.relative_to(unpacked)).exists():
                    place.parent.mkdir(parents=True, exist_ok=True)
                    arrived.rename(place)
            backups.set_aside(home / DATABASE_FILE, home / "backups")
            if backup is not None:
                (unpacked / DATABASE_FILE).replace(home / DATABASE_FILE)
    finally:
        lock.release()


def _unpack(backup: Path, folder: Path) -> None:
    try:
        if backup.suffix == ".sqlite":
            shutil.copyfile(backup, folder / DATABASE_FILE)
        else:
            with zipfile.ZipFile(backup) as archive:
                names = [DATABASE_FILE, *filter(_SCORER_FILE.fullmatch, archive.namelist())]
                if (
                    sum(archive.getinfo(n).file_size for n in names)
                    > shutil.disk_usage(folder).free
                ):
                    raise UserError("The disk has no room for this backup. Free some space first.")
                archive.extractall(folder, names)
        if schema.revision_of(folder / DATABASE_FILE) is None:
            raise DamagedDatabase
    except Exception as error:  # a damaged zip can raise almost anything
        if type(error) is UserError:
            raise
        raise UserError(_NOT_A_BACKUP) from error


def erase(workspace: Workspace, class_id: int, pupil_id: int | None = None) -> list[Path]:
    """Remove a pupil, or a whole class, beyond undo. Returns the backups that still hold them."""
    pupil_ids = [pupil_id] if pupil_id else [pupil.id for pupil in workspace.pupils(class_id)]
    if not pupil_id:
        workspace.database.back_up("before erasing")
    with workspace.database.write(None) as connection:
        if pupil_id:
            roster.delete_pupil(connection, pupil_id)
        else:
            roster.delete_class(connection, class_id)
    workspace.database.scrub()
    # Readings come from texts, and an unfinished fine-tune holds the texts themselves.
    for folder in (workspace.readings, workspace.training):
        shutil.rmtree(folder, ignore_errors=True)
    return backups.holding(workspace.database.backup_folder, pupil_ids)
