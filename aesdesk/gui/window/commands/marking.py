"""Going through a class."""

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
    page, add = window.assignment.marking, menus.section("Marking", IN_ASSIGNMENT).add
    add("&Type a Mark", page.marks.focus_first_open, "Ctrl+M", saves_first=False)
    add("&Accept Suggestion", page.accept, "Ctrl+Return Ctrl+Enter", "check")
    add("Approve A&ll…", page.approve_all, "Ctrl+Shift+A", "check-all")
    add = menus.section("Marking", IN_ASSIGNMENT).add
    add("&Why This Suggestion…", page.explain, "Ctrl+I")
    add("Find S&hared Passages…", page.find_copying)
    add("Most in Need of a Look &First", page.order_by_need, "Ctrl+Shift+J", "sort-variant")
    add = menus.section("Marking", IN_ASSIGNMENT).add
    add("Next &Unreviewed", page.next_unreviewed, "Ctrl+J")
    add("&Next Pupil", partial(page.step, 1), "Alt+Down")
    add("&Previous Pupil", partial(page.step, -1), "Alt+Up")
    add = menus.section("Marking", IN_ASSIGNMENT).add
    add("Paste Te&xt…", page.paste_text, "Ctrl+Shift+V")
    add("Mark as &Missing", partial(page.set_absence, Status.MISSING), "Ctrl+Shift+M")
    add("Mark as &Excused", partial(page.set_absence, Status.EXCUSED), "Ctrl+Shift+E")
    add("Neither Missing nor Excused", partial(page.set_absence, ""))
