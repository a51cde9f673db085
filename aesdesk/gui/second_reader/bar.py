"""The second reader at work, in the status bar, which also says where the work goes."""

from functools import partial

from PySide6.QtCore import Qt, Signal

from aesdesk.actions.book.workspace import Revised
from aesdesk.actions.desk import connecting, second_reading
from aesdesk.actions.desk.connecting import ModelChoice
from aesdesk.grading.book.gradebook import Gradebook
from aesdesk.grading.book.hidden_names import Showing
from aesdesk.gui.marking.table import SubmissionTable
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import ProgressLine, Task
from aesdesk.gui.widgets import button, label, panel, row
from trainer.errors import UserError

_TO_GO_ON = "What it read is kept. Choose Second Reader to go on."


class SecondReaderBar(ProgressLine):
    warned = Signal(str)
    withdrawn = Signal(str)  # the last warning, once it is being acted on

    def __init__(self, session: Session, table: SubmissionTable) -> None:
        super().__init__()
        self._session, self._table = session, table
        self.task: Task | None = None
        self._warning, self._warning_has_names = "", False
        self._order: list[int] = []  # for the task's thread, which may not touch the table
        self.bar.setFixedWidth(100)
        self.where, self.stop_button = (
            label("", "warning", False),
            button("Stop", self.stop, "link"),
        )
        # A click would take the keyboard, and pass it to the mark as the button went.
        self.stop_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._running = panel(row(self.words, self.bar, self.stop_button))
        self._running.hide()
        self.setLayout(row(self.where, self._running))
        table.moved.connect(self._note_order)
        session.redraw.connect(self._follow_hide_names)
        self._choice = ModelChoice()
        self.follow_choice()

    def follow_choice(self) -> None:
        """Work that is under way with another choice stops."""
        before, self._choice = self._choice, connecting.chosen(self._session.workspace.home)
        if before != self._choice:
            self.stop()
        places = self._choice.agreed if self._choice.model else ()
        self.where.setText(f"Second reader sends work to {' and '.join(places)[:100]}")
        self.where.setVisible(bool(places))

    def read(self, book: Gradebook) -> None:
        self.stop()
        self.withdrawn.emit(self._warning)
        self._note_order()
        asked = self._session.workspace, self._choice, book, lambda: self._order
        self.task = task = self._session.task(partial(second_reading.read_class, *asked))
        self.follow(task, "Second reader")
        self._running.show()
        task.partial_result.connect(self._arrived)
        task.ended.connect(partial(self._ended, task, book))
        task.start()

    def stop(self) -> None:
        if self.task:
            self.task.stop()

    def _note_order(self) -> None:
        rows, at = list(self._table.rows), max(self._table.currentIndex().row(), 0)
        self._order = [each.id for each in (*rows[at:], *rows[:at])]

    def _arrived(self, submission_id: int) -> None:
        if (shown := self._table.current()) and shown.id == submission_id:
            self._session.revised.emit(Revised((submission_id,)))

    def _follow_hide_names(self) -> None:
        if self._warning_has_names and self._session.setting("hide_names"):
            self.withdrawn.emit(self._warning)

    def _ended(self, task: Task, book: Gradebook) -> None:
        if task is self.task:
            self.task = None
            self._running.hide()
        showing = Showing(book, self._session.setting("hide_names"))
        names = {each.id: showing.name(each) for each in book.submissions}
        problem = task.result.in_words(names.get) if task.result else ""
        self._warning_has_names = bool(problem) and not showing.hide_names
        if isinstance(task.error, UserError):
            problem = str(task.error)
        if problem:
            self._warning = f"{problem} {_TO_GO_ON}"
            self.warned.emit(self._warning)
        elif not task.error:
            self._session.said.emit("The second reader has finished. Its offers are in the margin.")
        elif not self.task:
            self._session.said.emit(f"The second reader has stopped. {_TO_GO_ON}")
