"""The table of submissions."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from aesdesk.grading import results
from aesdesk.grading.records import Status, Submission
from aesdesk.grading.showing import Showing as Showing
from aesdesk.gui import theme
from aesdesk.gui.widgets import plain_table
from trainer.marks.scales import show

NAME, STATUS, SUGGESTED, MARK = range(4)
_HEADER = ("Pupil", "Status", "Model", "Mark")
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    showing: Showing
    rows: Sequence[Submission] = ()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return len(_HEADER)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return _HEADER[section] if across and role == _Role.DisplayRole else None

    def value(self, submission: Submission, column: int) -> Any:
        book = self.showing.book
        if column == NAME:
            return self.showing.name(submission)
        if column == MARK:
            return results.teacher_total(submission, book.rubric)
        if column == SUGGESTED:
            hidden = self.showing.book.blind
            return None if hidden else results.suggested_total(submission, book.suggester)
        status = results.status(submission, book.suggester)
        return str(
            Status.UNMARKED if self.showing.book.blind and status is Status.SUGGESTED else status
        )

    def data(self, index: Any, role: int = 0) -> Any:
        submission, column, now = self.rows[index.row()], index.column(), theme.current()
        if role == _Role.DisplayRole:
            value = self.value(submission, column)
            return value if value is None or isinstance(value, str) else show(value)
        if role == _Role.TextAlignmentRole and column >= SUGGESTED:
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.FontRole and column >= SUGGESTED:
            font = QFont()
            font.setItalic(column == SUGGESTED)
            font.setBold(column == MARK)
            return font
        if role == _Role.ForegroundRole and column in (STATUS, SUGGESTED):
            colours = {"Approved": now.good, "Flagged": now.warn, "Resubmitted": now.warn}
            return QColor(
                colours.get(self.value(submission, STATUS), now.muted)
                if column == STATUS
                else now.muted
            )
        return None


class SubmissionTable(QTableView):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Submissions")
        self._model, self._filling = _Model(self), False
        self._order: dict[int, int] = {}
        self.setModel(self._model)
        plain_table(self)
        header = self.horizontalHeader()
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for place, widest in ((STATUS, "Not handed in"), (SUGGESTED, "Model  "), (MARK, "Mark  ")):
            self.setColumnWidth(place, self.fontMetrics().horizontalAdvance(widest) + 14)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort_by_column)
        self.selectionModel().currentRowChanged.connect(self._row_changed)

    @property
    def rows(self) -> Sequence[Submission]:
        return self._model.rows

    def current(self) -> Submission | None:
        place = self.currentIndex().row()
        return self.rows[place] if place >= 0 else None

    def fill(self, showing: Showing, rows: Sequence[Submission]) -> None:
        """Rows keep their order and selection as marks change, so nothing jumps under the teacher."""
        before, model = self.current(), self._model
        rows = sorted(rows, key=lambda s: self._order.get(s.id, len(self._order)))
        model.showing = showing
        if [s.id for s in rows] == [s.id for s in model.rows]:
            model.rows = rows
            model.dataChanged.emit(model.index(0, 0), model.index(len(rows) - 1, MARK))
            return
        self._filling = True
        model.beginResetModel()
        model.rows = rows
        model.endResetModel()
        if not (before and self.select(before.id)) and rows:
            self.select(rows[0].id)
        self._filling = False

    def select(self, submission_id: int) -> bool:
        place = next((at for at, s in enumerate(self.rows) if s.id == submission_id), None)
        if place is not None:
            self.setCurrentIndex(self._model.index(place, NAME))
        return place is not None

    def put_in_order(self, ids: Sequence[int]) -> None:
        """For the next fill. With no ids, the roster's order."""
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._order = {id_: place for place, id_ in enumerate(ids)}

    def _row_changed(self) -> None:
        if not self._filling:
            self.moved.emit()

    def _sort_by_column(self, column: int, order: Qt.SortOrder) -> None:
        if column < 0 or not self.rows:
            return
        everyone = self._model.showing.book.submissions
        values = {s.id: self._model.value(s, column) for s in everyone}
        if column <= STATUS:
            values = {id_: words.casefold() for id_, words in values.items()}
        filled = [id_ for id_, value in values.items() if value is not None]
        filled.sort(key=values.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
        self._order = {id_: place for place, id_ in enumerate(filled)}
        self.fill(self._model.showing, self.rows)
        self.scrollToTop()
