"""A platform's file of grades: which column is an assignment's, and what that column takes."""

import io
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from aesdesk.grading.entries import Entry
from aesdesk.intake import delimited, files
from aesdesk.intake.headings import plain_heading, role_of
from aesdesk.intake.preview import Preview
from aesdesk.intake.rows import read_attempts
from aesdesk.intake.sheets import ordinary_workbook
from aesdesk.intake.table import Columns, Table
from trainer.errors import UserError

_NUMBER = r"\d(?:[\d.,]|[ \u202f'’](?=\d{3}))*"
_SIGNS = {
    "Blackboard": re.compile(r".+\] ?\|\d+"),
    "Brightspace": re.compile(r"End-of-Line Indicator|.+<Numeric MaxPoints:.*>"),
    "Canvas": re.compile(r"SIS (?:User|Login) ID"),
}
_MAXIMUM = re.compile(
    rf"(?:Total Pts: (?:up to )?|MaxPoints: ?|\[(?=[\d., ]+\])|(?<![\d/])/ ?|out of |\bmax\w*[.:]? )"
    rf"({_NUMBER})|\(({_NUMBER}) (?:marks|points|pts)\)",
    re.I,
)
_AFTER_TITLE = re.compile(
    r" ?(?:\(\d+\)$|\[.*|\|\d+$|(?:Points Grade|Scheme Symbol|Text Grade)\b.*"
    r"|\(?(?:/ ?|out of |max\w*[.:]? )\d[\d.,]*\)?$|\(\d+ (?:marks|points|pts)\)$|\(?%\)?$)",
    re.I,
)
_SAYS_MAXIMUM = re.compile(r"points possible|out of|max(?:imum)?(?: marks?| points| score| grade)?")
_IGNORED_BY_CANVAS = re.compile(r"(final|current) (score|points|grade)", re.I)
_NO = frozenset("no nein non nee nej nei ei nie não nem нет".split())


def read_amount(written: str, comma_is_decimal: bool) -> float | None:
    """20, 20,00, 1,000.00 or 1.000,00. None for what is no number, or could be 1 or 1000."""
    if not re.fullmatch(_NUMBER, written) or len(written) > 20:
        return None
    digits = re.sub(r"[^\d.,]", "", written)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return None if "." in digits or comma_is_decimal else float(digits.replace(",", ""))
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d*))?", digits)
    return float(f"{re.sub(r'[.,]', '', parts[1])}.{parts[2] or 0}") if parts else None


@dataclass(frozen=True)
class Takes:
    """What a column of grades takes."""

    out_of: float | None = None
    labels: tuple[str, ...] = ()  # a scale of words
    must_ask: bool = False  # it has a maximum, and the file does not say what


