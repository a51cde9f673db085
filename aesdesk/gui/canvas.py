from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from aesdesk.gui import theme
from aesdesk.gui.widgets import column
from aesdesk.reports.charts import Charts, Colours


class ChartView(QWidget):
    """Loads matplotlib when it first draws, which keeps it out of the window's start."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._drawn: tuple[Callable[[Charts], None], theme.Theme] | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(200, 110)
        self._layout = column()
        self.setLayout(self._layout)
        self.canvas: Any = None

    def draw(self, chart: Callable[[Charts], None]) -> None:
        if self.canvas is None:
            from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
            from matplotlib.figure import Figure

            self.canvas = FigureCanvasQTAgg(Figure(figsize=(3, 2)))
            self.canvas.figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.1)
            self._layout.addWidget(self.canvas)
        now = theme.current()
        self._drawn = chart, now
        chart(
            Charts(self.canvas.figure, Colours(now.ink, now.line, now.paper, now.accent, now.muted))
        )
        self.canvas.draw_idle()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._drawn:
            chart, drawn_for = self._drawn
            if drawn_for is not theme.current():
                self.draw(chart)
