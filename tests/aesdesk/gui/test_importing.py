from PySide6.QtWidgets import QMessageBox

from aesdesk.gui.importing.dialog import ImportDialog
from aesdesk.intake.preview import read_preview
from tests.helpers import bring_in, entries_of, write_csv


def dialog_for(teacher, path, imported):
    preview = read_preview([path])
    return ImportDialog(
        teacher.window, teacher.session, preview, imported.class_id, imported.assignment_id
    )


def test_a_form_with_another_question_is_offered_its_own_assignment(teacher, tmp_path):
    first = bring_in(teacher.workspace, entries_of(["Uniforms save time in the morning."]))
    question = "Why do the tides turn twice a day?"
    rows = [["ID", "Name", question], ["0001", "Pupil 1", "The moon pulls on the sea."]]
    dialog = dialog_for(teacher, write_csv(tmp_path / "Tides.csv", rows), first)
    teacher.expect(QMessageBox, lambda box: box.defaultButton().click())
    dialog.go.click()
    assert dialog.imported is None and dialog.assignment.currentText() == "A new assignment"
    dialog.go.click()
    assert (dialog.imported.new_texts, dialog.imported.new_versions) == (1, 0)
    assert teacher.workspace.assignments(dialog.imported.assignment_id)[0].prompt == question
