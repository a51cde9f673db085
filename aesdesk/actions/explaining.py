"""Why a piece of work got its suggestion."""

from aesdesk.actions.workspace import Workspace
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Submission
from aesdesk.worker.client import Runner
from trainer.job import Job
from trainer.scoring.explanation import Explanation


def explain(
    workspace: Workspace, runner: Runner, book: Gradebook, submission: Submission, job: Job
) -> Explanation:
    assignment, texts = book.assignment, workspace.texts(book.assignment.id)
    explanation: Explanation = runner.run(
        "explain",
        job,
        scorer=workspace.library.in_use(assignment.scorer, assignment.kind).path,
        device=workspace.device,
        kept=workspace.readings,
        text=texts[submission.version_id or 0],
        source=assignment.source,
        classmates=list(texts.values()),
    )
    return explanation
