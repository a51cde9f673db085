"""Scoring and refitting in the background, with their progress in the status bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal

from aesdesk.actions import following, scoring
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Submission
from aesdesk.gui.marking.table import SubmissionTable
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import ProgressLine, Task
from aesdesk.gui.widgets import button, label, panel, row
from trainer.encoder import DEVICE_NAMES
from trainer.errors import UserError
from trainer.job import Job

_PAUSE_MS = 500  # between redrawing the table as scores arrive
_PATIENCE_MS = 1500  # a refit that is over sooner is not worth a progress bar
_SOON = 12  # pieces: so many are already with the encoder, and starting again would not help


class ScoringBar(ProgressLine):
    warned = Signal(str)

    def __init__(self, session: Session, table: SubmissionTable) -> None:
        super().__init__()
        self._session, self._table = session, table
        self.task: Task | None = None
        self._halted: set[int] = set()  # assignments that wait for the teacher to press Score
        self._asked_about = ""
        self._shown: Gradebook | None = None
        self._queue: list[int] = []  # the versions being scored, in order
        self._starting_again = False
        self._followed: object = None  # the state of the book that the last refit began from
        self.bar.setFixedWidth(160)
        self.cancel_button, self.device = (
            button("Cancel", self.cancel, "link"),
            label(role="muted", wrap=False),
        )
        self._running = panel(row(self.words, self.bar, self.cancel_button))
        self._running.hide()
        self.setLayout(row(self._running, self.device))
        self._pause, self._first = QTimer(self, singleShot=True), True
        self._pause.timeout.connect(session.changed)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._running.show)
        table.moved.connect(self._hurry)

    def keep_up(self, book: Gradebook | None) -> None:
        """Score or refit whatever on screen needs it, unless that was cancelled or failed.

        Marks typed during a refit are all taken in by the next, so typing never queues work up.
        """
        self._shown = book
        if self.task:
            return None
        workspace, worker = self._session.workspace, self._session.worker
        state = following.state_of(book) if book else None
        if book and (assignment_id := book.assignment.id) not in self._halted:
            if due := scoring.waiting(book):
                self._followed, self._queue = state, self._from_the_screen_on(due)
                first = tuple(self._queue)
                score = partial(
                    scoring.score_assignment, workspace, worker, assignment_id, first=first
                )
                self._start(score, partial(self._scored, assignment_id), "Loading the model")
                return self._running.show()
            if state != self._followed:
                self._followed = state
                refit = partial(following.refit_book, workspace, worker, book)
                self._start(refit, self._refitted, "Following your marks")
                return self._patience.start()
        if book is None:
            self._followed = None
        if self._asked_about != workspace.device:
            self._asked_about = workspace.device
            ask = partial(scoring.device_in_use, workspace, worker)
            self._start(ask, partial(self._scored, 0), "Loading the model")

    def allow(self, assignment_id: int) -> None:
        self._halted.discard(assignment_id)
        self._followed = None

    def cancel(self) -> None:
        if self.task:
            self._starting_again = False
            self.task.stop()

    def _from_the_screen_on(self, due: list[Submission]) -> list[int]:
        rows, at = list(self._table.rows), max(self._table.currentIndex().row(), 0)
        versions = {each.id: each.version_id for each in due if each.version_id}
        order = dict.fromkeys(each.id for each in (*rows[at:], *rows[:at], *due))
        return [versions[id_] for id_ in order if id_ in versions]

    def _hurry(self) -> None:
        """The piece on screen goes first. Stopping a worker that is still loading would kill it."""
        shown = self._table.current()
        far_off = shown and shown.version_id in self._queue[_SOON:]
        if self.task and far_off and not self._first and not self.task.should_stop():
            self._starting_again = True
            self.task.stop()

    def _start(
        self, work: Callable[[Job], object], then: Callable[[Task], None], words: str
    ) -> None:
        self.task = task = self._session.task(work)
        self._first = True
        self.follow(task, words)
        task.partial_result.connect(self._arrived)
        task.noticed.connect(self.warned)
        task.ended.connect(partial(self._ended, task, then))
        task.start()

    def _arrived(self, version_id: int) -> None:
        self._queue = [each for each in self._queue if each != version_id]
        if not self._pause.isActive():
            self._pause.start(0 if self._first else _PAUSE_MS)
            self._first = False
        self._hurry()

    def _ended(self, task: Task, then: Callable[[Task], None]) -> None:
        self.task, self._queue = None, []
        self._patience.stop()
        self._running.hide()
        if isinstance(task.error, UserError) and not task.should_stop():
            self.warned.emit(str(task.error))
        then(task)

    def _scored(self, assignment_id: int, task: Task) -> None:
        again, self._starting_again = self._starting_again, False
        if task.error and not again:
            self._halted.add(assignment_id)
        elif task.result:
            self._asked_about = self._session.workspace.device
            self.device.setText(f"Scoring on: {DEVICE_NAMES[task.result]}  ")
        self._session.changed.emit()

    def _refitted(self, task: Task) -> None:
        if task.result:
            self._session.changed.emit()
        elif not task.should_stop():
            self.keep_up(self._shown)
