from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from aesdesk.gui import theme
from aesdesk.gui.widgets import column, label, row


class EmptyState(QWidget):
    """A screen with nothing on it yet, which says what to do next."""

    def __init__(self, icon: str, title: str, words: str, *buttons: QPushButton) -> None:
        super().__init__()
        self._icon, self._picture, self.buttons = icon, QLabel(), buttons
        self._drawn_for: theme.Theme | None = None
        heading, about = label(title, "title"), label(words, "muted")
        about.setFixedWidth(480)
        for part in (self._picture, heading, about):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(
            None, self._picture, heading, row(None, about, None), row(None, *buttons, None), None
        )
        layout.setSpacing(14)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawn_for is not theme.current():
            self._drawn_for = theme.current()
            self._picture.setPixmap(theme.icon(self._icon).pixmap(72, 72))
