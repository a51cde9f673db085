from dataclasses import replace
from statistics import median

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from aesdesk.actions import organising
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Placement
from aesdesk.grading.suggesting import Suggester, centred_on, usual_outputs
from aesdesk.gui.canvas import ChartView
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import Dialog, NumberBox, label
from trainer.marks.scales import show


class PlacementDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, book: Gradebook) -> None:
        super().__init__(parent, "Adjust the starter suggestions", "Apply")
        self._session, self._book = session, book
        rubric, placement = book.rubric, book.assignment.placement
        self._low, self._span = float(rubric.minimum), float(rubric.maximum - rubric.minimum)
        self.typical = NumberBox(
            "Typical mark",
            self._low + placement.typical * self._span,
            self._low,
            self._low + self._span,
        )
        self.spread = NumberBox("Spread", placement.spread * self._span, 0.01, self._span)
        self.centre = QCheckBox("Take “typical” from these pupils, not from pupils in general")
        self.centre.setChecked(placement.centred)
        self._chart, self._effect = (
            ChartView("The suggestions that would result"),
            label(role="muted"),
        )
        for signal in (self.typical.valueChanged, self.spread.valueChanged, self.centre.toggled):
            signal.connect(self._preview)
        form = QFormLayout()
        form.addRow(f"A typical piece earns, out of {show(rubric.maximum)}:", self.typical)
        form.addRow("Two in three fall within this many marks of that:", self.spread)
        about = label(
            "The starter can put work in a rough order, but it does not know your scale. Say "
            "where your marks usually fall."
        )
        self.lay_out(about, form, self.centre, self._chart, self._effect, grow=self._chart)
        self.resize(580, 470)
        self._preview()

    def placement(self) -> Placement:
        typical, spread = self.typical.value() - self._low, self.spread.value()
        wanted = Placement(typical / self._span, spread / self._span, self.centre.isChecked())
        return centred_on(wanted, usual_outputs(self._book.submissions))

    def commit(self) -> None:
        self._session.do(
            organising.change_assignment,
            self._book.assignment.id,
            "Adjust suggestions",
            placement=self.placement(),
        )

    def _preview(self) -> None:
        book = replace(
            self._book,
            suggester=Suggester(self._book.rubric, self._book.suggester.scorer, self.placement()),
        )
        self._chart.draw(lambda charts: charts.class_distribution(book))
        if totals := book.open_suggestions():
            self._effect.setText(
                f"Suggestions would run from {show(min(totals))} to {show(max(totals))}, with "
                f"a median of {show(median(totals))}."
            )
