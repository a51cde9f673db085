"""Rows into spreadsheets, so that text stays text and numbers stay numbers."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from aesdesk.reports.saving import replacing

Cell = str | float | None
Row = Sequence[Cell]
_CELL_UNITS = 32_767
# What XML cannot hold, in the escaped form that Excel reads back; and text that looks like that
# form.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def inert(text: str) -> str:
    """For a CSV file, where a spreadsheet would run text that starts like a formula."""
    return "'" + text if re.match(r"\s*'*[-=+@]", text) else text


def write_csv(path: Path, header: Row, rows: Sequence[Row]) -> None:
    def written(cell: Cell) -> Cell:
        return inert(cell) if isinstance(cell, str) else None if cell is None else f"{cell:.12g}"

    # Without a byte-order mark, Excel does not take the file for UTF-8.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([written(cell) for cell in row] for row in (header, *rows))


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match.group()):04X}_", text)


def _pieces(cell: Cell) -> list[Cell]:
    if not isinstance(cell, str) or len(_escaped(cell).encode("utf-16-le")) <= 2 * _CELL_UNITS:
        return [cell]
    return _pieces(cell[: len(cell) // 2]) + _pieces(cell[len(cell) // 2 :])


def put(sheet: Any, row: int, column: int, value: Cell) -> Any:
    cell = sheet.cell(row, column)
    if isinstance(value, str) and value:
        cell.value = _escaped(value)
        cell.data_type, cell.number_format = "s", "@"
    elif value != "":
        cell.value = value
    return cell


def write_table(sheet: Any, header: Sequence[str], rows: Sequence[Row]) -> None:
    """A table with a frozen, filtered header. Text too long for a cell runs on in extra columns."""
    column = 0
    for place, heading in enumerate(header):
        split = [_pieces(row[place]) for row in rows]
        for part in range(max(map(len, split), default=1)):
            column += 1
            top = put(sheet, 1, column, f"{heading} (continued)" if part else heading)
            top.font, top.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", "2F5597")
            top.alignment = Alignment(wrap_text=True, vertical="center")
            values = [pieces[part] if part < len(pieces) else None for pieces in split]
            for number, value in enumerate(values, start=2):
                put(sheet, number, column, value)
            widest = max((len(value) for value in values if isinstance(value, str)), default=0)
            wanted = max(widest + 2, min(len(heading), 14) + 4)
            sheet.column_dimensions[get_column_letter(column)].width = min(wanted, 70)
    sheet.row_dimensions[1].height = 32
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(column)}{len(rows) + 1}"
