"""Long actions run on a thread and report through signals, so the window never freezes."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from aesdesk.gui.widgets import button, column, label, row
from trainer.errors import Cancelled, UserError, describe_unexpected
from trainer.job import Job

Result = TypeVar("Result")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 2)} seconds"
    return f"{round(seconds / 60)} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"


class Task(QObject, Job):
    progressed = Signal(int, int, str)  # done, total, and both in words with the time left
    partial_result = Signal(object)
    noticed = Signal(str)
    ended = Signal()
    _returned = Signal()

    def __init__(self, parent: QObject, work: Callable[[Job], Any]) -> None:
        super().__init__(parent)
        self.result: Any = None
        self.error: UserError | Cancelled | None = None
        self.running = False
        self._work, self._stop = work, threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._total, self._first_done, self._first_time = -1, 0, 0.0
        self._returned.connect(self._end, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self.running = True
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def should_stop(self) -> bool:
        return self._stop.is_set()

    def progress(self, done: int, total: int, stage: str) -> None:
        # The first step includes loading, so the rate is taken from the second one on.
        if total != self._total or done <= self._first_done:
            self._total, self._first_done, self._first_time = total, done, 0.0
        elif not self._first_time:
            self._first_done, self._first_time = done, time.monotonic()
        words = (
            f"{stage}: {done:,} of {total:,}" if total and not stage.startswith("Epoch") else stage
        )
        if self._first_time and done > self._first_done + 2 and total:
            rate = (time.monotonic() - self._first_time) / (done - self._first_done)
            words += f", about {duration(rate * (total - done))} left"
        self.progressed.emit(done, total, words)

    def partial(self, result: Any) -> None:
        self.partial_result.emit(result)

    def notice(self, message: str) -> None:
        self.noticed.emit(message)

    def _run(self) -> None:
        try:
            self.result = self._work(self)
        except (UserError, Cancelled) as error:
            self.error = error
        except Exception as error:
            self.error = UserError(describe_unexpected(error))
            logging.error(self.error)
        self._returned.emit()

    def _end(self) -> None:
        self.running = False
        self.ended.emit()
        self.deleteLater()


class ProgressLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.bar = label(role="muted", wrap=False), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setAccessibleName("Progress")

    def follow(self, task: Task, words: str) -> None:
        self.show_progress(0, 0, words)
        task.progressed.connect(self.show_progress)

    def show_progress(self, done: int, total: int, words: str) -> None:
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.words.setText(words)


class _Waiting(QDialog):
    def __init__(self, parent: QWidget, title: str, task: Task) -> None:
        super().__init__(parent)
        self._task, line = task, ProgressLine()
        line.setLayout(column(line.bar, line.words))
        line.follow(task, "Starting")
        self.setWindowTitle("aesdesk")
        self.setModal(True)
        self.setMinimumWidth(400)
        self.setLayout(
            column(
                label(title, "heading"), line, row(None, button("Cancel", self.reject)), margin=16
            )
        )

    def reject(self) -> None:
        self._task.stop()


def wait_for(parent: QWidget, title: str, work: Callable[[Job], Result]) -> Result:
    """Run `work` on a thread, behind a progress dialog with Cancel unless it is over at once."""
    task, loop = Task(parent, work), QEventLoop()
    task.ended.connect(loop.quit)
    dialog, patience = _Waiting(parent, title, task), QTimer()
    patience.timeout.connect(loop.quit)
    patience.start(200)
    task.start()
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    patience.stop()
    if task.running:
        dialog.show()
        loop.exec()
    dialog.hide()
    dialog.deleteLater()
    if task.error:
        raise task.error
    result: Result = task.result
    return result
