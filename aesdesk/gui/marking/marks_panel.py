"""The rubric beside the text: a box for each of the teacher's marks, and the suggestion under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QWidget

from aesdesk.actions import marking
from aesdesk.grading import results
from aesdesk.grading.records import Submission
from aesdesk.grading.rubric import Rubric, RubricCriterion
from aesdesk.grading.suggesting import output_names
from aesdesk.gui.marking.table import Showing
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import column, empty, label, row, set_role
from trainer.errors import UserError
from trainer.marks.scales import show


class MarkBox(QLineEdit):
    def event(self, event: QEvent) -> bool:
        # With nothing half typed, Undo and Redo are the application's and not this box's.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)


class _CriterionRow(QWidget):
    def __init__(self, criterion: RubricCriterion, save: Callable[[], object]) -> None:
        super().__init__()
        self.criterion, self.box = criterion, MarkBox()
        self.box.setAccessibleName(f"Mark for {criterion.name}, from {criterion.scale}")
        self.box.setFixedWidth(58)
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.box.editingFinished.connect(save)
        self.hint, self.level = label(role="muted"), label(role="muted")
        weight = f" ×{show(criterion.weight)}" if criterion.weight != 1 else ""
        name, levels = label(criterion.name + weight, "heading"), QToolButton()
        levels.setText(f"/ {show(criterion.scale.high)}")
        levels.setAccessibleName(f"Levels of {criterion.name}")
        levels.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        levels.setEnabled(bool(criterion.levels))
        if criterion.levels:
            menu = QMenu(levels)
            for mark, words in sorted(criterion.levels, reverse=True):
                menu.addAction(
                    f"{show(mark)}   {words}".replace("&", "&&"), partial(self._pick, mark, save)
                )
            levels.setMenu(menu)
            levels.setToolTip("Choose from the levels")
            levels.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        layout = column(row(name, self.box, levels, grow=name), self.hint, self.level)
        layout.setSpacing(0)
        self.setLayout(layout)

    def _pick(self, mark: float, save: Callable[[], object]) -> None:
        self.box.setText(show(mark))
        self.box.setModified(True)
        save()

    def show_mark(self, showing: Showing, submission: Submission, keep_typing: bool) -> None:
        criterion, suggester = self.criterion, showing.book.suggester
        mark = submission.marks.get(criterion.key)
        if keep_typing and self.box.isModified():
            return
        if self.box.text() != (text := show(mark.value) if mark else "") or self.box.isModified():
            self.box.setText(text)
        set_role(self.box, "marked" if mark else "open")

        suggested = suggester.suggest(submission.outputs).get(criterion.key)
        if showing.book.blind or (suggested is None and criterion.key in suggester.links):
            hint = f"From {criterion.scale}"
        elif suggested is None:
            hint = "No suggestion: this one is yours"
        else:
            low, high = suggester.likely_range(criterion, submission.outputs) or (0, 0)
            hint = f"Suggested {show(suggested)}" + (
                f", likely {show(low)} to {show(high)}" if low < high else ""
            )
        self.say(hint + (" · accepted" if mark and mark.accepted else ""), "muted")
        self.level.setText(criterion.descriptor(mark.value) if mark else "")
        self.level.setVisible(bool(self.level.text()))

    def say(self, words: str, role: str) -> None:
        self.hint.setText(words)
        set_role(self.hint, role)


class MarksPanel(QWidget):
    completed = Signal()  # Enter on the last criterion

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Showing, Submission] | None = None
        self._rubric: Rubric | None = None
        self.rows: list[_CriterionRow] = []
        self._rows, self.total, self.outputs = column(), label(), label(role="muted")
        self._rows.setSpacing(8)
        self.setLayout(column(self._rows, self.total))

    def show_marks(self, showing: Showing, submission: Submission) -> None:
        book = showing.book
        same = self._shown is not None and self._shown[1].id == submission.id
        self._shown = showing, submission
        if book.rubric != self._rubric:
            self._build(book.rubric)
        for each in self.rows:
            each.show_mark(showing, submission, keep_typing=same)

        total, suggested = results.teacher_total(submission, book.rubric), None
        if not showing.book.blind:
            suggested = results.suggested_total(submission, book.suggester)
        if total is not None:
            self.total.setText(f"✓ Approved: {results.result_in_words(total, book.rubric)}")
        elif submission.absence or suggested is None:
            self.total.setText(submission.absence or "Not marked yet")
        else:
            self.total.setText(f"Only suggested: {results.result_in_words(suggested, book.rubric)}")
        set_role(self.total, "muted" if total is None else "good")

        scorer, outputs = (
            book.suggester.scorer,
            {} if showing.book.blind else submission.outputs or {},
        )
        unused = [
            n
            for n in output_names(scorer)
            if n in outputs and n not in book.suggester.links.values()
        ]
        scales = {criterion.name: criterion.scale for criterion in scorer.criteria}
        listed = ", ".join(f"{name}\u00a0{outputs[name]:.1f}" for name in unused)
        self.outputs.setText(
            f"The model's other scores ({scales[unused[0]]}): {listed}" if unused else ""
        )
        self.outputs.setVisible(bool(unused))

    def focus_first_open(self) -> None:
        if self.rows:
            box = next((each.box for each in self.rows if not each.box.text()), self.rows[0].box)
            box.setFocus()
            box.selectAll()

    def save_typing(self) -> bool:
        """False if something typed is not a mark. It stays in its box, with the reason."""
        saved = [self._save(each) for each in self.rows]
        return all(saved)

    def _build(self, rubric: Rubric) -> None:
        self._rubric, self.rows = rubric, []
        empty(self._rows)
        previous: QWidget = self
        for criterion in rubric.criteria:
            self.rows.append(made := _CriterionRow(criterion, self.save_typing))
            made.box.returnPressed.connect(partial(self._advance, made))
            self._rows.addWidget(made)
            self.setTabOrder(previous, previous := made.box)

    def _save(self, each: _CriterionRow) -> bool:
        if not (self._shown and each.box.isModified()):
            return True
        (showing, submission), typed = self._shown, each.box.text()
        try:
            marking.type_mark(
                self._session.workspace, showing.book, submission, each.criterion, typed
            )
        except UserError as error:
            each.say(str(error), "warning")
            return False
        each.box.setModified(False)
        self._session.changed.emit()
        return True

    def _advance(self, current: _CriterionRow) -> None:
        if not self.save_typing():
            current.box.selectAll()
        elif current is self.rows[-1]:
            self.completed.emit()
        else:
            box = self.rows[self.rows.index(current) + 1].box
            box.setFocus()
            box.selectAll()
