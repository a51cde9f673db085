import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTableView,
    QTextEdit,
)

from aesdesk.actions.desk import feedback
from aesdesk.actions.term import organising
from aesdesk.grading.importing.entries import Entry
from aesdesk.gui import system, theme
from aesdesk.gui.assignment.form import AssignmentDialog
from aesdesk.gui.assignment.rubric_dialog import RubricDialog
from aesdesk.gui.importing.dialog import ImportDialog, WhoIsThis
from aesdesk.gui.marking.placement import PlacementDialog
from aesdesk.gui.marking.text_view import Marking, TextView
from aesdesk.gui.marking.typing import TextDialog
from aesdesk.gui.roster.page import PupilDialog
from aesdesk.gui.widgets import Dialog
from aesdesk.gui.window.settings import SettingsDialog
from tests import tiny
from tests.helpers import (
    SAMPLES,
    bring_in,
    entries_of,
    give_mark,
    sample_texts,
    write_csv,
)
from trainer.errors import UserError
from trainer.findings.finding import flag


def agree(box):
    next(b for b in box.buttons() if box.buttonRole(b) == QMessageBox.ButtonRole.AcceptRole).click()


def test_import_score_override_and_export(teacher, tmp_path):
    def fill_in(dialog):
        assert (
            dialog.taken.model().rowCount() == 14
            and dialog.columns.text.currentText() == "C: Essay"
        )
        dialog.class_name.setText("10B")
        dialog.details.rubric.half_marks.click()
        dialog.go.click()

    teacher.pick_file(SAMPLES / "essays.csv")
    teacher.expect(ImportDialog, fill_in)
    teacher.choose("Import")
    teacher.wait_for_scores()
    teacher.activate()
    assert "starter suggestions" in teacher.window.assignment.notice.words.text()
    teacher.choose("Show Where aesdesk Looked")
    assert teacher.page.reader.footnote.text().partition("the mark:")[2].count(",") == 11
    assert (
        "CPU" in teacher.window.scoring_bar.device.text()
        or "GPU" in teacher.window.scoring_bar.device.text()
    )

    teacher.press("Ctrl+M")
    teacher.type("3,5")
    teacher.press("Return")
    teacher.pick_file(tmp_path / "grades.xlsx")
    teacher.choose("Export to Excel or CSV")

    workbook = load_workbook(tmp_path / "grades.xlsx")
    header, *cells = workbook["Grades"].values
    first, second, *_ = (dict(zip(header, row, strict=True)) for row in cells)
    assert (first["ID"], first["Teacher's mark"], first["Status"]) == ("S101", 3.5, "Approved")
    assert (second["Teacher's mark"], second["Status"]) == (None, "Suggested")
    assert first["Suggestion"] > second["Suggestion"] + 4 and len(cells) == 14
    assert (
        workbook.sheetnames == ["Grades", "Summary", "Gradebook", "Texts"]
        and workbook["Summary"]._charts
    )


def test_a_class_is_marked_by_keyboard_alone(teacher):
    rubric = organising.ready_made_rubrics()[0]
    unaided, *rest = rubric.criteria
    rubric = replace(rubric, criteria=(replace(unaided, output=unaided.NO_OUTPUT), *rest))
    teacher.show(bring_in(teacher.workspace, entries_of([*sample_texts()[1:4], ""]), rubric=rubric))
    teacher.press("Ctrl+M")
    for typed in ("9", "4", "3", "2.5", "1"):  # the 9 is refused, and the 4 types over it
        teacher.type(typed)
        teacher.press("Return")
    assert teacher.window.assignment.progress.text() == "1 of 3 marked · 1 not handed in"
    teacher.press("Ctrl+T")
    teacher.type("Well argued")
    teacher.press("Ctrl+Return")  # accepts three, and asks for the fourth
    teacher.type("5")
    teacher.press("Ctrl+J")
    teacher.type("2")
    teacher.press("Ctrl+Return")
    teacher.press("Alt+Down")
    teacher.press("Ctrl+Shift+E")

    first, second, third, fourth = teacher.book.submissions
    assert [first.marks[c.key].value for c in rubric.criteria] == [4, 3, 2.5, 1]
    assert [second.marks[c.key].accepted for c in rubric.criteria] == [False, True, True, True]
    assert (second.comment, third.marks["argument"].value, fourth.absence) == (
        "Well argued",
        2,
        "Excused",
    )
    assert teacher.window.menus.actions["Undo"].text() == "&Undo Mark as excused"
    teacher.press("Ctrl+Z")
    teacher.press("Ctrl+Z")
    assert teacher.book.progress() == (2, 3)
    teacher.press("Ctrl+Y")
    assert teacher.book.progress() == (3, 3)


