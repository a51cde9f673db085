"""Scoring, and teaching scorers."""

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
    add = menus.section("Scoring", IN_ASSIGNMENT).add
    add("&Score", partial(score, window), "F5", "play-circle-outline")
    add("&Adjust Starter Suggestions…", partial(adjust, window))
    add = menus.section("Scoring").add
    add("&Learn My Marking…", window.assignment.learn, "Ctrl+L", "school-outline", IN_ASSIGNMENT)
    add("&Teach a Scorer…", partial(teach, window), "Ctrl+Shift+L")
    add("Scorer Li&brary…", partial(library, window))
    menus.section("Scoring").choice("&Device", "device", {"auto": "Automatic"} | DEVICE_NAMES)


def score(window: Frame) -> None:
    if not window.assignment.whole.unscored():
        window.session.said.emit("Everything here has a suggestion already.")
    window.scoring.allow(window.book.assignment.id)
    window.session.changed.emit()


def adjust(window: Frame) -> None:
    if not window.book.suggester.scorer.is_starter:
        raise UserError("This scorer has learnt your scale, so there is nothing to adjust.")
    window.assignment.adjust()


def teach(window: Frame) -> None:
    if window.wizard is None or not window.wizard.isVisible():
        window.wizard = TeachingWizard(window, window.session, window.place[1])
    window.wizard.show()
    window.wizard.raise_()


def library(window: Frame) -> None:
    LibraryDialog(window, window.session, window.place[1]).exec()
