"""What is in view, and how it looks."""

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
    add = menus.section("View", IN_ASSIGNMENT).add
    for place, text in enumerate(("&Marking Desk", "&Class Charts")):
        add(text, partial(window.assignment.tabs.setCurrentIndex, place), f"Ctrl+{place + 1}")
    section = menus.section("View")
    section.switch("&Hide Names", "hide_names", "Ctrl+Shift+H")
    section.switch("Show A&rchived", "show_archived")
    section = menus.section("View")
    section.add("&Larger Text", partial(resize_text, window, 1), "Ctrl++ Ctrl+=")
    section.add("&Smaller Text", partial(resize_text, window, -1), "Ctrl+-")
    appearances = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
    section.choice("&Appearance", "appearance", appearances)


def resize_text(window: Frame, points: int) -> None:
    size = window.session.setting("text_size") + points
    window.session.change_setting("text_size", min(max(size, 8), 32))
