from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from aesdesk.paths import RESOURCES
from aesdesk.worker.requests.points import Judged, JudgePoints
from aesdesk.worker.requests.scoring import Score, ScoredText
from aesdesk.worker.tasks import answers
from trainer.checkpoint.manifest import Manifest
from trainer.encoder.engine import beside_the_encoder
from trainer.findings.finding import Family, flag
from trainer.findings.points.judge import Judge
from trainer.findings.points.source_check import SourceCheck
from trainer.findings.points.verdicts import Verdict, point_finding
from trainer.job import Job
from trainer.scoring.meaning import with_meaning
from trainer.text.words import count_words

# An answer to a mark scheme is rightly short, and may be a list, a number or a term.
_SHORT_ANSWER_WORDS = 100
_STILL_FLAGGED = ("blank", "repeated text", "prompt copied")


@lru_cache(maxsize=1)
def judge_of(kept: Path | None) -> Judge:
    return Judge(RESOURCES / "scorers", kept)


def evidence(kept: Path | None, text: str, points: tuple[str, ...], job: Job) -> tuple[float, ...]:
    """For a scorer's aids. The judge loads only if a scorer has points."""
    return judge_of(kept).evidence(text, points, job)


@answers(JudgePoints)
@beside_the_encoder
def judge_points(request: JudgePoints, job: Job, send: Callable[[Judged], None]) -> None:
    judge = judge_of(request.kept)
    for done, answer in enumerate(request.answers):
        job.check()
        job.progress(done, len(request.answers), "Looking for the points")
        found = judge.judge(answer.text, list(answer.points.values()), answer.question, job)
        send(Judged(answer.key, dict(zip(answer.points, found, strict=True))))


def read_for_meaning(
    scored: ScoredText, request: Score, manifest: Manifest, job: Job
) -> ScoredText:
    """With its points, and with what it says against its source."""
    text, scheme = request.texts[scored.key], request.scheme
    source = request.source if manifest.kind == "summary" else ""
    if not source and not scheme.points:
        return scored
    judge, findings = judge_of(request.model.kept), scored.findings
    wordings = [point.wordings for point in scheme.points]
    judged = judge.judge(text, wordings, "" if source else request.prompt, job)
    checked = judge.check(text, source, job) if source else SourceCheck()
    share = scheme.mark(each.made for each in judged) / scheme.maximum if judged else None
    points = [point_finding(p.text, each) for p, each in zip(scheme.points, judged, strict=True)]
    if not source and count_words(text) <= _SHORT_ANSWER_WORDS:
        findings = [f for f in findings if f.family is not Family.FLAG or f.kind in _STILL_FLAGGED]
        if any(each.verdict is Verdict.UNSURE for each in judged):
            findings.append(flag("unsure point"))
    standing = checked.standing(request.credited.get(scored.key, ()))
    return replace(
        scored,
        scores=with_meaning(scored.scores, manifest, text, standing, share),
        findings=[*findings, *checked.flags, *points],
    )
