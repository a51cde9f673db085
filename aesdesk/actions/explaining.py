"""Why a piece of work got its suggestion."""

from aesdesk.actions.workspace import Workspace
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Submission
from aesdesk.worker.client import Runner
from aesdesk.worker.requests.scoring import Explain
from trainer.job import Job
from trainer.scoring.explanation import Explanation


def explain(
    workspace: Workspace, runner: Runner, book: Gradebook, submission: Submission, job: Job
) -> Explanation:
    assignment, texts = book.assignment, workspace.texts(book.assignment.id)
    model = workspace.model(workspace.library.in_use(assignment.scorer, assignment.scorer_kind))
    text = texts[submission.version_id or 0]
    return runner.run(Explain(model, text, assignment.source, list(texts.values())), job)
