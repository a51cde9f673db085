"""What the menus do. Each command asks what it must, then calls an action."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from aesdesk import __version__
from aesdesk.actions import exporting, handing_back, organising, safety, samples
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import SchoolClass
from aesdesk.gui import messages
from aesdesk.gui.assignment.form import AssignmentDialog, blank_assignment
from aesdesk.gui.assignment.rubric_dialog import RubricDialog
from aesdesk.gui.handback.dialogs import FeedbackDialog, PlatformDialog
from aesdesk.gui.handback.printing import write_pdf
from aesdesk.gui.importing.dialog import ImportDialog
from aesdesk.gui.library.dialog import LibraryDialog
from aesdesk.gui.roster.page import erase
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.wizard.wizard import TeachingWizard
from aesdesk.intake.preview import read_preview
from trainer.errors import UserError

if TYPE_CHECKING:
    from aesdesk.gui.window.main_window import MainWindow

_WORK = "Pupils' work (*.xlsx *.xls *.ods *.csv *.tsv *.txt *.docx *.odt *.pdf *.html *.htm *.zip)"


class Commands:
    def __init__(self, window: "MainWindow", session: Session) -> None:
        self._window, self._session = window, session
        self.wizard: TeachingWizard | None = None

    @property
    def _book(self) -> Gradebook:
        return self._window.assignment.book

    @property
    def _class(self) -> SchoolClass:
        return next(c for c in self._session.workspace.classes() if c.id == self._window.place[0])

    def import_files(self) -> None:
        self.import_paths(messages.ask_files(self._window, "Import", _WORK))

    def import_folder(self) -> None:
        self.import_paths([messages.ask_folder(self._window, "Import a folder")])

    def import_paths(self, paths: Sequence[Path]) -> None:
        window = self._window
        preview = wait_for(window, "Reading", partial(read_preview, paths))
        class_id, assignment_id = (
            (0, 0) if window.place[0] and samples.is_sample(self._class) else window.place
        )
        dialog = ImportDialog(window, self._session, preview, class_id, assignment_id)
        if dialog.exec() and (imported := dialog.imported):
            window.scoring.allow(imported.assignment_id)
            window.go_to(imported.class_id, imported.assignment_id)
            (window.warn if imported.marked_earlier else self._session.said.emit)(
                imported.in_words()
            )

    def add_samples(self) -> None:
        imported = samples.add_samples(self._session.workspace)
        self._window.go_to(imported.class_id, imported.assignment_id)

    def export(self, suffix: str) -> None:
        book = self._book
        path = messages.ask_target(self._window, "Export", exporting.file_name(book.title), suffix)
        wait_for(
            self._window,
            "Exporting",
            partial(exporting.export_grades, self._session.workspace, book, path),
        )
        self._session.said.emit(f"Saved {path.name}.")

    def feedback_pages(self) -> None:
        FeedbackDialog(self._window, self._session, self._book).exec()

    def fill_platform_file(self) -> None:
        path = messages.ask_file(
            self._window,
            "The file that you downloaded from the platform",
            "Sheets (*.csv *.xls *.xlsx *.tsv *.txt)",
        )
        file = wait_for(self._window, "Reading", lambda _: handing_back.open_platform_file(path))
        PlatformDialog(self._window, self._session, self._book, file).exec()

    def copy_grades(self) -> None:
        QApplication.clipboard().setText(handing_back.grade_column(self._book))
        self._session.said.emit(
            f"Copied {len(self._book.submissions)} lines, in the order of the roster."
        )

    def grade_record(self) -> None:
        book, submission = self._window.assignment.marking.current()
        path = messages.ask_target(
            self._window,
            "Save the record",
            exporting.file_name(f"Record for {submission.pupil.name}"),
            ".pdf",
        )
        record = exporting.grade_record(self._session.workspace, book, submission.id)
        wait_for(self._window, "Writing the record", partial(write_pdf, path, [record]))
        self._session.said.emit(f"Saved {path.name}.")

    def back_up(self) -> None:
        path = messages.ask_target(self._window, "Back up", "aesdesk", safety.BACKUP_SUFFIX)
        wait_for(
            self._window, "Backing up", lambda _: safety.back_up_to(self._session.workspace, path)
        )
        self._session.said.emit(f"Saved {path.name}.")

    def restore(self) -> None:
        folder = str(self._session.workspace.database.backup_folder)
        path = messages.ask_file(
            self._window, "Restore", f"Backups (*{safety.BACKUP_SUFFIX} *.sqlite)", folder
        )
        question = (
            f"Replace all classes and marks with those in {path.name}? What is here now is "
            "kept as a backup."
        )
        messages.insist(self._window, question, "Restore")
        self._session.restore(path)

    def new_class(self) -> None:
        name = messages.ask_text(self._window, "New class", "The class's name:")
        self._window.go_to(organising.add_class(self._session.workspace, name), 0)

    def rename_class(self) -> None:
        name = messages.ask_text(
            self._window, "Rename class", "The class's name:", self._class.name
        )
        self._session.do(organising.rename_class, self._class.id, name)

    def archive_class(self) -> None:
        self._session.do(organising.archive_class, self._class.id, not self._class.archived)

    def delete_class(self) -> None:
        messages.insist(
            self._window,
            f"Delete {self._class.name}, with its pupils' work and marks? Undo brings it back.",
            "Delete",
        )
        self._session.do(organising.delete_class, self._class.id)

    def erase_class(self) -> None:
        erase(self._window, self._session, self._class.name, self._class.id)

    def new_assignment(self) -> None:
        class_id = self._class.id
        dialog = AssignmentDialog(
            self._window, self._session, blank_assignment(class_ids=(class_id,))
        )
        if dialog.exec():
            saved = dialog.saved
            self._window.go_to(
                class_id if class_id in saved.class_ids else saved.class_ids[0], saved.id
            )

    def edit_assignment(self) -> None:
        AssignmentDialog(self._window, self._session, self._book.assignment).exec()

    def edit_rubric(self) -> None:
        RubricDialog(self._window, self._session, self._window.assignment.whole).exec()

    def archive_assignment(self) -> None:
        assignment = self._book.assignment
        action = "Restore assignment" if assignment.archived else "Archive assignment"
        self._session.do(
            organising.change_assignment, assignment.id, action, archived=not assignment.archived
        )

    def delete_assignment(self) -> None:
        whole = self._window.assignment.whole
        messages.insist(
            self._window,
            f"Delete {whole.title}, with all its work and marks? Undo brings it back.",
            "Delete",
        )
        self._session.do(organising.delete_assignment, whole.assignment.id)

    def score(self) -> None:
        if not self._window.assignment.whole.unscored():
            self._session.said.emit("Everything here has a suggestion already.")
        self._window.scoring.allow(self._book.assignment.id)
        self._session.changed.emit()

    def adjust(self) -> None:
        if not self._book.suggester.scorer.is_starter:
            raise UserError("This scorer has learnt your scale, so there is nothing to adjust.")
        self._window.assignment.adjust()

    def teach(self) -> None:
        if self.wizard is None or not self.wizard.isVisible():
            self.wizard = TeachingWizard(self._window, self._session, self._window.place[1])
        self.wizard.show()
        self.wizard.raise_()

    def library(self) -> None:
        LibraryDialog(self._window, self._session, self._window.place[1]).exec()

    def about(self) -> None:
        messages.tell(
            self._window,
            f"aesdesk {__version__}\n\nThe model suggests; the teacher decides.\n\n"
            f"Your data stays on this computer, in {self._session.workspace.home}",
        )
