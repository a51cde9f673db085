from aesdesk.gui.wizard.results_view import ResultsView
from aesdesk.gui.wizard.state import Page, State, Step


class ResultsPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = ResultsView(state.session.setting("hide_names"))
        self.lay_out(Step.RESULTS, "How well does it agree with you?", self.view, grow=self.view)

    def initializePage(self) -> None:
        assert self.state.plan and self.state.taught
        plan = self.state.plan
        found = self.state.session.workspace.assignments(plan.assignment_id)
        rubric = found[0].rubric if found else None
        pooled = bool(self.state.gathered and self.state.gathered.harshness)
        self.view.show_results(
            self.state.taught.results, plan.training_set, plan.labels, plan.blind, rubric, pooled
        )
