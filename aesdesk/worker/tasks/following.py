from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from aesdesk.grading.fit import FITTED
from aesdesk.grading.suggesting import OVERALL
from aesdesk.worker.requests.following import Explain, Refit, Refitted
from aesdesk.worker.tasks import answers
from aesdesk.worker.tasks.models import scorer_of
from aesdesk.worker.tasks.points import judge_of
from trainer.findings.points.source_check import SourceCheck
from trainer.findings.topic import ClassTopic
from trainer.job import Job
from trainer.scoring import explaining
from trainer.scoring.explanation import Explanation
from trainer.scoring.meaning import CONTENT, FAILED, NO_POINTS, with_meaning
from trainer.scoring.piece import Piece
from trainer.teaching.following import Followed, follow

_ABOUT_CONTENT = {CONTENT: 1.0, OVERALL: 0.5}  # how much of a summary's criterion is, by its start
Lower = Callable[[np.ndarray, Sequence[tuple[str, SourceCheck]]], np.ndarray]


@lru_cache(maxsize=2500)
def _checked(kept: Path | None, piece: Piece) -> SourceCheck:
    if not piece.source:
        return SourceCheck()
    return judge_of(kept).check(piece.text, piece.source, Job()).standing(piece.credited)


def _followed(request: Refit, job: Job) -> tuple[Followed, Lower]:
    """With what takes off marks where a summary goes against its source, or misses its ideas.

    The fit cannot see that, so a false summary would otherwise rise again at the first mark.
    """
    scorer, starter = scorer_of(request.scorer, job), scorer_of(request.starter, job)
    aims, pieces, placement = list(request.aims.values()), request.pieces, request.placement
    followed = follow(scorer, starter, aims, request.marked, pieces, placement, job, request.points)
    weights = np.array([0 if aim.taught else _ABOUT_CONTENT.get(aim.output, 0) for aim in aims])
    spreads = placement[1] * np.array([aim.criterion.scale.span for aim in aims])
    usual = np.nanmean(followed.scores, axis=0)
    floors, from_starter = usual + NO_POINTS * spreads, [a.output and not a.taught for a in aims]
    ceilings = np.where(np.array(from_starter, dtype=bool), usual + FAILED * spreads, np.inf)

    def lower(marks: np.ndarray, checked: Sequence[tuple[str, SourceCheck]]) -> np.ndarray:
        false = [found.false_share(text) for text, found in checked]
        marks = marks - np.outer(false, weights) * (marks - floors).clip(min=0)
        fails = np.array([[found.fails(text)] for text, found in checked])
        return np.where(fails, np.minimum(marks, ceilings), marks)

    return followed, lower


@answers(Refit)
def refit(request: Refit, job: Job, _: object) -> Refitted:
    followed, lower = _followed(request, job)
    scores = followed.scores
    if scorer_of(request.starter, job).manifest.kind == "summary":
        checked = []
        for piece in request.pieces:
            job.check()
            checked.append((piece.text, _checked(request.starter.kept, piece)))
        scores = lower(scores, checked)
    return Refitted(scores.tolist(), followed.errors.tolist())


@answers(Explain)
def explain(request: Explain, job: Job, _: object) -> Explanation:
    scorer, piece = scorer_of(request.scorer, job), request.piece
    topic, manifest = ClassTopic(request.classmates).topic, scorer.manifest
    fit = request.refit and _followed(request.refit, job)
    checked = _checked(request.scorer.kept, piece) if manifest.kind == "summary" else SourceCheck()

    def predict(pieces: Sequence[Piece], job: Job) -> list[dict[str, float]]:
        outputs: list[dict[str, float]] = [{} for _ in pieces]
        standing = [checked.standing(each.credited) for each in pieces]
        if request.placed:
            scored = scorer.score(pieces, job, keep=False, topic=topic)
            outputs = [
                with_meaning(each.scores, manifest, piece.text, own, None)
                for each, own in zip(scored, standing, strict=True)
            ]
        if request.refit and fit:
            followed, lower = fit
            lowered = lower(followed.predict(pieces, job), [(piece.text, own) for own in standing])
            names = [FITTED + key for key in request.refit.aims]
            for row, marks in zip(outputs, lowered, strict=True):
                row.update(zip(names, marks.tolist(), strict=True))
        return outputs

    (scored,) = scorer.score([piece], job, topic=topic)
    findings = [*scored.findings, *checked.flags]
    found = explaining.explain(predict, piece, findings, request.classmates, request.errors, job)
    if manifest.kind != "summary":
        return found
    judge = judge_of(request.scorer.kept)
    return replace(found, left_out=judge.left_out(piece.text, piece.source, job))
