"""Any spreadsheet as rows of text, each cell as its owner saw it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from aesdesk.intake import delimited, files, html_tables, limits, open_document
from aesdesk.intake.markup import tidy
from trainer.errors import UserError
from trainer.job import Job


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: dict[int, list[str]]  # the rows that hold anything, by place counted from 0
    separator: str = ""  # for a table saved as text
    encoding: str = ""  # likewise


# A strict workbook is an ordinary one under other namespaces, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")


def read_sheets(data: bytes, kind: str, job: Job, encoding: str = "") -> list[Sheet]:
    """The visible sheets of a file of kind text, xlsx, xls or ods."""
    collector = _Collector(job)
    if kind == "text":
        text, used = files.decode(data, encoding)
        if html_tables.is_page(text):
            with files.parsing("web page"):
                tables = enumerate(html_tables.tables(text), 1)
            return [Sheet(f"Table {n}", collector.take(enumerate(t)), "", used) for n, t in tables]
        if re.match(r"\s*<(?:\?xml|!doctype|html)", text, re.I):
            raise UserError(
                "This is a web page or an XML file, not a sheet. If it opens in Excel, save it "
                "from there as xlsx; otherwise download it again."
            )
        separator, _ = delimited.find_separator(text)
        rows = collector.take(enumerate(delimited.read_rows(text, separator)))
        return [Sheet("", rows, separator, used)]
    reader = {"xlsx": _xlsx_sheets, "xls": _xls_sheets, "ods": open_document.sheets}[kind]
    with files.parsing("spreadsheet"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which an import ignores
        return [Sheet(name, collector.take(rows)) for name, rows in reader(data)]


class _Collector:
    """Holds a whole workbook to the limits as it is read."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._rows = self._cells = self._characters = 0

    def take(self, rows: Iterable[tuple[int, list[str]]]) -> dict[int, list[str]]:
        kept = {}
        for place, row in rows:
            self._cells += len(row)
            self._characters += sum(map(len, row))
            limits.check_count(self._cells, limits.CELLS, "cells")
            limits.check_count(self._characters, limits.TOTAL_CHARACTERS, "characters")
            if any(cells := [cell and tidy(cell) for cell in row]):
                kept[place] = cells
                self._rows += 1
                limits.check_count(self._rows, limits.ROWS, "rows")
                if self._rows % 200 == 0:
                    self._job.check()
                    self._job.progress(self._rows, 0, "Reading rows")
        return kept


Rows = Iterator[tuple[int, list[str]]]


def _shown(value: Any, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and not isinstance(value, bool):
        digits = f"{value:.15g}"
        # An id stored as the number 123 and shown as 000123.
        return digits.zfill(len(number_format)) if set(number_format) == {"0"} else digits
    return str(value)


def ordinary_workbook(data: bytes) -> bytes:
    """An xlsx file that is within the limits, in the form that openpyxl reads."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [member for member in archive.infolist() if "/media/" not in member.filename]
        size = sum(part.file_size for part in parts)
        limits.check_size(size, limits.SHEET_XML_BYTES, "Unpacked, this workbook")
        if not any(_STRICT.search(archive.read(p)) for p in parts if p.filename.endswith(".rels")):
            return data
        with zipfile.ZipFile(
            copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as new:
            for part in parts:
                xml = _STRICT.sub(
                    rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(part)
                )
                new.writestr(part.filename, xml.replace(b' conformance="strict"', b""))
    return copy.getvalue()


def _xlsx_sheets(data: bytes) -> Iterator[tuple[str, Rows]]:
    from openpyxl import load_workbook

    data = ordinary_workbook(data)

    def text(cell: Any) -> str:
        shown = _shown(cell.value, cell.number_format or "") if cell.value is not None else ""
        # Excel writes control characters as _x000D_, and openpyxl leaves them so.
        return re.sub(
            r"_x(00[01][0-9A-Fa-f]|005F|FFF[EF])_", lambda match: chr(int(match[1], 16)), shown
        )

    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # the size that a file declares can be wrong
            rows = ([text(cell) for cell in row] for row in sheet.iter_rows())
            yield sheet.title, enumerate(rows)


def _xls_sheets(data: bytes) -> Iterator[tuple[str, Rows]]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" not in str(error):
            raise
        raise UserError(
            "Unreadable: it is protected by a password. Save a copy without one."
        ) from error

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _shown(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
        # These two are stored as small numbers, which would pass for marks.
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        if cell.ctype != xlrd.XL_CELL_NUMBER:
            return str(cell.value)
        return _shown(
            cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str
        )

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, enumerate([text(cell) for cell in row] for row in sheet.get_rows())
