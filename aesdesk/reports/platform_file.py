"""A copy of a platform's own file, with some cells changed and all else as it was."""

import codecs
import io
import re
from collections.abc import Mapping
from pathlib import Path

from openpyxl import load_workbook

from aesdesk.reports.cells import inert, put
from aesdesk.reports.saving import replacing
from trainer.errors import UserError
from trainer.marks.scales import show

Changes = Mapping[tuple[int, int], str | float]  # by row and column, counted from 0


def fill_workbook(target: Path, original: bytes, sheet_name: str, changes: Changes) -> None:
    workbook = load_workbook(io.BytesIO(original), rich_text=True)
    for (row, column), value in changes.items():
        put(workbook[sheet_name], row + 1, column + 1, value)
    with replacing(target) as draft:
        workbook.save(draft)


def fill_text(
    target: Path, original: bytes, encoding: str, separator: str, changes: Changes
) -> None:
    """Cells are replaced in the text itself, so quoting, line ends and encoding all survive."""
    if encoding == "utf_16":
        encoding = "utf_16_be" if original.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    text = original.decode(encoding)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    decimal_commas = separator != "," and re.search(rf"(?:^|[\"{separator}])\d+,\d+\b", text)
    by_row: dict[int, dict[int, str]] = {}
    for (row, column), value in changes.items():
        number = (
            ""
            if isinstance(value, str)
            else show(value).replace(".", "," if decimal_commas else ".")
        )
        by_row.setdefault(row, {})[column] = number or inert(str(value))

    escaped = re.escape(separator)
    cell_pattern = re.compile(rf'( *"(?:[^"]|"")*+"|[^{escaped}\r\n]*)({escaped}|\r\n|\r|\n|\Z)')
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
        filled = (mark + "".join(lines)).encode(encoding)
    except UnicodeEncodeError as error:
        raise UserError(
            f"A comment holds “{error.object[error.start]}”, which this file's encoding cannot. "
            "Save the file as CSV UTF-8 and try again."
        ) from error
    with replacing(target) as draft:
        draft.write_bytes(filled)
