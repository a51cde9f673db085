"""Learn my marking: pick work, have it marked blind, fit, and show how well that went."""

from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from aesdesk.actions import teaching, training_sets
from aesdesk.grading.advice import advise
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.widgets import Dialog, button, label, named, row, set_role
from aesdesk.gui.wizard.results_view import ResultsView
from trainer.errors import UserError
from trainer.marks.agreement import Taught
from trainer.teaching.training_set import FEWEST_FOR_QUICK_FIT

_GOOD_NUMBER = 25


class StartLearning(Dialog):
    """Ends with `picked` holding the work to mark, or empty to learn from the marks there are."""

    def __init__(self, parent: QWidget, session: Session, assignment_id: int) -> None:
        super().__init__(parent, "Learn my marking", "Start marking")
        self._session, self._assignment_id = session, assignment_id
        self.picked: list[int] = []
        typed = len(
            training_sets.from_assignment(session.workspace, assignment_id).training_set.examples
        )
        self.count = named(QSpinBox(minimum=1, maximum=200), "Number to mark")
        self.count.setValue(max(_GOOD_NUMBER - typed, 5))
        self.now = button(f"Learn from my {typed} marks now", self.accept)
        self.now.setEnabled(typed >= FEWEST_FOR_QUICK_FIT)
        self.lay_out(
            label("Teach it your standard", "title"),
            label(
                "aesdesk picks the work that it can learn most from, across every class that "
                "has this "
                "assignment. You mark those with the suggestions hidden. It then updates its "
                "suggestions for the rest, in seconds."
            ),
            label(
                f"You have typed marks for {typed} so far. It needs {FEWEST_FOR_QUICK_FIT}, "
                "and 20 to 30 work well.",
                "muted",
            ),
            row(label("Number to mark now:", wrap=False), self.count, None, self.now),
        )
        self.setMinimumWidth(540)

    def commit(self) -> None:
        session = self._session
        pick = partial(
            teaching.pick_work,
            session.workspace,
            session.worker,
            self._assignment_id,
            self.count.value(),
        )
        self.picked = wait_for(self, "Picking the work to mark", pick)
        if not self.picked:
            raise UserError(
                "There is no unmarked, unflagged work left to pick. Import more, or learn "
                "from your marks now."
            )


class Learnt(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, plan: teaching.Plan, taught: Taught
    ) -> None:
        super().__init__(parent, "Learn my marking", "Update the suggestions")
        self._session, self._plan = session, plan
        self.results = ResultsView(session.setting("hide_names"))
        self.results.show_results(taught.results, plan.training_set, plan.labels, plan.blind, None)
        if advise(taught.results).tone == "against":
            self.go.setText("Use it anyway")
            self.go.setDefault(False)
            set_role(self.go, "")
        self.lay_out(self.results, grow=self.results)
        self.resize(900, 610)

    def commit(self) -> None:
        self._session.do(teaching.keep, self._plan, self._plan.training_set.name, True)


def learn_now(parent: QWidget, session: Session, assignment_id: int) -> None:
    gathered = training_sets.from_assignment(session.workspace, assignment_id)
    plan = teaching.new_plan(
        session.workspace, gathered.training_set, gathered.labels, None, assignment_id
    )
    try:
        taught = wait_for(
            parent,
            "Learning your marking",
            partial(teaching.teach, session.workspace, session.worker, plan),
        )
        Learnt(parent, session, plan, taught).exec()
    finally:
        teaching.discard(plan)
