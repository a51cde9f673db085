"""A copy of a platform's own file, with some cells changed and all else as it was."""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from aesdesk.reports.cells import put
from trainer.errors import UserError

Changes = Mapping[tuple[int, int], str | float]  # by row and column, counted from 0


@dataclass(frozen=True)
class TextLayout:
    encoding: str
    separator: str
    quotes: bool  # false if a quotation mark is just another character


def filled_workbook(original: bytes, sheet_name: str, changes: Changes) -> bytes:
    workbook = load_workbook(io.BytesIO(original), rich_text=True)
    for (row, column), value in changes.items():
        put(workbook[sheet_name], row + 1, column + 1, value)
    workbook.save(copy := io.BytesIO())
    return copy.getvalue()


def workbook_cells(data: bytes) -> dict[tuple[str, int, int], object]:
    """By sheet, row and column. A formula is given as it was typed."""

    def comparable(value: object) -> object:
        if isinstance(value, float):
            return float(f"{value:.15g}")  # all that a spreadsheet keeps
        return unescape(value) if isinstance(value, str) else getattr(value, "ref", value)

    return {
        (sheet.title, cell.row - 1, cell.column - 1): comparable(cell.value)
        for sheet in load_workbook(io.BytesIO(data)).worksheets
        for cell in sheet._cells.values()  # iter_rows would make every empty cell in between
        if cell.value is not None
    }


def filled_text(original: bytes, layout: TextLayout, changes: Changes) -> bytes:
    """Cells are replaced in the text itself, so quoting, line ends and encoding all survive."""
    encoding, separator = layout.encoding, layout.separator
    if encoding == "utf_16":
        encoding = "utf_16_be" if original.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    text = original.decode(encoding, "surrogateescape")
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    by_row: dict[int, dict[int, str]] = {}
    for (row, column), value in changes.items():
        by_row.setdefault(row, {})[column] = str(value)

    escaped = re.escape(separator)
    in_quotes = r' *"(?:[^"]|"")*+"|' if layout.quotes else ""
    cell_pattern = re.compile(rf"({in_quotes}[^{escaped}\r\n]*)({escaped}|\r\n|\r|\n|\Z)")
    lines: list[str] = []
    cells: list[str] = []
    for match in cell_pattern.finditer(text, len(mark)):
        cells.append(match[1])
        if match[2] != separator:
            for column, new in by_row.get(len(lines), {}).items():
                cells += [""] * (column + 1 - len(cells))
                quoted = cells[column].startswith('"') or re.search(rf'["\r\n{escaped}]', new)
                cells[column] = '"' + new.replace('"', '""') + '"' if quoted else new
            lines.append(separator.join(cells) + match[2])
            cells = []
    try:
        return (mark + "".join(lines)).encode(encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        raise UserError(
            f"A comment holds “{error.object[error.start]}”, which this file's encoding cannot. "
            "Save the file as CSV UTF-8 and try again."
        ) from error
