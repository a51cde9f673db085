from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from aesdesk.actions import handing_back
from aesdesk.grading.gradebook import Gradebook
from aesdesk.gui import messages
from aesdesk.gui.handback.feedback import FeedbackDialog
from aesdesk.gui.importing.columns import column_box, list_columns
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import Dialog, label, named
from trainer.errors import UserError

__all__ = ["FeedbackDialog", "PlatformDialog"]


class PlatformDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, book: Gradebook, file: handing_back.PlatformFile
    ) -> None:
        super().__init__(parent, f"Fill in {file.path.name}", "Save a copy…")
        self._session, self._book, self._file = session, book, file
        self.grade, self.feedback = column_box("Grade column"), column_box("Feedback column")
        guess = file.guess_grade_column(book.assignment.title)
        list_columns(
            self.grade, file.table, guess if guess < file.table.width else None, "A new column"
        )
        list_columns(
            self.feedback, file.table, file.guess_feedback_column(), "Do not fill in comments"
        )
        self.report = named(QPlainTextEdit(readOnly=True), "What will be filled in")
        form = QFormLayout()
        for text, box in (("&Grades go in", self.grade), ("&Comments go in", self.feedback)):
            form.addRow(text, box)
            box.currentIndexChanged.connect(self._describe)
        self.lay_out(
            label("Only approved grades are filled in. Every other cell stays as it is."),
            form,
            self.report,
        )
        self.resize(620, 430)
        self._describe()

    def commit(self) -> None:
        plan, path = self._plan(), self._file.path
        target = messages.ask_target(
            self, "Save the filled-in copy", f"{path.stem} with grades", path.suffix
        )
        handing_back.write_filled(self._file, plan, target)
        self._session.said.emit(f"Saved {target.name}, ready to upload.")

    def _plan(self) -> handing_back.Filling:
        grade = (
            self._file.table.width if self.grade.currentData() is None else self.grade.currentData()
        )
        return handing_back.plan_filling(self._book, self._file, grade, self.feedback.currentData())

    def _describe(self) -> None:
        try:
            self.report.setPlainText(self._plan().in_words())
        except UserError as error:
            self.report.setPlainText(str(error))
