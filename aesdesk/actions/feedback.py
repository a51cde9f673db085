"""The teacher's say on what the model found and drafted, and what then goes to pupils."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from aesdesk.actions.workspace import Revised, Workspace, read_work
from aesdesk.grading import feedback, results
from aesdesk.grading.corrections import Correction, FeedbackChoices
from aesdesk.grading.drafting.drafts import Draft
from aesdesk.grading.feedback import Feedback
from aesdesk.grading.gradebook import Approval, Gradebook
from aesdesk.grading.records import Submission
from aesdesk.intake.markup import tidy
from aesdesk.store import assignments, comments, findings, submissions
from aesdesk.store.database import Transaction
from trainer.findings.finding import Decision, Finding
from trainer.text.words import plain_words


def settle(
    connection: Transaction, book: Gradebook, submission_id: int, approve: bool = False
) -> None:
    """Bring a piece's approved drafts into line with a decision that the teacher has just made.

    With `approve`, a piece that is fully marked has its feedback approved. One that had not been
    read by then does not, since the teacher saw none.
    """
    work = read_work(connection, book, submission_id)
    submission, approval = work.submission, None
    approving = approve and feedback.is_read(work) and results.is_marked(submission, book.rubric)
    if work.approval or approving:
        basis = work.approval.basis if work.approval else book.basis
        approval = Approval(basis, feedback.compose(book, work, comments.bank(connection)))
    if approval != work.approval or (submission.feedback_approved and not approval):
        comments.set_approval(connection, submission.version_id or 0, approval)


def _settle_all(
    connection: Transaction, before: Gradebook, book: Gradebook, wanted: str = ""
) -> None:
    """For a change that reaches the whole class, or every piece that holds `wanted`."""
    texts = submissions.counting_texts(connection, book.assignment.id)
    bank = comments.bank(connection)
    for submission in submissions.find(connection, book.assignment.id, book.basis):
        if submission.feedback_approved and wanted in texts[submission.version_id or 0].lower():
            work = read_work(connection, book, submission.id)
            approval = feedback.carried_over(before, book, work, bank)
            if approval is None or approval != work.approval:
                comments.set_approval(connection, submission.version_id or 0, approval)


def dismiss(
    workspace: Workspace, book: Gradebook, submission: Submission, found: Sequence[Finding]
) -> Revised:
    with workspace.database.write(f"Dismiss {found[0].family}") as connection:
        for finding in found:
            findings.decide(connection, submission.version_id or 0, finding, Decision.DISMISSED)
        settle(connection, book, submission.id)
    return Revised((submission.id,))


def dismiss_alike(
    workspace: Workspace, book: Gradebook, submission: Submission, correction: Correction
) -> Revised:
    """In this piece only: what is right for one pupil's sentence may be wrong in another's."""
    errors = feedback.piece_of(book, workspace.work(book, submission.id)).errors
    alike = [other.finding for other in errors if other.likeness == correction.likeness]
    return dismiss(workspace, book, submission, alike or [correction.finding])


def keep_correction(
    workspace: Workspace, submission: Submission, correction: Correction
) -> Revised:
    """So that it is among those that the pupil sees, however many there are."""
    with workspace.database.write("Keep correction") as connection:
        version_id = submission.version_id or 0
        findings.decide(connection, version_id, correction.finding, Decision.CONFIRMED)
    return Revised((submission.id,))


def allow_word(workspace: Workspace, book: Gradebook, class_id: int, word: str) -> None:
    word = " ".join(plain_words(word)).removesuffix("'s")
    words = (*book.dictionaries.get(class_id, ()), word)
    with workspace.database.write("Add to class dictionary") as connection:
        comments.set_dictionary(connection, class_id, words)
        dictionaries = book.dictionaries | {class_id: words}
        _settle_all(connection, book, replace(book, dictionaries=dictionaries), word)


def choose(
    workspace: Workspace, book: Gradebook, choices: FeedbackChoices, typed: Mapping[int, str]
) -> None:
    """`typed` holds dictionaries as the teacher wrote them, by class id."""
    (assignment,) = workspace.assignments(book.assignment.id)
    assignment = replace(assignment, feedback=choices)
    words = {class_id: tuple(sorted(set(plain_words(each)))) for class_id, each in typed.items()}
    with workspace.database.write("Change feedback choices") as connection:
        assignments.save(connection, assignment)
        for class_id, each in words.items():
            comments.set_dictionary(connection, class_id, each)
        dictionaries = book.dictionaries | words
        changed = replace(book, assignment=assignment, dictionaries=dictionaries)
        _settle_all(connection, book, changed)


def edit_draft(workspace: Workspace, submission: Submission, draft: Draft, text: str) -> Revised:
    """With no text, the draft is removed, and no other takes its place."""
    version_id = submission.version_id or 0
    with workspace.database.write("Edit draft", f"draft {version_id} {draft.topic}") as connection:
        comments.put_edit(connection, version_id, replace(draft, text=tidy(text)))
    return Revised((submission.id,))


def draft_again(workspace: Workspace, submission: Submission) -> Revised:
    with workspace.database.write("Draft again") as connection:
        comments.remove_edits(connection, submission.version_id or 0)
    return Revised((submission.id,))


def for_pupil(workspace: Workspace, book: Gradebook, submission: Submission) -> Feedback:
    return feedback.for_pupil(book, workspace.work(book, submission.id))


def approved_comments(workspace: Workspace, book: Gradebook) -> dict[int, str]:
    """By submission id: the teacher's comment, followed by the drafts that they approved."""
    return {s.id: for_pupil(workspace, book, s).in_words for s in book.submissions}
