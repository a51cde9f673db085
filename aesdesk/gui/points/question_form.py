"""One question's points, as the teacher edits them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QWidget,
)

from aesdesk.grading.pasted_schemes import with_alternatives
from aesdesk.grading.questions import Question
from aesdesk.gui import theme
from aesdesk.gui.messages import attempt
from aesdesk.gui.widgets import Dialog, NumberBox, button, column, label, named, panel, row
from trainer.errors import UserError
from trainer.findings.points.proposing import propose, split_answer
from trainer.findings.points.scheme import MOST_POINTS, MOST_VALUE, Point, Scheme

_VALUE_WIDTH, _ALSO_WIDTH, _NUMBER_WIDTH, _REMOVE_WIDTH = 64, 220, 20, 32


def _fixed(widget: QWidget, width: int) -> QWidget:
    widget.setFixedWidth(width)
    return widget


class _PointRow(QWidget):
    def __init__(
        self, point: Point, remove: Callable[["_PointRow"], None], take: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._take = take
        self._point, self.number = point, label(role="muted")
        self.text = named(QLineEdit(point.text, placeholderText="What a pupil must say"), "Point")
        self.also = named(QLineEdit("; ".join(point.also)), "Other wordings, with ; between them")
        self.value = NumberBox("Marks", point.value, 0, MOST_VALUE)
        self.remove = named(QToolButton(), "Remove this point")
        self.remove.setIcon(theme.icon("close", theme.current().muted))
        self.remove.clicked.connect(lambda: remove(self))
        self.text.editingFinished.connect(self._show_wordings)
        self.text.textEdited.connect(self._take_lines)
        for box in (self.text, self.also):
            box.setCursorPosition(0)
        parts = _fixed(self.also, _ALSO_WIDTH), _fixed(self.value, _VALUE_WIDTH)
        number, cross = _fixed(self.number, _NUMBER_WIDTH), _fixed(self.remove, _REMOVE_WIDTH)
        self.setLayout(row(number, self.text, *parts, cross, grow=self.text))

    def point(self) -> Point:
        text = " ".join(self.text.text().split())
        also = tuple(filter(None, map(str.strip, re.split("[;|\n]", self.also.text()))))
        typed = replace(self._point, text=text, also=also, value=self.value.value())
        # Parted only once, so that a teacher who meant "fight or flight" can put it back.
        is_settled = text == self._point.text or self._point.also
        return typed if is_settled else with_alternatives(typed)

    def _take_lines(self, text: str) -> None:
        """Several lines pasted into one box are a mark scheme, not one long point."""
        pasted = QApplication.clipboard().text() if "\n" in text.strip() else ""
        if "\n" in pasted.strip():
            self.text.undo()
            attempt(self, lambda: self._take(pasted))

    def _show_wordings(self) -> None:
        self._point = point = self.point()
        self.text.setText(point.text)
        self.also.setText("; ".join(point.also))


class PasteDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, hint: str, take: Callable[[str], None]) -> None:
        super().__init__(parent, title, "Add the points")
        self._take, self.text = take, named(QPlainTextEdit(tabChangesFocus=True), title)
        self.lay_out(label(hint, "muted"), self.text, grow=self.text)
        self.resize(600, 360)

    def commit(self) -> None:
        self._take(self.text.toPlainText())


class QuestionForm(QWidget):
    def __init__(
        self, question: Question, paper: bool, source: str, take_pasted: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._paper, self._take_pasted = paper, take_pasted
        self._question, self._list = question, column()
        self.rows: list[_PointRow] = []
        self.asked = named(QLineEdit(question.text, placeholderText="The question"), "Question")
        self.asked.setCursorPosition(0)
        self.any_of = named(QSpinBox(prefix="Any ", maximum=MOST_POINTS), "How many points count")
        self.any_of.setSpecialValueText("All")
        self.any_of.setValue(question.scheme.any_of or 0)
        headings = row(
            _fixed(label(), _NUMBER_WIDTH),
            first := label("Point: one idea, as a short sentence, a term or a number", "muted"),
            _fixed(label("Also accept (; between them)", "muted"), _ALSO_WIDTH),
            _fixed(label("Marks", "muted"), _VALUE_WIDTH),
            _fixed(label(), _REMOVE_WIDTH),
            grow=first,
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(panel(column(headings, self._list, None)))
        self.paste = button("Paste a mark scheme…", self._paste)
        self.propose = button("Propose from the source", lambda: self._add_texts(propose(source)))
        ways = row(
            button("Add a point", lambda: self._add_row(Point("")).text.setFocus()),
            self.paste,
            button("Split a model answer…", self._split),
            self.propose,
            None,
            label("Points that count:", wrap=False),
            self.any_of,
        )
        self.setLayout(column(self.asked, self._scroll, ways, grow=self._scroll))
        self.asked.setVisible(paper)
        self.propose.setVisible(bool(source))
        for point in question.scheme.points or [Point("")]:
            self._add_row(point)

    def question(self) -> Question:
        points = tuple(each.point() for each in self.rows)
        if [point.wordings for point in points] == [("",)]:  # the row that the form starts with
            points = ()
        scheme = Scheme(points, (self.any_of.value() or None) if points else None)
        return replace(self._question, text=" ".join(self.asked.text().split()), scheme=scheme)

    def check_room(self, scheme: Scheme) -> None:
        if not scheme.points:
            which = f"for Q{self._question.number}" if self._paper else "in that"
            raise UserError(f"No points were found {which}. Give at least one.")
        if sum(any(each.point().wordings) for each in self.rows) + len(scheme.points) > MOST_POINTS:
            raise UserError(f"A question can have {MOST_POINTS} points at most. Give fewer.")

    def add_scheme(self, scheme: Scheme) -> None:
        self.check_room(scheme)
        for blank in [each for each in self.rows if not any(each.point().wordings)]:
            self._remove(blank)
        for point in scheme.points:
            self._add_row(point)
        self.any_of.setValue(scheme.any_of or self.any_of.value())

    def _add_texts(self, texts: Sequence[str]) -> None:
        self.add_scheme(Scheme(tuple(map(Point, texts))))

    def _paste(self) -> None:
        hint = (
            "One point on each line. Bullets, marks such as [2], “this / that”, “accept …” and a "
            "first line such as “Any three of:” are understood."
        )
        if self._paper:
            hint += " To paste the whole paper's, start each question's part with Q1, Q2 and so on."
        PasteDialog(self, "Mark scheme", hint, self._take_pasted).exec()

    def _split(self) -> None:
        hint = "Paste a full answer. Each of its steps becomes a point, which you can then edit."
        PasteDialog(self, "Model answer", hint, lambda t: self._add_texts(split_answer(t))).exec()

    def _add_row(self, point: Point) -> _PointRow:
        self.rows.append(added := _PointRow(point, self._remove, self._take_pasted))
        added.number.setText(str(len(self.rows)))
        self._list.addWidget(added)
        added.show()
        self._scroll.ensureWidgetVisible(added)
        return added

    def _remove(self, removed: _PointRow) -> None:
        self.rows.remove(removed)
        removed.hide()
        removed.deleteLater()
        for number, each in enumerate(self.rows, 1):
            each.number.setText(str(number))
