"""The comment on a piece of work, comments on its passages, and the bank of reusable ones."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QWidget

from aesdesk.actions import commenting, marking
from aesdesk.grading.gradebook import Work
from aesdesk.grading.records import Banked, Submission
from aesdesk.gui.messages import guarded
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import Dialog, button, column, empty, label, named, panel, row


def _short(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def bank_button(session: Session, box: QPlainTextEdit) -> QPushButton:
    made = QPushButton("Comment &bank")
    made.setAutoDefault(False)
    menu = QMenu(made)

    def add(to: QMenu, text: str, command: Callable[[], object]) -> None:
        to.addAction(_short(text).replace("&", "&&")).triggered.connect(guarded(made, command))

    def insert(text: str) -> None:
        box.appendPlainText(text)
        box.setFocus()

    def fill() -> None:
        menu.clear()
        banked = commenting.bank(session.workspace)
        for each in banked:
            add(menu, each.text, partial(insert, each.text))
        menu.addSeparator()
        add(
            menu,
            "Save this comment to the bank",
            lambda: session.do(commenting.add_to_bank, [Banked(0, box.toPlainText())]),
        )
        if banked:
            removing = menu.addMenu("Remove from the bank")
            for each in banked:
                add(removing, each.text, partial(session.do, commenting.remove_from_bank, each))

    menu.aboutToShow.connect(fill)
    made.setMenu(menu)
    return made


class Comments(QWidget):
    def __init__(self, session: Session, comment_on_passage: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._submission: Submission | None = None
        self.box = named(QPlainTextEdit(), "Comment for the pupil")
        self.box.setPlaceholderText("Comment for the pupil")
        self.box.setTabChangesFocus(True)
        self.box.setFixedHeight(76)
        self._pause = QTimer(self, singleShot=True, interval=500)
        self._pause.timeout.connect(guarded(self, self._save))
        self.box.textChanged.connect(self._pause.start)
        self._notes = column()
        on_passage = button("On passage…", comment_on_passage)
        on_passage.setToolTip("Comment on the selected passage (Ctrl+K)")
        self.setLayout(
            column(self.box, row(bank_button(session, self.box), on_passage), self._notes)
        )

    def show_comments(self, work: Work) -> None:
        before, submission = self._submission, work.submission
        self._submission = submission
        moved = before is None or before.id != submission.id
        undone = (
            before is not None
            and before.comment != submission.comment
            and not self._pause.isActive()
        )
        if moved or (undone and self.box.toPlainText().strip() != submission.comment):
            self.box.setPlainText(submission.comment)
            self._pause.stop()
        empty(self._notes)
        for note in work.notes:
            words = label(f"“{_short(work.text[note.start : note.end], 40)}” {note.text}")
            remove = button(
                "Remove",
                partial(self._session.do, commenting.change_note, submission, note, ""),
                "link",
            )
            self._notes.addWidget(panel(row(words, remove, grow=words, margin=6), "notice"))

    def save_typing(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self._save()

    def _save(self) -> None:
        if self._submission:
            self._session.do(marking.set_comment, self._submission, self.box.toPlainText())


class TextDialog(Dialog):
    """Asks for some text, and stays open if it cannot be saved."""

    def __init__(
        self, parent: QWidget, title: str, about: str, save: Callable[[str], object]
    ) -> None:
        super().__init__(parent, title, "Save")
        self._save, self.box = save, named(QPlainTextEdit(), title)
        self.box.setTabChangesFocus(True)
        self.lay_out(label(_short(about, 200), "muted"), self.box)
        self.resize(520, 300)

    def commit(self) -> None:
        self._save(self.box.toPlainText())
