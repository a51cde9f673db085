"""Results out: the workbook, pages for pupils, and the record behind a grade."""

import re
from pathlib import Path
from statistics import fmean

from aesdesk.actions.desk import Desk
from aesdesk.grading import standing
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Pupil
from aesdesk.reports import pages
from aesdesk.store import marks
from trainer.errors import UserError
from trainer.job import Job


def file_name(title: str) -> str:
    """A name that every system allows."""
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", title)[:80].strip(" .") or "untitled"


def _books_of(desk: Desk, class_ids: set[int]) -> list[Gradebook]:
    return [desk.gradebook(a.id) for a in desk.assignments() if class_ids & set(a.class_ids)]


def export_grades(desk: Desk, book: Gradebook, path: Path, job: Job) -> None:
    from aesdesk.reports import workbook  # openpyxl is slow to import

    if path.suffix.lower() == ".csv":
        return workbook.write_grades_csv(path, book)
    works = []
    for submission in book.submissions:
        job.check()
        works.append(desk.work(book, submission.id))
    workbook.write_workbook(path, book, works, _books_of(desk, set(book.class_names)))


def feedback_pages(desk: Desk, book: Gradebook, with_suggestions: bool) -> dict[str, str]:
    """HTML for each fully marked pupil, by a file name that is theirs alone."""
    found: dict[str, str] = {}
    taken: set[str] = set()
    for submission in book.submissions:
        if standing.teacher_total(submission, book.rubric) is not None:
            name = file_name(submission.pupil.label)
            if name.casefold() in taken:
                name += f" ({submission.pupil.id})"
            taken.add(name.casefold())
            found[name] = pages.feedback_page(
                book, desk.work(book, submission.id), with_suggestions
            )
    if not found:
        raise UserError("Nobody is fully marked yet. Give or approve some marks first.")
    return found


def grade_record(desk: Desk, book: Gradebook, submission_id: int) -> str:
    with desk.database.read() as connection:
        changes = marks.history(connection, submission_id)
    return pages.grade_record(book, desk.work(book, submission_id), changes)


def pupil_results(desk: Desk, pupil: Pupil) -> list[tuple[str, float | None, float | None]]:
    """For each assignment of the class: its title, the pupil's percentage and the class's mean."""
    results = []
    for whole in _books_of(desk, {pupil.class_id}):
        book = whole.of_class(pupil.class_id)
        totals = {s.pupil.id: standing.teacher_total(s, book.rubric) for s in book.submissions}
        percents = {id_: book.rubric.percent(t) for id_, t in totals.items() if t is not None}
        mean = fmean(percents.values()) if percents else None
        results.append((book.assignment.title, percents.get(pupil.id), mean))
    return list(results)
