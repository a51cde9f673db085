"""The preview of an import, and where it should go."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QScrollArea, QTabWidget, QWidget

from aesdesk.actions import importing
from aesdesk.grading.entries import Entry
from aesdesk.grading.matching import Match
from aesdesk.grading.records import Pupil
from aesdesk.gui import messages
from aesdesk.gui.assignment.form import AssignmentForm, blank_assignment
from aesdesk.gui.importing.columns import ColumnChooser, column_box
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.widgets import Dialog, TextTable, button, column, label, panel, row
from aesdesk.intake.preview import Preview
from trainer.errors import Cancelled


class WhoIsThis(Dialog):
    def __init__(self, parent: QWidget, entries: Sequence[Entry], matches: Sequence[Match]) -> None:
        super().__init__(parent, "Who is this?", "Import")
        self._matches, form = matches, QFormLayout()
        self.pupils: list[Pupil | None] = []
        self.boxes: dict[int, QComboBox] = {}
        for at, (entry, match) in enumerate(zip(entries, matches, strict=True)):
            if match.candidates:
                self.boxes[at] = box = column_box(f"Who is {entry.name}?")
                box.addItems([*(pupil.label for pupil in match.candidates), "A new pupil"])
                box.setPlaceholderText("Choose…")
                box.setCurrentIndex(-1)
                who = " ".join(filter(None, (entry.name, entry.shown_id and f"({entry.shown_id})")))
                form.addRow(label(f"{who}\n{entry.where[:50]}", wrap=False), box)
        area = QScrollArea(widgetResizable=True)
        area.setWidget(panel(form))
        self.take_all = button(
            "Choose the similar pupil wherever there is only one", self._take_all, "link"
        )
        about = label("These could be pupils who are already in the class. Say who each one is.")
        self.lay_out(about, area, row(self.take_all, None))
        self.resize(620, 380)

    def _take_all(self) -> None:
        for at, box in self.boxes.items():
            if len(self._matches[at].candidates) == 1 and box.currentIndex() < 0:
                box.setCurrentIndex(0)

    def commit(self) -> None:
        answers = {
            at: (*self._matches[at].candidates, None)[box.currentIndex()]
            for at, box in self.boxes.items()
            if box.currentIndex() >= 0
        }
        self.pupils = importing.answered(self._matches, answers)


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, preview: Preview, class_id: int, assignment_id: int
    ) -> None:
        super().__init__(parent, f"Import {preview.origin}", "Import")
        self._session = session
        self.imported: importing.Imported | None = None
        self.columns, self._doubt = ColumnChooser(), label(role="warning")
        self.taken, self.skipped, self._tabs = (
            TextTable("To import"),
            TextTable("Left out"),
            QTabWidget(),
        )
        self._tabs.addTab(self.taken, "")
        self._tabs.addTab(self.skipped, "")

        self.school_class, self.class_name = (
            column_box("Class"),
            QLineEdit(placeholderText="For example, 10B English"),
        )
        self.school_class.addItem("A new class", 0)
        for each in session.workspace.classes():
            if not each.archived:
                self.school_class.addItem(each.name, each.id)
        self.school_class.setCurrentIndex(max(self.school_class.findData(class_id), 0))
        self._assignments = [None, *(a for a in session.workspace.assignments() if not a.archived)]
        self.assignment = column_box("Assignment")
        for assignment in self._assignments:
            self.assignment.addItem(
                assignment.title if assignment else "A new assignment",
                assignment.id if assignment else 0,
            )
        self.assignment.setCurrentIndex(max(self.assignment.findData(assignment_id), 0))
        self.details = AssignmentForm(
            session, blank_assignment(PurePath(preview.origin).stem.replace("_", " "))
        )
        self._form = QFormLayout()
        for text, field in (
            ("&Class", self.school_class),
            ("&Name", self.class_name),
            ("&Assignment", self.assignment),
        ):
            self._form.addRow(text, field)

        width = self.fontMetrics().horizontalAdvance("Assignment ")
        for form, field in (
            (self._form, self.school_class),
            (self.details.form, self.details.title),
        ):
            form.labelForField(field).setMinimumWidth(width)  # lines the two forms up
        where = panel(column(label("Where it goes", "heading"), self._form, self.details, None))
        where.setFixedWidth(390)
        what = column(
            label("What was found", "heading"),
            self.columns,
            self._doubt,
            self._tabs,
            grow=self._tabs,
        )
        body = row(what, where, grow=what)
        body.setSpacing(20)
        self.lay_out(body, grow=body)
        self.resize(1060, 590)
        self.school_class.currentIndexChanged.connect(self._adapt)
        self.assignment.currentIndexChanged.connect(self._adapt)
        self.columns.changed.connect(self._show_preview)
        self.columns.show_preview(preview)

    @property
    def preview(self) -> Preview:
        assert self.columns.preview is not None
        return self.columns.preview

    def commit(self) -> None:
        workspace, preview = self._session.workspace, self.preview
        assignment = (
            None
            if preview.is_roster
            else self._assignments[self.assignment.currentIndex()] or self.details.assignment()
        )
        to = importing.Destination(
            self.school_class.currentData() or self.class_name.text(), assignment
        )
        matches = wait_for(
            self,
            "Matching pupils",
            lambda _: importing.find_matches(workspace, preview.entries, to),
        )
        if any(match.candidates for match in matches):
            if not (question := WhoIsThis(self, preview.entries, matches)).exec():
                raise Cancelled
            pupils = question.pupils
        else:
            pupils = importing.answered(matches, {})
        warning = importing.other_work_warning(
            workspace, preview.entries, pupils, assignment, preview.question
        )
        if warning and not messages.confirm(
            self,
            f"{warning}\n\nIf it is another task, cancel to make a new assignment for it.",
            "It is the same task",
        ):
            self.assignment.setCurrentIndex(0)
            raise Cancelled
        self.imported = wait_for(
            self,
            "Importing",
            partial(
                importing.import_entries, workspace, preview.origin, preview.entries, pupils, to
            ),
        )

    def _show_preview(self) -> None:
        preview = self.preview
        blank = "(pupil only)" if preview.is_roster else "(nothing handed in)"
        self.taken.fill(
            ("ID", "Name", "Text"), [(e.shown_id, e.name, e.text or blank) for e in preview.entries]
        )
        self.skipped.fill(("Where", "Why"), [(each.where, each.reason) for each in preview.skipped])
        self._tabs.setTabText(0, f"To import ({len(preview.entries):,})")
        self._tabs.setTabText(1, f"Left out ({len(preview.skipped):,})")
        roster = (
            "No column of work was found, so only the pupils will be added."
            if preview.is_roster
            else ""
        )
        doubt = f"{preview.doubt} Check the Text column." if preview.doubt else roster
        self._doubt.setText("\n".join(filter(None, (doubt, *preview.warnings))))
        if not self.details.prompt.document().isModified():
            self.details.prompt.setPlainText(preview.question)
        self._doubt.setVisible(bool(self._doubt.text()))
        self._adapt()

    def _adapt(self) -> None:
        has_work = not self.preview.is_roster
        self._form.setRowVisible(self.class_name, not self.school_class.currentData())
        self._form.setRowVisible(self.assignment, has_work)
        self.details.setVisible(has_work and not self.assignment.currentData())
