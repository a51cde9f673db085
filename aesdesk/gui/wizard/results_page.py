from aesdesk.gui.wizard.results_view import ResultsView
from aesdesk.gui.wizard.state import Page, State, Step


class ResultsPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = ResultsView()
        self.lay_out(Step.RESULTS, "How well does it agree with you?", self.view, grow=self.view)

    def initializePage(self) -> None:
        assert self.state.plan and self.state.taught
        self.view.show_results(self.state.plan, self.state.taught)
