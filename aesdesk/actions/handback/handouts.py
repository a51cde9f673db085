"""Feedback for pupils, the names that its files need, and the page for the class."""

import zipfile
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from aesdesk.actions.book.workspace import Workspace
from aesdesk.actions.desk import feedback, reusing
from aesdesk.actions.desk.drafting import drafts_of
from aesdesk.actions.handback.exporting import file_name
from aesdesk.grading.book import results
from aesdesk.grading.book.gradebook import Gradebook
from aesdesk.grading.book.hidden_names import Showing
from aesdesk.grading.feedback.feedback import Feedback, is_read, piece_of
from aesdesk.grading.feedback.next_lesson import NextLesson, PieceWithDrafts, next_lesson
from aesdesk.grading.records import Pupil, Submission
from aesdesk.reports.handout import Handout, handout
from aesdesk.reports.saving import replacing
from trainer.errors import UserError
from trainer.job import Job

PDF, WORD = ".pdf", ".docx"


@dataclass(frozen=True)
class FileNames:
    files: dict[str, Submission]  # by name, which ends in PDF or WORD
    left_out: str = ""  # who can have no file, and why


def marked(book: Gradebook) -> list[Submission]:
    return [s for s in book.submissions if results.teacher_total(s, book.rubric) is not None]


def narrowed(book: Gradebook, chosen: Collection[int]) -> Gradebook:
    """With only these submissions marked. The rest stay, to tell apart pupils who share a number."""
    rows = [s if s.id in chosen else replace(s, marks={}) for s in book.submissions]
    return replace(book, submissions=rows)


def handout_for(
    workspace: Workspace,
    book: Gradebook,
    submission: Submission,
    with_suggestions: bool = False,
    hide_names: bool = False,
    with_grade: bool = True,
) -> Handout:
    found = feedback.for_pupil(workspace, book, submission)
    return handout(
        book, _nameless(book, found) if hide_names else found, with_suggestions, with_grade
    )


def _nameless(book: Gradebook, found: Feedback) -> Feedback:
    showing, submission = Showing(book, hide_names=True), found.submission
    blot, pupil = showing.text, submission.pupil
    return replace(
        found,
        submission=replace(submission, pupil=Pupil(0, pupil.class_id, showing.name(submission))),
        text=blot(found.text),
        comment=blot(found.comment),
        drafts=[replace(draft, text=blot(draft.text)) for draft in found.drafts],
        notes=[replace(note, text=blot(note.text)) for note in found.notes],
        corrections=[
            replace(each, written=blot(each.written), fix=each.fix and blot(each.fix))
            for each in found.corrections
        ],
    )


def for_a_folder(book: Gradebook, suffix: str) -> FileNames:
    files: dict[str, Submission] = {}
    taken: set[str] = set()
    for submission in marked(book):
        name = file_name(submission.pupil.label)
        while name.casefold() in taken:
            name += f" ({submission.pupil.id})"
        taken.add(name.casefold())
        files[name + suffix] = submission
    return FileNames(files)


def save_files(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    for name, content in files:
        with replacing(path / name) as draft:
            draft.write_bytes(content)


def save_zip(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)


def lesson_for(workspace: Workspace, book: Gradebook, job: Job) -> NextLesson:
    """From every piece that has been read, marked or not: this page is the teacher's."""
    reads = []
    for done, submission in enumerate(book.submissions):
        job.check()
        job.progress(done, len(book.submissions), "Reading")
        work = workspace.work(book, submission.id)
        if submission.words and not submission.absence and is_read(work):
            piece = piece_of(book, work)
            total = sum(piece.marks.get(c.key, 0) * c.weight for c in book.rubric.criteria)
            reads.append(
                PieceWithDrafts(submission, piece, drafts_of(workspace, book, work), total)
            )
    if not reads:
        raise UserError("No work has been read yet. Import some, and wait for its suggestions.")
    with workspace.database.read() as connection:
        return next_lesson(reads, reusing.uses_of(connection, book), book.names)
