"""Approved grades back into the file that a learning platform wants. A suggestion never goes."""

import difflib
import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from aesdesk.grading import results
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.marks import is_gap, read_number
from aesdesk.grading.matching import match_entries
from aesdesk.grading.records import Status
from aesdesk.intake import files
from aesdesk.intake.headings import plain_heading
from aesdesk.intake.preview import read_preview
from aesdesk.intake.rows import read_attempts
from aesdesk.intake.table import Columns, Table
from trainer.errors import UserError
from trainer.marks.scales import exact, round_half_up, show

_CANVAS_COLUMN = re.compile(r".+ \(\d+\)")
_BLACKBOARD_COLUMN = re.compile(r".+\|\d+")
_IGNORED_BY_CANVAS = re.compile(r"(final|current) (score|points|grade)", re.I)


@dataclass(frozen=True)
class PlatformFile:
    path: Path
    data: bytes
    table: Table
    columns: Columns

    def guess_grade_column(self, title: str) -> int:
        """A place one past the last column means a new column."""
        headings = self.table.headings
        named = [
            at
            for at, h in enumerate(headings)
            if _CANVAS_COLUMN.fullmatch(h) or _BLACKBOARD_COLUMN.fullmatch(h)
        ]

        def likeness(at: int) -> float:
            own = re.split(r" \(\d+\)$| ?[\[|]", headings[at])[0]
            return difflib.SequenceMatcher(None, plain_heading(own), plain_heading(title)).ratio()

        same = [at for at in range(len(headings)) if likeness(at) > 0.9]
        candidates = [
            *sorted(named, key=likeness, reverse=True),
            *same,
            *self.table.with_role("grade"),
        ]
        return candidates[0] if candidates else self.table.width

    def guess_feedback_column(self) -> int | None:
        return next(iter(self.table.with_role("feedback")), None)

    def out_of(self, column: int) -> float | None:
        """The platform's own maximum for a column, where the file gives one."""
        if column >= self.table.width:
            return None
        rows, headings = list(self.table.rows.values()), self.table.headings
        given = re.findall(r"Total Pts: (?:up to )?([\d.,]+)", headings[column])
        given += [row[column] for row in rows[:3] if row[0].casefold() == "points possible"]
        if (
            self.columns.participant is not None
        ):  # Moodle's maximum stands to the right, in any language
            given += [
                rows[0][at]
                for at in range(column + 1, len(headings))
                if "max" in plain_heading(headings[at])
            ]
        return next(
            (number[0] for text in given if (number := read_number(text)) and number[0]), None
        )


@dataclass
class Filling:
    changes: dict[tuple[int, int], str | float] = field(default_factory=dict)
    filled: int = 0
    replaced: list[str] = field(default_factory=list)
    not_approved: list[str] = field(default_factory=list)
    not_in_file: list[str] = field(default_factory=list)
    not_in_class: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def in_words(self) -> str:
        lists = (
            ("A different grade in the file will be replaced for", self.replaced),
            ("No approved grade, so left as they are", self.not_approved),
            ("Not found in the file, so enter these by hand", self.not_in_file),
            ("In the file, but not matched to a pupil here", self.not_in_class),
        )
        named = [f"{heading}: {'; '.join(names)}." for heading, names in lists if names]
        return "\n\n".join([f"Grades to fill in: {self.filled}.", *self.remarks, *named])


def open_platform_file(path: Path) -> PlatformFile:
    data = files.read_bytes(path)
    preview = read_preview([path]) if files.kind_of(data) in ("text", "xlsx") else None
    if not (preview and preview.table and preview.columns):
        raise UserError("Choose the platform's own download, or any sheet saved as csv or xlsx.")
    return PlatformFile(path, data, preview.table, preview.columns)


def plan_filling(
    book: Gradebook, file: PlatformFile, grade_column: int, feedback_column: int | None
) -> Filling:
    table, columns, rubric, plan = file.table, file.columns, book.rubric, Filling()
    identity = {
        columns.school_id,
        columns.email,
        columns.participant,
        columns.text,
        *columns.names,
        *columns.other_ids,
    }
    if {grade_column, feedback_column} & (identity - {None}) or grade_column == feedback_column:
        raise UserError(
            "Choose separate columns, and not those that hold names, ids or the work itself."
        )
    is_canvas = "SIS User ID" in table.headings or "SIS Login ID" in table.headings
    if grade_column == table.width and table.header_row is not None:
        plan.changes[table.header_row, grade_column] = book.assignment.title
    title = table.headings[grade_column] if grade_column < table.width else book.assignment.title
    if is_canvas and _IGNORED_BY_CANVAS.search(title):
        raise UserError(
            f"Canvas ignores a column called “{title}”. Choose the assignment's own column."
        )
    out_of = exact(file.out_of(grade_column) or rubric.maximum)
    if out_of != rubric.maximum:
        plan.remarks.append(
            f"Totals out of {show(rubric.maximum)} are scaled to the file's {show(out_of)}."
        )

    attempts, _ = read_attempts(table, columns)
    entries, by_pupil = [same[-1] for same in attempts], {s.pupil.id: s for s in book.submissions}
    participants = {id_: submission.participant for id_, submission in by_pupil.items()}
    matches = match_entries(entries, [s.pupil for s in book.submissions], participants, {})
    for entry, match in zip(entries, matches, strict=True):
        if match.pupil is None:
            plan.not_in_class.append(entry.name or entry.shown_id or entry.where)
            continue
        submission, row = by_pupil.pop(match.pupil.id), [*table.rows[entry.row], ""]
        total, old = results.teacher_total(submission, rubric), row[grade_column]
        grade: str | float
        if total is not None:
            grade = float(round_half_up(total * out_of / rubric.maximum, Fraction(1, 100)))
        elif is_canvas and submission.absence == Status.EXCUSED:
            grade = "EX"
        else:
            plan.not_approved.append(match.pupil.label)
            continue
        plan.filled += 1
        if grade != (read_number(old) or (old,))[0]:
            plan.changes[entry.row, grade_column] = grade
            if old == "EX" or not (is_gap(old) or old.startswith("Needs Grading")):
                plan.replaced.append(f"{match.pupil.label}, now {old}")
        if feedback_column is not None and submission.comment not in row[feedback_column]:
            plan.changes[entry.row, feedback_column] = (
                f"{row[feedback_column]}\n\n{submission.comment}".strip()
            )
    plan.not_in_file = [submission.pupil.label for submission in by_pupil.values()]
    return plan


def write_filled(file: PlatformFile, plan: Filling, target: Path) -> None:
    from aesdesk.reports import platform_file  # openpyxl is slow to import

    if target.exists() and target.samefile(file.path):
        raise UserError("Save the copy under another name, so that the download stays as it was.")
    sheet = file.table.sheet
    if sheet.separator:
        encoding = files.decode(file.data)[1]
        platform_file.fill_text(target, file.data, encoding, sheet.separator, plan.changes)
    else:
        platform_file.fill_workbook(target, file.data, sheet.name, plan.changes)


def grade_column(book: Gradebook) -> str:
    """A line for each pupil, empty where there is no approved total, to paste into a gradebook."""
    totals = (results.teacher_total(submission, book.rubric) for submission in book.submissions)
    return "".join(("" if total is None else show(total)) + "\n" for total in totals)
