"""A closer look at work: why it got its suggestion, and what it shares with other pupils' work."""

from dataclasses import dataclass

from aesdesk.actions.desk import Desk
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Assignment, Submission
from aesdesk.worker.client import Runner
from trainer.checks.copying import find_shared
from trainer.explanation import Explanation
from trainer.job import Job
from trainer.text.words import Span, plain_words


def explain(
    desk: Desk, runner: Runner, book: Gradebook, submission: Submission, job: Job
) -> Explanation:
    assignment, texts = book.assignment, desk.texts(book.assignment.id)
    explanation: Explanation = runner.run(
        "explain",
        job,
        scorer=desk.library.in_use(assignment.scorer, assignment.kind).path,
        device=desk.device,
        kept=desk.readings,
        text=texts[submission.version_id or 0],
        source=assignment.source,
        classmates=list(texts.values()),
    )
    return explanation


@dataclass(frozen=True)
class Side:
    submission: Submission
    place: str  # the class, and the assignment if it is another
    text: str
    passages: list[Span]


@dataclass(frozen=True)
class Pair:
    sides: tuple[Side, ...]
    words: int
    share: float


def find_copying(desk: Desk, assignment: Assignment, job: Job) -> tuple[list[Pair], int]:
    """Pairs with a piece from this assignment, and how many pieces were compared.

    Other assignments with the same prompt are compared too, last year's included.
    """
    prompt = plain_words(assignment.prompt)
    alike = [
        other
        for other in desk.assignments()
        if other.id == assignment.id or (prompt and plain_words(other.prompt) == prompt)
    ]
    pieces: list[tuple[Submission, str, str]] = []
    own_ids = set()
    for each in alike:
        book, texts = desk.gradebook(each.id), desk.texts(each.id)
        title = "" if each.id == assignment.id else f", {each.title}"
        for submission in book.submissions:
            if text := texts.get(submission.version_id or 0):
                pieces.append(
                    (submission, book.class_names[submission.pupil.class_id] + title, text)
                )
                if not title:
                    own_ids.add(submission.id)

    # One child may be on two rosters. An id alone could be a class's own numbering.
    owners = [f"{s.pupil.name}/{s.pupil.shown_id or s.pupil.id}" for s, *_ in pieces]
    given = "\n".join(f"{each.prompt}\n{each.source}" for each in alike)
    pairs = []
    for shared in find_shared([text for *_, text in pieces], owners, given, job):
        sides = tuple(
            Side(*pieces[at], passages)
            for at, passages in zip(shared.places, shared.passages, strict=True)
        )
        if any(side.submission.id in own_ids for side in sides):
            pairs.append(Pair(sides, shared.words, shared.share))
    return pairs, len(pieces)
