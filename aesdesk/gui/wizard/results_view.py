"""How a taught scorer did on texts it did not learn from: plain words first, then the figures."""

import math

from PySide6.QtWidgets import QTabWidget, QWidget

from aesdesk.actions.teaching import Plan
from aesdesk.grading.advice import advise, group_verdict, nearness
from aesdesk.gui.canvas import ChartView
from aesdesk.gui.importing.columns import column_box
from aesdesk.gui.widgets import TextTable, column, label, named, panel, row, set_role
from trainer.marks.agreement import Agreement, Taught
from trainer.marks.scales import show

_MEASURES = (
    "Agreement (QWK)",
    "90% sure it lies in",
    "Exactly your mark",
    "Within one step",
    "Mean squared error",
    "Lean high or low (SMD)",
)


def _figures(agreement: Agreement | None) -> list[str]:
    if agreement is None:
        return ["–"] * len(_MEASURES)

    def number(value: float, sign: str = "") -> str:
        return "–" if math.isnan(value) else f"{value:{sign}.2f}"

    return [
        number(agreement.qwk),
        f"{number(agreement.qwk_low)} to {number(agreement.qwk_high)}",
        f"{agreement.exact / agreement.count:.0%}",
        f"{agreement.adjacent / agreement.count:.0%}",
        number(agreement.mse),
        number(agreement.smd, "+"),
    ]


class ResultsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.advice = label(role="heading"), label()
        self._box = panel(column(self.headline, self.advice, margin=10), "notice")
        self._criterion, self._chart = (
            column_box("Criterion"),
            ChartView("Your marks against its suggestions"),
        )
        self.figures, self.disagreements = TextTable("Figures"), TextTable("Largest disagreements")
        self.groups, self._details = (
            TextTable("Agreement for each group"),
            named(QTabWidget(), "Details"),
        )
        self._details.addTab(self.disagreements, "Largest disagreements")
        self._details.addTab(self.groups, "For each group")
        self.groups.setWordWrap(True)
        self.groups.verticalHeader().setDefaultSectionSize(3 * self.fontMetrics().height() + 4)
        for table in (self.figures, self.disagreements):
            table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.figures.setFixedHeight((self.fontMetrics().height() + 8) * (len(_MEASURES) + 1) + 6)
        self._criterion.activated.connect(self._show_criterion)
        tables = column(self.figures, self._details, grow=self._details)
        body = row(tables, column(self._criterion, self._chart, grow=self._chart))
        body.setStretch(0, 13)
        body.setStretch(1, 8)
        self.setLayout(column(self._box, body, grow=body))

    def show_results(self, plan: Plan, taught: Taught) -> None:
        self._plan, self._results = plan, taught.results
        advice = advise(taught.results)
        self.advice.setText(advice.words)
        set_role(self._box, "notice" if advice.tone == "good" else "caution")
        self._criterion.clear()
        self._criterion.addItems([result.criterion for result in taught.results])
        self._criterion.setVisible(len(taught.results) > 1)
        self._show_criterion()

    def _show_criterion(self) -> None:
        result, plan = self._results[self._criterion.currentIndex()], self._plan
        which = f"For {result.criterion}, on" if len(self._results) > 1 else "On"
        self.headline.setText(
            f"{which} work that it had not learnt from, it was {nearness(result.scorer)}."
        )
        columns = map(_figures, (result.scorer, result.word_count, result.in_use))
        self.figures.fill(
            ("", "This scorer", "Word count", "Now in use"),
            list(zip(_MEASURES, *columns, strict=True)),
        )
        rows = [
            (plan.labels[at], show(mark), show(score), plan.training_set.examples[at].text)
            for at, mark, score in result.disagreements(10)
        ]
        self.disagreements.fill(("Pupil", "You", "It", "Text"), rows)
        self.groups.fill(
            ("Group", "Texts", "QWK", "SMD", "Against the standards"),
            [
                (name, str(each.count), _figures(each)[0], _figures(each)[-1], group_verdict(each))
                for name, each in result.groups.items()
            ],
        )
        self._details.setTabVisible(1, bool(result.groups))
        self._chart.draw(lambda charts: charts.confusion(result))
