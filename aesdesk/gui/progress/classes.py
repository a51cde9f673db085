"""Classes side by side, on the tasks that they have both done."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from aesdesk.actions import progress
from aesdesk.grading.progress import Term
from aesdesk.grading.records import SchoolClass
from aesdesk.gui.canvas import ChartView
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import column, label, named, row
from aesdesk.reports.charts import Charts


class ClassesView(QWidget):
    _compared: progress.SideBySide

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.task, self.about = named(QComboBox(), "What to compare"), label(role="muted")
        self.task.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.task.activated.connect(self._draw)
        self.chart = ChartView("Classes side by side")
        self.setLayout(
            column(row(self.task, self.about, grow=self.about), self.chart, grow=self.chart)
        )

    def show_term(self, term: Term, school_class: SchoolClass) -> None:
        session, chosen = self._session, self.task.currentText()
        self._compared = compared = progress.side_by_side(
            session.workspace, term, school_class, session.setting("show_archived")
        )
        self.task.clear()
        if len(compared.titles) > 1:
            self.task.addItem("Over the term", None)
        for place, title in reversed([*enumerate(compared.titles)]):
            self.task.addItem(title[:60], place)
        self.task.setCurrentIndex(max(self.task.findText(chosen), 0))
        self.task.setVisible(bool(compared.titles))
        self.about.setText(f"Your marks, before any late penalty. {compared.left_out}".strip())
        self._draw()

    def _draw(self) -> None:
        compared, place = self._compared, self.task.currentData()
        if place is None:
            over_time = Charts.classes_over_time
            return self.chart.draw(
                partial(over_time, titles=compared.titles, classes=compared.classes)
            )
        classes = [(name, task) for name, tasks in compared.classes if (task := tasks[place])]
        self.chart.draw(partial(Charts.classes_on_a_task, classes=classes))
