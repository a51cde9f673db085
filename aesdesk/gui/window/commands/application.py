"""Help, and leaving."""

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
    menus.section("File").add("&Quit", window.close, "Ctrl+Q", saves_first=False)
    add = menus.section("Help").add
    add("&Manual", lambda: Manual(window).show(), "F1", saves_first=False)
    add("Add the &Sample Classes", partial(add_samples, window))
    add("&About aesdesk", partial(about, window))


def add_samples(window: Frame) -> None:
    imported = samples.add_samples(window.session.workspace)
    window.go_to(imported.class_id, imported.assignment_id)


def about(window: Frame) -> None:
    messages.tell(
        window,
        f"aesdesk {__version__}\n\nThe model suggests; the teacher decides.\n\n"
        f"Your data stays on this computer, in {window.session.workspace.home}",
    )
