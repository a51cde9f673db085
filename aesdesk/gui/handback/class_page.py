from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QWidget

from aesdesk.actions import exporting, handouts
from aesdesk.grading.gradebook import Gradebook
from aesdesk.gui import messages
from aesdesk.gui.handback import printing
from aesdesk.gui.handback.preview import Preview
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.widgets import Dialog
from aesdesk.reports.pages import class_page


class ClassPageDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, book: Gradebook) -> None:
        lesson = wait_for(parent, "Reading", partial(handouts.lesson_for, session.workspace, book))
        super().__init__(parent, "What to teach next", "Save as PDF…")
        self._session, self._book, self._lesson = session, book, lesson
        self.with_names, self.preview = QCheckBox("&Name the pupils in each group"), Preview()
        self.with_names.setChecked(not session.setting("hide_names"))
        self.with_names.toggled.connect(self._show)
        self.lay_out(self.preview, self.with_names, grow=self.preview)
        self.resize((self.screen().availableSize() - QSize(40, 60)).boundedTo(QSize(900, 1000)))
        self._show()

    def commit(self) -> None:
        name = exporting.file_name(f"What to teach next, {self._book.title}")
        path = messages.ask_target(self, "Save the page", name, handouts.PDF)
        printing.write_pdf(path, self._html(), self._book.title)
        self._session.said.emit(f"Saved {path.name}.")

    def _html(self) -> str:
        return class_page(self._book, self._lesson, self.with_names.isChecked())

    def _show(self) -> None:
        self.preview.show_pages(printing.titled_pages(self._html(), self._book.title))
