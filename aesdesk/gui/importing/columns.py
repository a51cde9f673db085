from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from aesdesk.gui.widgets import column, label, named, panel, row
from aesdesk.intake.preview import Preview, with_columns
from aesdesk.intake.table import Table, column_letter


def column_box(name: str) -> QComboBox:
    box: QComboBox = named(QComboBox(minimumContentsLength=8), name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def list_columns(box: QComboBox, table: Table, chosen: int | None, none: str = "None") -> None:
    box.clear()
    box.addItem(none, None)
    for place in range(min(table.width, 500)):
        box.addItem(f"{column_letter(place)}: {table.label(place)[:60]}", place)
    box.setCurrentIndex(0 if chosen is None else chosen + 1)


class ColumnChooser(QWidget):
    """The guessed sheet and columns, for the teacher to correct."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preview: Preview | None = None
        names = ("Sheet", "ID", "Name", "Surname, if apart", "Text")
        self.sheet, self.school_id, self.name, self.surname, self.text = boxes = [
            column_box(n) for n in names
        ]
        self._parts = [
            panel(column(label(n, "muted", wrap=False), box))
            for n, box in zip(names, boxes, strict=True)
        ]
        self.setLayout(row(*self._parts))
        self.sheet.activated.connect(self._choose_sheet)
        for box in boxes[1:]:
            box.activated.connect(self.correct)

    def show_preview(self, preview: Preview) -> None:
        self.preview, table, columns = preview, preview.table, preview.columns
        self.setHidden(table is None)
        if table and columns:
            self.sheet.clear()
            self.sheet.addItems([each.sheet.name for each in preview.tables])
            self.sheet.setCurrentIndex(preview.tables.index(table))
            self._parts[0].setVisible(len(preview.tables) > 1)
            first, last, *_ = (*columns.names, None, None)
            list_columns(self.school_id, table, columns.shown_id)
            list_columns(self.name, table, first)
            list_columns(self.surname, table, last)
            list_columns(self.text, table, columns.text, "None: pupils only")
        self.changed.emit()

    def correct(self) -> None:
        if (preview := self.preview) and preview.table and (columns := preview.columns):
            names = tuple(
                at for box in (self.name, self.surname) if (at := box.currentData()) is not None
            )
            columns = replace(columns, text=self.text.currentData(), names=names, rival_texts=())
            if (id_column := self.school_id.currentData()) != columns.shown_id:
                columns = replace(
                    columns, school_id=id_column, other_ids=(), participant=None, email=None
                )
            self.show_preview(with_columns(preview, preview.table, columns))

    def _choose_sheet(self, place: int) -> None:
        if self.preview:
            self.show_preview(with_columns(self.preview, self.preview.tables[place]))
