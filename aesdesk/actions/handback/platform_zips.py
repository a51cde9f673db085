"""The names under which Moodle and Canvas take pupils' feedback in a zip.

Both come from the platform's own download, since a pupil must never get another's feedback.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from aesdesk.actions.book.workspace import Workspace
from aesdesk.actions.handback.exporting import file_name
from aesdesk.actions.handback.handouts import PDF, WORD, FileNames, marked
from aesdesk.actions.importing import importing
from aesdesk.grading.book.gradebook import Gradebook
from aesdesk.grading.importing.entries import Entry
from aesdesk.grading.pupils.names import listed
from aesdesk.grading.records import Submission
from aesdesk.intake import platforms
from aesdesk.intake.moodle import Worksheet
from aesdesk.intake.preview import Preview, read_preview
from trainer.errors import UserError
from trainer.job import Job

TEXT = ".txt"


@dataclass(frozen=True)
class MoodleZip:
    naming: FileNames
    worksheet: Path | None  # if that is what the numbers came from


def for_moodle(
    workspace: Workspace, book: Gradebook, downloaded: Path, suffix: str, job: Job
) -> MoodleZip:
    """Moodle splits a file's name at underscores, and takes the second part for a participant's
    number or, in a group assignment, for a group's. Its zip always has the right one.
    """
    preview = read_preview([downloaded], job)
    if preview.table and preview.columns and Worksheet(preview.table, preview.columns).has_groups:
        raise UserError(
            "This is a group assignment, in which Moodle goes by each group's number. That is not "
            "in the worksheet. Choose the zip from Download all submissions instead."
        )

    def number(entry: Entry) -> str:
        in_names = (platforms.moodle_number(path) for path in _paths(preview, entry))
        return next(filter(None, in_names), entry.participant)

    files = {}
    for own, submission in _claimed(workspace, book, preview, number):
        name = file_name(re.sub("[_~]", " ", submission.pupil.name))
        files[f"{name}_{own}_assignsubmission_file_Feedback{suffix}"] = submission
    why = (
        "Moodle finds each pupil by a number in this assignment's grading worksheet, or in its zip "
        "of submissions. Check that it has these pupils, with the same ids, emails or names."
    )
    return MoodleZip(_naming(book, files, why), downloaded if preview.table else None)


def for_canvas(workspace: Workspace, book: Gradebook, downloaded: Path, job: Job) -> FileNames:
    """Canvas takes a file only under the name that it gave to the pupil's own, and shows it under
    the name that the pupil gave. So each pupil gets the type of file that they handed in.
    """
    if not zipfile.is_zipfile(downloaded):
        raise UserError("Choose the zip that Canvas gave you with Download Submissions.")
    preview = read_preview([downloaded], job)

    def answerable(entry: Entry) -> str:
        names = (PurePosixPath(path).name for path in _paths(preview, entry))
        usable = (name for name in names if name.lower().endswith((PDF, WORD, TEXT)))
        return next(filter(platforms.can_go_back_to_canvas, usable), "")

    files = dict(_claimed(workspace, book, preview, answerable))
    if not files and any(map(answerable, preview.entries)):
        raise UserError(
            "None of the files in that zip could be matched to a pupil here who is marked. Check "
            "that it is this class's. If the pupils have other ids here than in Canvas, save a "
            "file for each pupil and attach it to a comment in Canvas."
        )
    return _naming(
        book,
        files,
        "Canvas takes feedback files only from its own zip of submissions, for pupils who handed "
        "in a Word file, a PDF or a text file. For the rest, save a file for each pupil and attach it to a "
        "comment in Canvas.",
    )


def _paths(preview: Preview, entry: Entry) -> list[str]:
    """Of all the files that came with an entry. None for a sheet's row."""
    pieces = preview.pieces
    return [piece.path for piece in pieces if piece.owner.key == pieces[entry.row].owner.key]


def _claimed(
    workspace: Workspace, book: Gradebook, preview: Preview, address: Callable[[Entry], str]
) -> Iterator[tuple[str, Submission]]:
    """Each marked piece's address at the platform, where no other entry or pupil could have it."""
    addresses = [address(entry) for entry in preview.entries]
    claims = []
    for class_id in book.class_names:
        to = importing.Destination(class_id, book.assignment)
        matches = importing.find_matches(workspace, preview.entries, to)
        claims += [(a, m.pupil.id) for a, m in zip(addresses, matches, strict=True) if m.pupil]
    entries, pupils = Counter(addresses), Counter(own for own, _ in claims)
    by_pupil = {id_: own for own, id_ in claims if own and entries[own] == pupils[own] == 1}
    return ((by_pupil[s.pupil.id], s) for s in marked(book) if s.pupil.id in by_pupil)


def _naming(book: Gradebook, files: dict[str, Submission], why: str) -> FileNames:
    if not files:
        raise UserError(why)
    named = {submission.id for submission in files.values()}
    missed = [s.pupil.label for s in marked(book) if s.id not in named]
    return FileNames(
        files, f"There will be no file for {listed(missed)}.\n\n{why}" if missed else ""
    )
