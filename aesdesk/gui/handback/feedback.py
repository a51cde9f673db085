from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from aesdesk.actions import exporting
from aesdesk.grading.gradebook import Gradebook
from aesdesk.gui import messages
from aesdesk.gui.handback.printing import write_pdf
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.widgets import Dialog, label
from trainer.job import Job


class FeedbackDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, book: Gradebook) -> None:
        super().__init__(parent, "Feedback pages", "Save…")
        self._session, self._book = session, book
        self.together, self.apart = (
            QRadioButton("One PDF to print"),
            QRadioButton("A PDF for each pupil, in a folder"),
        )
        self.together.setChecked(True)
        self.with_suggestions = QCheckBox("Also show the model's suggestions")
        about = label(
            f"Each of the {book.progress()[0]} fully marked pupils gets their grade, rubric "
            "levels, comments and text."
        )
        self.lay_out(about, self.together, self.apart, self.with_suggestions)
        self.setMinimumWidth(440)

    def commit(self) -> None:
        pages = exporting.feedback_pages(
            self._session.workspace, self._book, self.with_suggestions.isChecked()
        )
        if self.together.isChecked():
            path = messages.ask_target(
                self, "Save the feedback", exporting.file_name(self._book.title), ".pdf"
            )
            wait_for(self, "Writing the feedback", partial(write_pdf, path, list(pages.values())))
        else:
            path = messages.ask_folder(self, "A folder for the feedback")
            if existing := sum((path / f"{name}.pdf").exists() for name in pages):
                messages.insist(
                    self, f"{existing} of these files are already in that folder.", "Replace them"
                )
            wait_for(self, "Writing the feedback", partial(_write_each, path, pages))
        self._session.said.emit(f"Saved feedback for {len(pages)} pupils in {path.name}.")


def _write_each(folder: Path, pages: dict[str, str], job: Job) -> None:
    for done, (name, html) in enumerate(pages.items()):
        job.check()
        job.progress(done, len(pages), "Writing")
        write_pdf(folder / f"{name}.pdf", [html], Job())