def test_closing_mid_job_keeps_scores_typing_and_the_place(teacher):
    bring_in(teacher.workspace, entries_of(["Other"]), "A first class")
    imported = bring_in(teacher.workspace, entries_of([text for text, _ in tiny.marked_texts(40)]))
    teacher.window.go_to(imported.class_id, imported.assignment_id)
    teacher.press("Ctrl+M")
    teacher.type("7")
    teacher.wait(lambda: len(teacher.book.unscored()) < 40)
    teacher.window.close()
    teacher.open()
    assert len(teacher.book.unscored()) < 40 and teacher.book.teacher_totals() == [7]
    teacher.wait_for_scores()


def test_samples_sorting_searching_and_every_view_in_both_themes(teacher):
    teacher.window.welcome.buttons[1].click()
    teacher.wait_for_scores()
    assert "model-written" in teacher.window.assignment.title.text()
    teacher.page.table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    shown = [float(teacher.page.table.model().index(at, 2).data()) for at in range(14)]
    assert shown == sorted(shown, reverse=True) and shown[0] > shown[-1]
    teacher.page.search.setText("DIABETES")
    assert [row.pupil.school_id for row in teacher.page.table.rows] == ["S110"]
    teacher.choose("Hide Names")
    assert (
        "Sample"
        not in teacher.page.reader.name.text() + teacher.page.table.model().index(0, 0).data()
    )
    teacher.page.search.setText("no such words")
    assert not teacher.page.reader.text.toPlainText()
    teacher.page.search.clear()

    def lower(dialog):
        dialog.typical.setValue(8)
        dialog.go.click()

    teacher.expect(PlacementDialog, lower)
    teacher.choose("Adjust Suggestions")
    assert max(teacher.book.open_suggestions()) == shown[0] - 5
    give_mark(teacher.workspace, teacher.book.assignment.id, 0, 18)
    teacher.choose("Class Charts")

    def look(appearance, dialog):
        dialog.appearance.setCurrentText(appearance)
        dialog.reject()

    for appearance, colours in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        teacher.expect(SettingsDialog, partial(look, appearance))
        teacher.choose("Settings")
        assert teacher.window.grab().toImage().pixelColor(4, 690).name() == colours.window
    bars = teacher.window.assignment.overview.views[0].canvas.figure.axes[0].patches
    assert sum(bar.get_height() for bar in bars) == 14
    for kind in (QLineEdit, QComboBox, QTextEdit, QPlainTextEdit, QTableView, QAbstractSpinBox):
        assert all(
            each.accessibleName()
            for each in teacher.window.assignment.findChildren(kind)
            if each.objectName() != "qt_spinbox_lineedit"
        )


