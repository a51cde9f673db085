"""Scorers stay loaded from one request to the next."""

from functools import lru_cache, partial
from pathlib import Path

from aesdesk.paths import RESOURCES
from aesdesk.worker.requests import Model
from aesdesk.worker.tasks.points import evidence
from trainer.encoder.devices import choose_device
from trainer.findings.spelling import respelt
from trainer.job import Job
from trainer.scoring.scorer import Aids, Scorer


@lru_cache(maxsize=2)  # the scorer in use, and the starter that quick fits read with
def _loaded(path: Path, device: str, kept: Path | None, written: int) -> Scorer:
    aids = Aids(partial(respelt, scorers=RESOURCES / "scorers"), partial(evidence, kept))
    return Scorer(path, device, kept, aids)


def scorer_of(model: Model, job: Job) -> Scorer:
    written = model.path.stat().st_mtime_ns if model.path.exists() else 0
    return _loaded(model.path, device_of(model.device, job), model.kept, written)


def device_of(wanted: str, job: Job) -> str:
    device, remark = choose_device(wanted)
    if remark:
        job.notice(remark)
    return device
