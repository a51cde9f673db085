"""The line above the desk: where the suggestions come from, and what would improve them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from aesdesk.grading import evidence, results
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.provenance import provenance, unanswered_ranges
from aesdesk.gui.marking import learning
from aesdesk.gui.marking.placement import PlacementDialog
from aesdesk.gui.marking.taught_range import TaughtRangeDialog
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import button, label, row, set_role


class LearningNotice(QFrame):
    picking = Signal()  # `picked` has changed, so the desk should show those pieces, or all again
    started = Signal(int)  # the id of the first submission picked
    about_to_learn = Signal()  # the moment to save a half-typed mark

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.picked: list[int] = []  # to be marked blind
        self.words = label()
        self._adjust = button("Adjust…", self.adjust)
        self.range = button("Set its range…", self.choose_range)
        self._learn = button("Learn my marking", self.learn, "primary")
        self.learn_now = button("See how it does", self._learn_now, "primary")
        self._leave = button("Stop", self._stop)
        buttons = self.range, self._adjust, self._learn, self._leave, self.learn_now
        self.setLayout(layout := row(self.words, *buttons, grow=self.words))
        layout.setContentsMargins(10, 5, 6, 5)

    def show_book(self, whole: Gradebook) -> None:
        """`whole` has every class of the assignment."""
        self._book, picking = whole, bool(self.picked)
        enough = evidence.enough_to_test(whole)
        if picking:
            chosen = (s for s in whole.submissions if s.id in self.picked)
            done = sum(results.is_marked(submission, whole.rubric) for submission in chosen)
            self.words.setText(
                f"Marked {done} of {len(self.picked)} picked for you, with suggestions hidden. "
                "Type a mark and press Enter."
            )
            self.learn_now.setEnabled(enough)
        else:
            self.words.setText(provenance(whole))
        set_role(self, "caution" if unanswered_ranges(whole) and not picking else "notice")
        self.setVisible(bool(whole.submissions) and not whole.points.short)
        self._learn.setText("Learn again" if enough else "Learn my marking")
        self.range.setVisible(bool(whole.suggester.doubtful) and not picking)
        by_points = whole.suggester.by_points  # which Adjust does not move
        all_by_points = bool(by_points) and whole.suggester.links.keys() == by_points
        self._adjust.setVisible(not picking and not all_by_points)
        self._learn.setVisible(not picking)
        for part in (self._leave, self.learn_now):
            part.setVisible(picking)

    def adjust(self) -> None:
        PlacementDialog(self, self._session, self._book).exec()

    def choose_range(self) -> None:
        TaughtRangeDialog(self, self._session, self._book).exec()

    def learn(self) -> None:
        self.about_to_learn.emit()
        dialog = learning.StartLearning(self, self._session, self._book)
        if not dialog.exec():
            return None
        if not dialog.picked:
            return self._learn_now()
        self.picked = dialog.picked
        self.picking.emit()
        self.started.emit(self.picked[0])

    def all_marked(self) -> None:
        if self.picked and evidence.enough_to_test(self._book):
            self.learn_now.click()
        elif self.picked:
            self._stop()

    def _learn_now(self) -> None:
        self.about_to_learn.emit()
        learning.learn_now(self, self._session, self._book.assignment.id)
        self._stop()

    def _stop(self) -> None:
        self.picked = []
        self.picking.emit()