def test_a_dropped_file_asks_about_a_doubtful_name(teacher, tmp_path):
    teacher.show(
        bring_in(teacher.workspace, [Entry("", "Sam Lee", "1"), Entry("", "Sam Lee", "2")])
    )
    path = write_csv(tmp_path / "late.csv", [["Name", "Essay"], ["Sam Lee", "My late essay"]])

    def second(dialog):
        dialog.boxes[0].setCurrentIndex(1)
        dialog.go.click()

    teacher.expect(ImportDialog, lambda dialog: dialog.go.click())
    teacher.expect(WhoIsThis, second)
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    teacher.window.dropEvent(
        QDropEvent(
            QPoint(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    teacher.wait(lambda: [s.words for s in teacher.book.submissions] == [0, 3])


def test_from_nothing_by_hand(teacher):
    def save(*fields):
        def answer(dialog):
            for find, text in fields:
                (getattr(find(dialog), "setPlainText", None) or find(dialog).setText)(text)
            dialog.go.click()

        return answer

    teacher.window.go_to(organising.add_class(teacher.workspace, "7A"), 0)
    teacher.expect(AssignmentDialog, save((lambda d: d.form.title, "Story")))
    teacher.choose("New Assignment")
    place = teacher.window.place
    teacher.choose("Class Charts")
    teacher.choose("Marking Desk")
    teacher.window.go_to(place[0], 0)
    teacher.expect(PupilDialog, save((lambda d: d.name, "<b>Kit</b>")))
    teacher.window.roster.add()
    teacher.window.go_to(*place)
    teacher.expect(TextDialog, save((lambda d: d.box, "<i>Once</i> upon a time")))
    teacher.choose("Paste Text")
    teacher.wait_for_scores()
    assert teacher.page.reader.text.toPlainText() == "<i>Once</i> upon a time"
    teacher.answer("Delete")
    teacher.choose("Archive or Delete Class")
    assert teacher.window.welcome.isVisible()
    teacher.choose("Undo")
    assert [pupil.name for pupil in teacher.workspace.pupils(place[0])] == ["<b>Kit</b>"]


def test_shading_and_selection_are_right_after_emoji(qtbot):
    qtbot.addWidget(view := TextView("Text"))
    text = "😀😀 café\n\nword 😀 end"
    view.show_text(text, [Marking(text.index("word"), text.index("word") + 4, "shade", 4)], 11)
    view.setTextCursor(view.document().find("word"))
    assert text[slice(*view.selected_span())] == "word"
    shaded = [
        part.start
        for part in view.textCursor().block().textFormats()
        if part.format.background().style().value
    ]
    assert shaded == [0] and view.textCursor().block().textFormats()[0].length == 4


def test_a_rubric_change_first_shows_whose_grade_moves(teacher):
    teacher.show(imported := bring_in(teacher.workspace, entries_of(["One", "Two"])))
    give_mark(teacher.workspace, imported.assignment_id, 0, 7)
    teacher.session.changed.emit()

    def add_grades(dialog):
        dialog.boundaries.show_pairs([(60, "Pass"), (0, "Fail")])
        dialog.go.click()

    def look(dialog):
        assert dialog.findChild(QTableView).model().index(0, 3).data() == "7 / 10 · 70% · Pass"
        assert not teacher.book.rubric.boundaries
        dialog.go.click()

    teacher.expect(RubricDialog, add_grades)
    teacher.expect(Dialog, look)
    teacher.choose("Rubric and Grades")
    assert teacher.page.marks.total.text().endswith("Pass")


def test_approving_all_and_saving_a_record(teacher, tmp_path):
    teacher.show(bring_in(teacher.workspace, entries_of(sample_texts()[:3])))
    for submission in teacher.book.submissions:
        for kind in submission.flags:
            teacher.session.do(feedback.dismiss, teacher.book, submission, [flag(kind)])
    teacher.wait_for_scores()

    def give_the_level(dialog):
        with pytest.raises(UserError, match="typical piece"):
            dialog.commit()
        dialog.typical.setValue(4)
        dialog.commit()
        dialog.reject()

    teacher.expect(PlacementDialog, give_the_level)
    teacher.choose("Approve All")
    assert teacher.book.progress() == (0, 3)
    asked = []
    teacher.expect(QMessageBox, lambda box: (asked.append(box.text()), box.close()))
    teacher.choose("Approve All")
    assert "never opened 2" in asked[0]
    for _ in range(2):
        teacher.choose("Accept Suggestion")
    teacher.wait_for_scores()
    teacher.expect(QMessageBox, lambda box: (asked.append(box.text()), agree(box)))
    teacher.choose("Approve All")
    assert asked[1].startswith("Approve 1 piece,") and "never opened" not in asked[1]
    assert teacher.book.progress() == (3, 3)
    teacher.pick_file(tmp_path / "record.pdf")
    teacher.choose("Save the Record of This Grade")
    words = " ".join(PdfReader(tmp_path / "record.pdf").pages[0].extract_text().split())
    assert "accepted suggestion" in words


def test_back_up_and_restore_from_the_menu(teacher, tmp_path):
    teacher.show(imported := bring_in(teacher.workspace, entries_of(["One"])))
    teacher.pick_file(tmp_path / "all.aesdesk-backup")
    teacher.choose("Back Up")
    organising.delete_class(teacher.workspace, imported.class_id)
    teacher.expect(QMessageBox, agree)
    teacher.choose("Restore")
    assert [each.name for each in teacher.workspace.classes()] == ["10B"]


def test_a_missing_system_library_is_named_by_its_package():
    with pytest.raises(UserError, match="apt install libnothing0$"):
        system.check_libraries({"libnothing.so.0": "libnothing0"})


def test_the_window_loads_no_model_library_and_the_worker_no_qt():
    for module, unwanted in (
        ("aesdesk.gui.window.main_window", {"torch", "transformers", "onnxruntime", "matplotlib"}),
        ("aesdesk.cli, aesdesk.worker.tasks", {"PySide6", "sqlalchemy"}),
    ):
        loaded = subprocess.check_output(
            [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True
        )
        assert not unwanted & set(loaded.split())
