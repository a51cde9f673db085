from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QLabel,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from aesdesk.actions.handback import exporting, handouts, platform_zips
from aesdesk.grading.book.gradebook import Gradebook
from aesdesk.grading.book.hidden_names import Showing
from aesdesk.grading.pupils.names import listed
from aesdesk.gui import messages
from aesdesk.gui.handback.moodle_steps import MoodleSteps
from aesdesk.gui.handback.outputs import Output
from aesdesk.gui.handback.preview import PrintPreview
from aesdesk.gui.handback.printing import pdf_of
from aesdesk.gui.handback.pupils import PupilsDialog
from aesdesk.gui.marking.choices import ChoicesDialog
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.widgets import Dialog, button, column, label, named, panel, row
from trainer.errors import UserError
from trainer.job import Job

_PAPER_SLIPS_SHOWN = 4


class FeedbackDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, book: Gradebook) -> None:
        if not (marked := handouts.marked(book)):
            raise UserError("Nobody is fully marked yet. Give or approve some marks first.")
        super().__init__(parent, "Hand back", "Save…")
        self._session, self._book, self._marked = session, book, marked
        self.pages, self.paper_slips, self.word = self._choice(
            "form",
            "&Pages, with comments in the margin",
            "A short s&lip, without the text",
            "A &Word file, with comments",
        )
        self.together, self.apart, self.moodle, self.canvas = self._choice(
            "way",
            "&One PDF to print",
            "A file for &each pupil, in a folder",
            "A zip for &Moodle",
            "A zip for Can&vas",
        )
        self.both_sides = QCheckBox("I print on &both sides")
        self.both_sides.setToolTip("Adds blank sides, so that no sheet is shared by two pupils.")
        self.both_sides.setChecked(session.settings.value("handback/both_sides") != "no")
        self.with_suggestions = QCheckBox("Also show the suggested marks")
        self.with_grade = QCheckBox("With the marks and &grade")
        self.with_grade.setChecked(True)
        self.choose = button("Choose p&upils…", self._choose_pupils, "link")
        self.who, self.waiting, self._corrections = label(), label(), label()
        self._caution = panel(column(self.waiting, margin=8), "caution")
        self.change = button("C&hange…", self._change_corrections, "link")
        self.change.setAutoDefault(False)
        self.pupil, self.preview = named(QComboBox(), "Whose feedback to preview"), PrintPreview()
        self.pupil.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._hide_names = session.setting("hide_names")
        self.pupil.addItems([*map(Showing(book, self._hide_names).name, marked)])
        self._remark = label(role="muted")
        self._arrange()

        for box in (self.both_sides, self.with_suggestions, self.with_grade):
            box.toggled.connect(self._show)
        for group in self.findChildren(QButtonGroup):
            group.buttonClicked.connect(self._show)
        self.pupil.currentIndexChanged.connect(self._show)
        self.pupil.currentIndexChanged.connect(lambda: self.preview.ensureVisible(0, 0))
        self._show()

    def commit(self) -> None:
        output, title = self._output(), exporting.file_name(self._book.title)
        if self.together.isChecked():
            path = messages.ask_target(self, "Save the feedback", title, handouts.PDF)
            self._write(partial(_save_together, path, output))
            count = len(self._marked)
        else:
            naming, worksheet = self._naming()
            if naming.left_out:
                messages.insist(self, naming.left_out, "Save the rest")
            if self.apart.isChecked():
                path, save = self._ask_folder(naming), handouts.save_files
            else:
                path = messages.ask_target(self, "Save the feedback", f"{title} feedback", ".zip")
                save = handouts.save_zip
            self._write(lambda job: save(path, output.files(naming, job)))
            count = len(naming.files)
            if self.moodle.isChecked():
                MoodleSteps(self, self._session, self._for_chosen, worksheet, path).exec()
        settings = self._session.settings
        settings.setValue("handback/both_sides", "yes" if self.both_sides.isChecked() else "no")
        for group in self.findChildren(QButtonGroup):
            settings.setValue(group.objectName(), str(group.checkedId()))
        self._session.said.emit(f"Saved feedback for {_pupils(count)} in {path.name}.")

    def _choice(self, name: str, *texts: str) -> list[QRadioButton]:
        """One of several, starting at the one that was last saved with."""
        group, buttons = QButtonGroup(self), [QRadioButton(text) for text in texts]
        group.setObjectName(key := f"handback/{name}")
        for at, each in enumerate(buttons):
            group.addButton(each, at)
            each.setChecked(not at or self._session.settings.value(key) == str(at))
        return buttons

    def _arrange(self) -> None:
        choices = column(
            row(self.who, self.choose, grow=self.who),
            self._caution,
            _heading("Each pupil gets"),
            *(self.pages, self.paper_slips, self.word, self.with_grade),
            row(self._corrections, self.change, grow=self._corrections),
            _heading("Save as"),
            *(self.together, self.apart, self.moodle, self.canvas),
            *(self.both_sides, self.with_suggestions),
            self._remark,
            None,
        )
        # It scrolls rather than making the dialog taller than a small screen.
        options = QScrollArea(widgetResizable=True)
        options.setWidget(panel(choices))
        options.setFixedWidth(320)
        shown = column(row(label("Preview", "heading"), self.pupil, grow=self.pupil), self.preview)
        both = row(options, shown, grow=shown)
        self.lay_out(both, grow=both)
        self.resize((self.screen().availableSize() - QSize(40, 60)).boundedTo(QSize(1120, 900)))

    @property
    def _for_chosen(self) -> Gradebook:
        return handouts.narrowed(self._book, {submission.id for submission in self._marked})

    def _choose_pupils(self) -> None:
        showing = Showing(self._book, self._hide_names)
        dialog = PupilsDialog(self, showing, handouts.marked(self._book), self._marked)
        if dialog.exec():
            self._marked = dialog.chosen
            with QSignalBlocker(self.pupil):
                self.pupil.clear()
                self.pupil.addItems([*map(showing.name, self._marked)])
            self._show()

    def _output(self) -> Output:
        return Output(
            self._session.workspace,
            self._for_chosen,
            self.paper_slips.isChecked(),
            self.together.isChecked() and self.both_sides.isChecked(),
            self.with_suggestions.isChecked() and not self.paper_slips.isChecked(),
            self.with_grade.isChecked(),
        )

    def _show(self) -> None:
        choices = self._book.assignment.feedback
        most = f"Up to {choices.most}" if choices.most else "All"
        which = f"{most} corrections" if choices.suggest_corrections else "Your own corrections"
        self._corrections.setText(f"{which}, {'with fixes' if choices.give_fixes else 'as codes'}")
        self.who.setText(_who(self._book, len(self._marked)))
        self.waiting.setText(_waiting(Showing(self._for_chosen, self._hide_names)))
        self._caution.setVisible(bool(self.waiting.text()))
        self.together.setEnabled(not self.word.isChecked())
        if self.word.isChecked() and self.together.isChecked():
            self.apart.setChecked(True)
        self.both_sides.setEnabled(self.together.isChecked())
        self.with_suggestions.setEnabled(
            self.with_grade.isChecked() and not self.paper_slips.isChecked()
        )
        self._remark.setText(
            "Canvas needs the zip that you downloaded from it. Each pupil gets the type of file "
            "that they handed in."
            if self.canvas.isChecked()
            else "Moodle needs this assignment's grading worksheet or, for groups, its zip."
            if self.moodle.isChecked()
            else (
                "In Word, what is in the margin here becomes comments."
                if self.word.isChecked()
                else ""
            )
        )
        several = self.paper_slips.isChecked() and self.together.isChecked()
        chosen = self._marked[self.pupil.currentIndex() :][: _PAPER_SLIPS_SHOWN if several else 1]
        output = replace(self._output(), hide_names=self._hide_names)
        self.preview.show_pages(list(output.pages(chosen, Job())))

    def _change_corrections(self) -> None:
        """They belong to the assignment, so have a dialog of their own to apply or cancel."""
        if ChoicesDialog(self, self._session, self._book).exec():
            book = self._session.workspace.gradebook(self._book.assignment.id)
            shown = {submission.id for submission in self._book.submissions}
            own = [submission for submission in book.submissions if submission.id in shown]
            self._book = replace(book, submissions=own, class_names=self._book.class_names)
            self._show()

    def _naming(self) -> tuple[handouts.FileNames, Path | None]:
        """With Moodle's worksheet, if the names came from it."""
        workspace, book = self._session.workspace, self._for_chosen
        suffix = handouts.WORD if self.word.isChecked() else handouts.PDF
        if self.apart.isChecked():
            return handouts.for_a_folder(book, suffix), None
        if self.moodle.isChecked():
            title = "The grading worksheet from Moodle, or its zip of submissions"
            path = messages.ask_file(self, title, "Moodle's downloads (*.csv *.zip)")
            read = partial(platform_zips.for_moodle, workspace, book, path, suffix)
            found = wait_for(self, "Reading", read)
            return found.naming, found.worksheet
        path = messages.ask_file(self, "The zip that you downloaded from Canvas", "Zips (*.zip)")
        match = partial(platform_zips.for_canvas, workspace, book, path)
        return wait_for(self, "Reading", match), None

    def _ask_folder(self, naming: handouts.FileNames) -> Path:
        folder = messages.ask_folder(self, "A folder for the feedback")
        if existing := sum((folder / name).exists() for name in naming.files):
            question = f"{existing} of these files are already in that folder."
            messages.insist(self, question, "Replace them")
        return folder

    def _write(self, work: Callable[[Job], None]) -> None:
        wait_for(self, "Writing the feedback", work)


def _save_together(path: Path, output: Output, job: Job) -> None:
    content = pdf_of(output.pages(handouts.marked(output.book), job))
    handouts.save_files(path.parent, [(path.name, content)])


def _heading(words: str) -> QLabel:
    made = label(words, "heading")
    made.setContentsMargins(0, 10, 0, 0)
    return made


def _pupils(count: int) -> str:
    return "1 pupil" if count == 1 else f"{count} pupils"


def _who(book: Gradebook, chosen: int) -> str:
    marked, (done, to_mark) = handouts.marked(book), book.progress()
    if chosen < len(marked):
        return f"For {chosen} of the {_pupils(len(marked))} whose marks are complete."
    words = f"For the {_pupils(len(marked))} whose marks are complete."
    if done < to_mark:
        words += f"\nStill to mark: {to_mark - done}."
    return words


def _waiting(showing: Showing) -> str:
    marked = handouts.marked(showing.book)
    if unapproved := [showing.name(s) for s in marked if s.words and not s.feedback_approved]:
        return (
            f"No suggested comments or corrections yet for {listed(unapproved)}. Approve "
            "their feedback on the desk to include it."
        )
    return ""
