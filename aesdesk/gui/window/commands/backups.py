"""Keeping data safe, and erasing it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from aesdesk import __version__
from aesdesk.actions import exporting, handing_back, organising, safety, samples
from aesdesk.grading.records import Status
from aesdesk.gui import messages
from aesdesk.gui.assignment.form import AssignmentDialog, blank_assignment
from aesdesk.gui.assignment.rubric_dialog import RubricDialog
from aesdesk.gui.handback.dialogs import PlatformDialog
from aesdesk.gui.handback.feedback import FeedbackDialog
from aesdesk.gui.handback.printing import write_pdf
from aesdesk.gui.help.viewer import Manual
from aesdesk.gui.importing.dialog import ImportDialog
from aesdesk.gui.library.dialog import LibraryDialog
from aesdesk.gui.roster.page import erase
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, IN_CLASS, Menus
from aesdesk.gui.wizard.wizard import TeachingWizard
from aesdesk.intake.preview import read_preview
from trainer.encoder import DEVICE_NAMES
from trainer.errors import UserError



def add_to(menus: Menus, window: Frame) -> None:
    add = menus.section("File").add
    add("&Back Up…", partial(back_up, window))
    add("&Restore…", partial(restore, window))
    menus.section("Class", IN_CLASS).add("Erase Class for Good…", partial(erase_class, window))


def back_up(window: Frame) -> None:
    path = messages.ask_target(window, "Back up", "aesdesk", safety.BACKUP_SUFFIX)
    wait_for(
        window, "Backing up", lambda _: safety.back_up_to(window.session.workspace, path)
    )
    window.session.said.emit(f"Saved {path.name}.")


def restore(window: Frame) -> None:
    folder = str(window.session.workspace.database.backup_folder)
    path = messages.ask_file(
        window, "Restore", f"Backups (*{safety.BACKUP_SUFFIX} *.sqlite)", folder
    )
    question = (
        f"Replace all classes and marks with those in {path.name}? What is here now is "
        "kept as a backup."
    )
    messages.insist(window, question, "Restore")
    window.session.restore(path)


def erase_class(window: Frame) -> None:
    erase(window, window.session, window.school_class.name, window.school_class.id)
