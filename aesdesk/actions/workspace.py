"""The teacher's data folder, open: what every action in the window works on."""

import hashlib
from pathlib import Path

from filelock import FileLock, Timeout

from aesdesk.actions.library import Library, Listed
from aesdesk.grading.gradebook import Gradebook, Work
from aesdesk.grading.records import Assignment, Pupil, SchoolClass
from aesdesk.grading.suggesting import Suggester, centred_on, usual_outputs
from aesdesk.store import assignments, findings, marks, roster, submissions, suggestions
from aesdesk.store.database import Database
from aesdesk.worker.requests import Model
from trainer.errors import UserError


def lock_folder(home: Path) -> FileLock:
    """The system lets go of the lock when its process ends, however it ends."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(home / "lock", thread_local=False)
        lock.acquire(timeout=0)
    except Timeout as error:
        raise UserError("aesdesk is already open. Switch to that window.") from error
    except OSError as error:
        raise UserError(f"aesdesk cannot write to {home} ({error.strerror}).") from error
    return lock


class Workspace:
    def __init__(self, home: Path) -> None:
        self.home, self.readings, self.training = home, home / "readings", home / "training"
        self.device = "auto"
        self._lock = lock_folder(home)
        try:
            self.database = Database(home)
        except BaseException:
            self._lock.release()
            raise
        self.library = Library(home / "scorers")

    def close(self) -> None:
        self.database.close()
        self._lock.release()

    def model(self, scorer: Listed) -> Model:
        return Model(scorer.path, self.device, self.readings)

    def classes(self) -> list[SchoolClass]:
        with self.database.read() as connection:
            return roster.all_classes(connection)

    def pupils(self, class_id: int) -> list[Pupil]:
        with self.database.read() as connection:
            return roster.pupils_of(connection, [class_id])

    def assignments(self, assignment_id: int | None = None) -> list[Assignment]:
        with self.database.read() as connection:
            return assignments.find(connection, assignment_id)

    def gradebook(self, assignment_id: int) -> Gradebook:
        with self.database.read() as connection:
            found = assignments.find(connection, assignment_id)
            if not found:
                raise UserError("That assignment has been deleted.")
            assignment = found[0]
            scorer = self.library.in_use(assignment.scorer, assignment.kind)
            setting = hashlib.sha256(f"{assignment.prompt}\0{assignment.source}".encode())
            basis = f"{scorer.fingerprint}/{setting.hexdigest()[:12]}"
            rows = submissions.find(connection, assignment_id, basis)
            placement = assignment.placement
            if scorer.manifest.is_starter:
                placement = centred_on(placement, usual_outputs(rows))
            return Gradebook(
                assignment,
                Suggester(assignment.rubric, scorer.manifest, placement),
                basis,
                rows,
                {
                    c.id: c.name
                    for c in roster.all_classes(connection)
                    if c.id in assignment.class_ids
                },
            )

    def work(self, book: Gradebook, submission_id: int) -> Work:
        with self.database.read() as connection:
            (submission,) = submissions.find(
                connection, book.assignment.id, book.basis, submission_id
            )
            version_id = submission.version_id or 0
            return Work(
                submission,
                submissions.versions_of(connection, submission_id),
                suggestions.attention(connection, version_id, book.basis),
                findings.of(connection, version_id, book.basis),
                marks.notes_of(connection, version_id),
            )

    def texts(self, assignment_id: int) -> dict[int, str]:
        """The text that counts for each pupil, by version id."""
        with self.database.read() as connection:
            return submissions.counting_texts(connection, assignment_id)