@dataclass(frozen=True)
class PlatformFile:
    path: Path
    data: bytes
    table: Table
    columns: Columns

    @cached_property
    def platform(self) -> str:
        """Empty for a plain sheet."""
        headings = self.table.headings
        for name, sign in _SIGNS.items():
            if any(map(sign.fullmatch, headings)):
                return name
        if self.columns.participant is not None:
            return "Moodle"
        if headings[:2] == ["Student", "ID"] and "Section" in headings:
            return "Canvas"
        has_brackets = any(re.search(r" \[[\d.,]+\]$|^\* ", heading) for heading in headings)
        return "Sakai" if headings[:2] == ["Student ID", "Name"] and has_brackets else ""

    @cached_property
    def entries(self) -> list[Entry]:
        attempts, _ = read_attempts(self.table, replace(self.columns, text=None))
        return [same[-1] for same in attempts if same[-1].row != self.maximum_row]

    @cached_property
    def maximum_row(self) -> int | None:
        top = list(self.table.rows.items())[:3]
        said = (at for at, row in top for c in row[:2] if _SAYS_MAXIMUM.fullmatch(plain_heading(c)))
        return next(said, None)

    @cached_property
    def decimal_commas(self) -> bool:
        cells = (cell for row in self.table.rows.values() for cell in row)
        written_so = any(re.fullmatch(r"[\d.]+,\d\d?", cell) for cell in cells)
        return self.table.sheet.separator not in ("", ",") and written_so

    @cached_property
    def has_stray_quotes(self) -> bool:
        sheet = self.table.sheet
        return sheet.separator == "\t" and delimited.has_stray_quotes(self.text_of(self.data))

    def text_of(self, data: bytes) -> str:
        return files.decode(data, self.table.sheet.encoding)[0]

    @cached_property
    def _merged(self) -> list[tuple[range, range]]:
        """Rows and columns."""
        if self.table.sheet.separator:
            return []
        from openpyxl import load_workbook

        with files.parsing("spreadsheet"):
            sheet = load_workbook(io.BytesIO(ordinary_workbook(self.data)))[self.table.sheet.name]
        return [
            (range(each.min_row - 1, each.max_row), range(each.min_col - 1, each.max_col))
            for each in sheet.merged_cells.ranges
        ]

    @property
    def new_column(self) -> int:
        first = self.table.header_row or 0
        return max([self.table.width, *(c.stop for r, c in self._merged if r.stop > first)])

    def cell(self, row: int, column: int) -> str:
        return self.table.rows[row][column] if column < self.table.width else ""

    def why_closed(self, row: int, column: int) -> str:
        """Why this cell can take nothing, if so."""
        for rows, columns in self._merged:
            if row in rows and column in columns:
                shared = any(entry.row in rows[1:] for entry in self.entries)
                if shared or (row, column) != (rows[0], columns[0]):
                    return "The cell is merged with others"
        if self.platform == "Canvas" and self.cell(row, column) == "N/A":
            return "Not set for this pupil in Canvas"
        if column == self._moodle_grade and self.cell(row, column + 2).casefold() in _NO:
            return "Moodle says that it cannot be changed"
        return ""

    def guess_grade_column(self, title: str) -> int | None:
        """None if the teacher must choose. Another assignment's column is never a guess."""
        if self.platform == "Moodle":
            return self._moodle_grade
        found = [
            at for at in self._titled(title) if not self.table.headings[at].startswith(("*", "#"))
        ]
        if not found and not self.platform and self.table.header_row is not None:
            titles = [plain_heading(_AFTER_TITLE.sub("", h)) for h in self.table.headings]
            found = [
                at for at, own in enumerate(titles) if role_of(own) == "grade" and own != "total"
            ]
            found = found or [self.new_column]
        return found[0] if len(found) == 1 else None

    def guess_feedback_column(self, title: str) -> int | None:
        sakais = [at for at in self._titled(title) if self.table.headings[at].startswith("*")]
        found = sakais or self.table.with_role("feedback")
        return found[0] if len(found) == 1 else None

    def takes(self, column: int) -> Takes:
        if column >= self.table.width:
            if self.platform not in ("", "Canvas", "Sakai"):
                raise UserError(
                    f"{self.platform} takes no new column. Choose the assignment's own."
                )
            return Takes()
        heading = self.table.headings[column]
        if self.platform == "Moodle":
            return self._moodle_takes(column)
        if re.search(r"(?:Letter|Text|Complete/Incomplete)\] ?\||Scheme Symbol", heading):
            raise UserError(f"“{heading[:80]}” takes a scale of words or letters, not a number.")
        said = self._stated_maxima(column)
        if "(read only)" in said:
            raise UserError(f"Canvas works out “{heading[:80]}” itself. Choose another column.")
        amounts = {read_amount(each, self.table.sheet.separator == ";") for each in said}
        if len(amounts) == 1 and (out_of := amounts.pop()) and "Percentage]" not in heading:
            return Takes(out_of)
        return Takes(must_ask=bool(self.platform or said or re.search(r"\(\d+\)$", heading)))

    def check_title(self, title: str) -> None:
        if self.platform == "Canvas" and _IGNORED_BY_CANVAS.search(title):
            raise UserError(
                f"Canvas ignores a column called “{title}”. Choose the assignment's own column."
            )

    def _titled(self, title: str) -> list[int]:
        wanted = plain_heading(title)
        return [
            at
            for at, heading in enumerate(self.table.headings)
            if wanted
            and wanted in (plain_heading(heading), plain_heading(_AFTER_TITLE.sub("", heading)))
        ]

    def _stated_maxima(self, column: int) -> set[str]:
        headings = self.table.headings
        if self.maximum_row is not None:
            return {self.cell(self.maximum_row, column)} - {""}
        if self.platform == "Canvas":
            return set()
        if stated := _MAXIMUM.findall(headings[column]):
            return {"".join(stated[-1]).rstrip(".,")}
        if column + 1 < len(headings) and _SAYS_MAXIMUM.fullmatch(
            plain_heading(headings[column + 1])
        ):
            return {self.cell(entry.row, column + 1) for entry in self.entries} - {""}
        return {"100"} if re.search(r"%\)?$", headings[column]) else set()

    @cached_property
    def _moodle_grade(self) -> int | None:
        """The maximum, or the scale, stands straight after the grade in any language."""
        if self.platform != "Moodle":
            return None

        def is_maximum(column: int) -> bool:
            cells = {self.cell(entry.row, column) for entry in self.entries}
            return len(cells) == 1 and bool(re.fullmatch(r"\d+[.,]\d+|.+(?:\n.+)+", cells.pop()))

        by_shape = [
            at for at in range(self.table.width) if is_maximum(at + 1) and not is_maximum(at + 2)
        ]
        return next(iter(self.table.with_role("grade") + by_shape), None)

    def _moodle_takes(self, column: int) -> Takes:
        said = {self.cell(entry.row, column + 1) for entry in self.entries}
        if len(said) == 1 and "\n" in min(said):
            return Takes(labels=tuple(label.strip() for label in min(said).split("\n")))
        # Moodle never groups thousands, and can be set to show three decimals.
        if len(said) == 1 and re.fullmatch(r"0*[1-9]\d{0,8}(?:[.,]\d+)?", min(said)):
            return Takes(float(min(said).replace(",", ".")))
        return Takes(must_ask=True)


def platform_file(preview: Preview) -> PlatformFile:
    path, table, columns = preview.paths[0], preview.table, preview.columns
    data = files.read_bytes(path) if table else b""
    if not (table and columns) or files.kind_of(data) != (
        "text" if table.sheet.separator else "xlsx"
    ):
        raise UserError("Choose the platform's own download, or any sheet saved as csv or xlsx.")
    if preview.fault:
        raise UserError(preview.fault)
    text = columns.text
    if text is not None and not any(len(row[text].split()) > 3 for row in table.rows.values()):
        columns = replace(columns, text=None)  # an empty "Essay 1" is waiting for marks
    return PlatformFile(path, data, table, columns)
