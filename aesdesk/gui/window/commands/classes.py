"""Classes and their assignments."""

from functools import partial

from aesdesk.actions import organising
from aesdesk.gui import messages
from aesdesk.gui.assignment.form import AssignmentDialog, blank_assignment
from aesdesk.gui.assignment.rubric_dialog import RubricDialog
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, IN_CLASS, Menus
from trainer.errors import UserError


def add_to(menus: Menus, window: Frame) -> None:
    add = menus.section("Class").add
    add("&New Class…", partial(new_class, window), "Ctrl+Shift+N")
    add("Rename Class…", partial(rename_class, window), needs=IN_CLASS)
    add("Archive or Restore Class", partial(archive_class, window), needs=IN_CLASS)
    add("Delete Class…", partial(delete_class, window), needs=IN_CLASS)
    add = menus.section("Class", IN_CLASS).add
    add("New &Assignment…", partial(new_assignment, window), "Ctrl+N")
    add("&Same as Last Time…", partial(new_assignment, window, repeat=True))
    add = partial(add, needs=IN_ASSIGNMENT)
    add("&Edit Assignment…", partial(edit_assignment, window), "F2")
    add("&Rubric and Grades…", partial(edit_rubric, window), "Ctrl+R", "table-edit")
    add("Archive or Restore Assignment", partial(archive_assignment, window))
    add("Delete Assignment…", partial(delete_assignment, window))


def new_class(window: Frame) -> None:
    name = messages.ask_text(window, "New class", "The class's name:")
    window.go_to(organising.add_class(window.session.workspace, name), 0)


def rename_class(window: Frame) -> None:
    name = messages.ask_text(window, "Rename class", "The class's name:", window.school_class.name)
    window.session.do(organising.rename_class, window.school_class.id, name)


def archive_class(window: Frame) -> None:
    window.session.do(
        organising.archive_class, window.school_class.id, not window.school_class.archived
    )


def delete_class(window: Frame) -> None:
    messages.insist(
        window,
        f"Delete {window.school_class.name}, with its pupils' work and marks? Undo brings it back.",
        "Delete",
    )
    window.session.do(organising.delete_class, window.school_class.id)


def new_assignment(window: Frame, repeat: bool = False) -> None:
    """What is repeated is the assignment in view, or else the class's latest."""
    class_id = window.school_class.id
    dialog = AssignmentDialog(window, window.session, blank_assignment(class_ids=(class_id,)))
    if repeat and not dialog.form.start_from_last(class_id, window.place[1]):
        dialog.deleteLater()
        raise UserError("This class has no assignment to repeat yet. Choose New Assignment.")
    if dialog.exec():
        saved = dialog.saved
        window.go_to(class_id if class_id in saved.class_ids else saved.class_ids[0], saved.id)


def edit_assignment(window: Frame) -> None:
    AssignmentDialog(window, window.session, window.book.assignment).exec()


def edit_rubric(window: Frame) -> None:
    RubricDialog(window, window.session, window.assignment.whole).exec()


def archive_assignment(window: Frame) -> None:
    assignment = window.book.assignment
    action = "Restore assignment" if assignment.archived else "Archive assignment"
    window.session.do(
        organising.change_assignment, assignment.id, action, archived=not assignment.archived
    )


def delete_assignment(window: Frame) -> None:
    whole = window.assignment.whole
    messages.insist(
        window,
        f"Delete {whole.title}, with all its work and marks? Undo brings it back.",
        "Delete",
    )
    window.session.do(organising.delete_assignment, whole.assignment.id)
