"""Looking for an assignment's points. Each answer is saved as it is read, and never read twice."""

from aesdesk.actions.workspace import Workspace
from aesdesk.grading.points import basis_of
from aesdesk.store import points
from aesdesk.worker.client import Runner
from aesdesk.worker.requests.points import Judged, JudgePoints, ToJudge
from trainer.job import Job


def judge_assignment(workspace: Workspace, runner: Runner, assignment_id: int, job: Job) -> None:
    waiting, book = [], workspace.gradebook(assignment_id).points
    for sheet in book.sheets:
        for answer in sheet.answers:
            unread = {
                basis_of(sheet.question, point): point.wordings
                for point, judged in zip(sheet.points, answer.judged, strict=True)
                if judged is None
            }
            if unread:
                waiting.append(ToJudge(answer.version_id, answer.text, sheet.question.text, unread))

    def save(judged: Judged) -> None:
        with workspace.database.write(None) as connection:
            for basis, judgement in judged.points.items():
                points.put_judged(connection, judged.key, basis, judgement)
        job.partial(judged.key)

    if waiting:
        # A scorer that learns with these points will want the same readings. A paper has none.
        runner.run(JudgePoints(waiting, None if book.short else workspace.readings), job, save)
