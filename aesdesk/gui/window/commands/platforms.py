"""Grades back to a learning platform."""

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
    add = menus.section("File", IN_ASSIGNMENT).add
    add("Fill In a &Platform's File…", partial(fill_platform_file, window))
    menus.section("Edit", IN_ASSIGNMENT).add("Copy &Grades", partial(copy_grades, window), "Ctrl+Shift+C")


def fill_platform_file(window: Frame) -> None:
    path = messages.ask_file(
        window,
        "The file that you downloaded from the platform",
        "Sheets (*.csv *.xls *.xlsx *.tsv *.txt)",
    )
    file = wait_for(window, "Reading", lambda _: handing_back.open_platform_file(path))
    PlatformDialog(window, window.session, window.book, file).exec()


def copy_grades(window: Frame) -> None:
    QApplication.clipboard().setText(handing_back.grade_column(window.book))
    window.session.said.emit(
        f"Copied {len(window.book.submissions)} lines, in the order of the roster."
    )
