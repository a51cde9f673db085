from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget, QWizard

from aesdesk.actions import teaching
from aesdesk.gui import messages
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import set_role
from aesdesk.gui.wizard.check_page import CheckPage
from aesdesk.gui.wizard.data_page import DataPage
from aesdesk.gui.wizard.method_page import MethodPage
from aesdesk.gui.wizard.name_page import NamePage
from aesdesk.gui.wizard.progress_page import ProgressPage
from aesdesk.gui.wizard.results_page import ResultsPage
from aesdesk.gui.wizard.state import State
from trainer.errors import UserError


class TeachingWizard(QWizard):
    """Not modal, so that marking and scoring go on while it trains."""

    def __init__(self, parent: QWidget, session: Session, assignment_id: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Teach a scorer")
        self.setWizardStyle(QWizard.WizardStyle.ClassicStyle)
        self.setOption(QWizard.WizardOption.NoBackButtonOnStartPage)
        self.setButtonText(QWizard.WizardButton.CancelButton, "Close")
        for which in (QWizard.WizardButton.NextButton, QWizard.WizardButton.FinishButton):
            set_role(self.button(which), "primary")
        self.state = state = State(session, assignment_id)
        self.data, self.check, self.method = DataPage(state), CheckPage(state), MethodPage(state)
        self.progress, self.results, self.naming = (
            ProgressPage(state),
            ResultsPage(state),
            NamePage(state),
        )
        for page in (self.data, self.check, self.method, self.progress, self.results, self.naming):
            self.addPage(page)
        self.currentIdChanged.connect(self._limit_going_back)
        self.progress.completeChanged.connect(self._limit_going_back)
        self.resize(900, 640)

    def pool(self, paths: Sequence[Path]) -> None:
        if self.currentPage() is not self.data:
            raise UserError("Finish or close the teaching that you have begun, then try again.")
        self.data.add_pooled(paths)

    def reject(self) -> None:
        if self.progress.task and not messages.confirm(
            self, "Stop the training? You can resume it later.", "Stop"
        ):
            return
        self.progress.stop()
        self.method.stop_measuring()
        if self.state.plan and self.state.plan.recipe is None:
            teaching.discard(self.state.plan)
        super().reject()

    def _limit_going_back(self) -> None:
        """After a failure the teacher can go back and choose again, but not while it runs."""
        if self.currentPage() is self.progress:
            self.button(QWizard.WizardButton.BackButton).setEnabled(self.progress.task is None)
