"""Scoring in the background, with its progress in the status bar."""

from functools import partial

from PySide6.QtCore import QTimer, Signal

from aesdesk.actions import scoring
from aesdesk.grading.gradebook import Gradebook
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import ProgressLine, Task
from aesdesk.gui.widgets import button, label, panel, row
from trainer.encoder import DEVICE_NAMES
from trainer.errors import UserError

_PAUSE_MS = 500  # between redrawing the table as scores arrive


class ScoringBar(ProgressLine):
    warned = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.task: Task | None = None
        self._halted: set[int] = set()  # assignments that wait for the teacher to press Score
        self._asked_about = ""
        self.bar.setFixedWidth(160)
        self.cancel_button, self.device = (
            button("Cancel", self.cancel, "link"),
            label(role="muted", wrap=False),
        )
        self._running = panel(row(self.words, self.bar, self.cancel_button))
        self._running.hide()
        self.setLayout(row(self._running, self.device))
        self._pause = QTimer(self, singleShot=True)
        self._first = True
        self._pause.timeout.connect(session.changed)

    def keep_up(self, book: Gradebook | None, class_id: int) -> None:
        """Score whatever on screen needs it, unless the teacher cancelled that or it failed."""
        if self.task:
            return
        workspace, worker = self._session.workspace, self._session.worker
        if book and book.assignment.id not in self._halted and book.unscored():
            work = partial(
                scoring.score_assignment,
                workspace,
                worker,
                book.assignment.id,
                first_class=class_id,
            )
            self._start(self._session.task(work), book.assignment.id)
            self._running.show()
        elif self._asked_about != workspace.device:
            self._start(self._session.task(partial(scoring.device_in_use, workspace, worker)), 0)

    def allow(self, assignment_id: int) -> None:
        self._halted.discard(assignment_id)

    def cancel(self) -> None:
        if self.task:
            self.task.stop()

    def _start(self, task: Task, assignment_id: int) -> None:
        self.task, self._asked_about = task, self._session.workspace.device
        self._first = True
        self.follow(task, "Loading the model")
        task.partial_result.connect(self._arrived)
        task.noticed.connect(self.warned)
        task.ended.connect(partial(self._ended, task, assignment_id))
        task.start()

    def _arrived(self) -> None:
        if not self._pause.isActive():
            self._pause.start(0 if self._first else _PAUSE_MS)
            self._first = False

    def _ended(self, task: Task, assignment_id: int) -> None:
        self.task = None
        self._running.hide()
        if task.error:
            self._halted.add(assignment_id)
        if isinstance(task.error, UserError) and not task.should_stop():
            self.warned.emit(str(task.error))
        elif task.result:
            self.device.setText(f"Scoring on: {DEVICE_NAMES[task.result]}  ")
        self._session.changed.emit()
