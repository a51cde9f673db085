"""Scoring and refitting in the background, with their progress in the status bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal

from aesdesk.actions import following, scoring
from aesdesk.grading.gradebook import Gradebook
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import ProgressLine, Task
from aesdesk.gui.widgets import button, label, panel, row
from trainer.encoder import DEVICE_NAMES
from trainer.errors import UserError
from trainer.job import Job

_PAUSE_MS = 500  # between redrawing the table as scores arrive
_PATIENCE_MS = 1500  # a refit that is over sooner is not worth a progress bar


class ScoringBar(ProgressLine):
    warned = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.task: Task | None = None
        self._halted: set[int] = set()  # assignments that wait for the teacher to press Score
        self._asked_about = ""
        self._shown: tuple[Gradebook | None, int] = None, 0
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

    def keep_up(self, book: Gradebook | None, class_id: int) -> None:
        """Score or refit whatever on screen needs it, unless that was cancelled or failed.

        Marks typed during a refit are all taken in by the next, so typing never queues work up.
        """
        self._shown = book, class_id
        if self.task:
            return None
        workspace, worker = self._session.workspace, self._session.worker
        state = following.state_of(book) if book else None
        if book and (assignment_id := book.assignment.id) not in self._halted:
            if scoring.waiting(book):
                self._followed = state
                score = partial(
                    scoring.score_assignment, workspace, worker, assignment_id, first_class=class_id
                )
                self._start(score, partial(self._scored, assignment_id), "Loading the model")
                return self._running.show()
            if state != self._followed:
                self._followed = state
                refit = partial(following.refit, workspace, worker, assignment_id)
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

    def _arrived(self) -> None:
        if not self._pause.isActive():
            self._pause.start(0 if self._first else _PAUSE_MS)
            self._first = False

    def _ended(self, task: Task, then: Callable[[Task], None]) -> None:
        self.task = None
        self._patience.stop()
        self._running.hide()
        if isinstance(task.error, UserError) and not task.should_stop():
            self.warned.emit(str(task.error))
        then(task)

    def _scored(self, assignment_id: int, task: Task) -> None:
        if task.error:
            self._halted.add(assignment_id)
        elif task.result:
            self._asked_about = self._session.workspace.device
            self.device.setText(f"Scoring on: {DEVICE_NAMES[task.result]}  ")
        self._session.changed.emit()

    def _refitted(self, task: Task) -> None:
        if task.result:
            self._session.changed.emit()
        elif not task.should_stop():
            self.keep_up(*self._shown)
