from collections.abc import Sequence

from aesdesk.grading.fit import FITTED
from aesdesk.worker.requests.following import Explain, Refit, Refitted
from aesdesk.worker.tasks import answers
from aesdesk.worker.tasks.models import scorer_of
from trainer.findings.topic import ClassTopic
from trainer.job import Job
from trainer.scoring import explaining
from trainer.scoring.explanation import Explanation
from trainer.scoring.piece import Piece
from trainer.teaching.following import Followed, follow


def _followed(request: Refit, job: Job) -> Followed:
    scorer, starter = scorer_of(request.scorer, job), scorer_of(request.starter, job)
    aims = list(request.aims.values())
    pieces, placement = request.pieces, request.placement
    return follow(scorer, starter, aims, request.marked, pieces, placement, job, request.points)


@answers(Refit)
def refit(request: Refit, job: Job, _: object) -> Refitted:
    followed = _followed(request, job)
    return Refitted(followed.scores.tolist(), followed.errors.tolist())


@answers(Explain)
def explain(request: Explain, job: Job, _: object) -> Explanation:
    scorer = scorer_of(request.scorer, job)
    topic = ClassTopic(request.classmates).topic
    followed = request.refit and _followed(request.refit, job)

    def predict(pieces: Sequence[Piece], job: Job) -> list[dict[str, float]]:
        outputs: list[dict[str, float]] = [{} for _ in pieces]
        if request.placed:
            outputs = [each.scores for each in scorer.score(pieces, job, keep=False, topic=topic)]
        if request.refit and followed:
            names = [FITTED + key for key in request.refit.aims]
            for row, marks in zip(outputs, followed.predict(pieces, job).tolist(), strict=True):
                row.update(zip(names, marks, strict=True))
        return outputs

    (scored,) = scorer.score([request.piece], job, topic=topic)
    return explaining.explain(
        predict,
        request.piece,
        scored.findings,
        request.classmates,
        request.spellings,
        request.slips,
        job,
    )
