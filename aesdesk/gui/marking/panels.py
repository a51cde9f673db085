"""What stands under the marks when a piece has more to show, each under a heading that folds it."""

from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from aesdesk.grading.gradebook import Work
from aesdesk.grading.showing import Showing
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import column


class Panel(Protocol):
    def show_work(self, showing: Showing, work: Work) -> bool:
        """Says whether there is anything to show. Called at each move and change, so be quick."""


class Fold(QWidget):
    """Stays as the teacher left it, for every piece."""

    def __init__(self, session: Session, title: str, contents: Panel) -> None:
        super().__init__()
        assert isinstance(contents, QWidget)
        self.contents: Panel = contents
        self._body: QWidget = contents
        self._settings, self._key = session.settings, f"folded/{title}"
        self.heading = QToolButton()
        self.heading.setCheckable(True)
        self.heading.setText(title)
        self.heading.setProperty("role", "fold")
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setChecked(self._settings.value(self._key) != "yes")
        self.heading.toggled.connect(self._turned)
        layout = column(self.heading, contents)
        layout.setSpacing(2)
        self.setLayout(layout)
        self._show_state()
        self.hide()

    def _turned(self, opened: bool) -> None:
        self._settings.setValue(self._key, "no" if opened else "yes")
        self._show_state()

    def _show_state(self) -> None:
        opened = self.heading.isChecked()
        self.heading.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)
        self._body.setVisible(opened)
