"""What the worker can be asked to do. Arguments and results are plain data."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from trainer.encoder.devices import choose_device
from trainer.encoder.reading import Text
from trainer.findings.alone import check_alone
from trainer.findings.topic import ClassTopic
from trainer.findings.unfamiliar import check_familiar
from trainer.job import Job
from trainer.marks.agreement import Taught
from trainer.scoring import explaining
from trainer.scoring.explanation import Explanation
from trainer.scoring.scorer import Scorer
from trainer.teaching import teaching
from trainer.teaching.quick_fit import PRIORS, pick_to_mark, unfitted_head
from trainer.teaching.training_set import TrainingSet
from trainer.text.english1.features import zipf
from trainer.text.words import digest
from trainer.tuning.recipes import Recipe

_MOST_TO_PICK_FROM = 1500


@lru_cache(maxsize=2)  # the scorer in use, and the starter that quick fits read with
def _loaded(path: Path, device: str, kept: Path | None, written: int) -> Scorer:
    return Scorer(path, device, kept)


def _scorer(job: Job, path: Path, device: str, kept: Path | None) -> Scorer:
    written = path.stat().st_mtime_ns if path.exists() else 0
    return _loaded(path, _device(job, device), kept, written)


def _device(job: Job, wanted: str) -> str:
    device, remark = choose_device(wanted)
    if remark:
        job.notice(remark)
    return device


def warm_up(job: Job) -> None:
    """Load the word list, which every task needs, while the window is still opening."""
    zipf("the")


def which_device(job: Job, device: str) -> str:
    return _device(job, device)


def score(
    job: Job,
    scorer: Path,
    device: str,
    kept: Path | None,
    texts: dict[int, str],
    classmates: list[str],
    prompt: str,
    source: str,
) -> str:
    """Reports (key, scores, attention, doubt, flags) for each text. Returns the device that was used."""
    model = _scorer(job, scorer, device, kept)
    scored = model.score([(text, source) for text in texts.values()], job)
    topic = ClassTopic([*texts.values(), *classmates])
    for (key, text), result in zip(texts.items(), scored, strict=True):
        flags = check_alone(text, prompt, source) + topic.check(text, result.discounted)
        flags = flags or check_familiar(result.unusual)
        job.partial((key, result.scores, result.attention, result.doubt, flags))
    return model.reader.device


def explain(
    job: Job,
    scorer: Path,
    device: str,
    kept: Path | None,
    text: str,
    source: str,
    classmates: list[str],
) -> Explanation:
    return explaining.explain(_scorer(job, scorer, device, kept), text, source, classmates, job)


def fair_scores(
    job: Job, scorer: Path, device: str, kept: Path | None, texts: list[Text]
) -> list[dict[str, float] | None]:
    return teaching.fair_scores(_scorer(job, scorer, device, kept), texts, job)


def score_marked(
    job: Job, scorer: Path, device: str, kept: Path | None, training_set: TrainingSet
) -> tuple[list[list[float]], int]:
    """The scores, and how many of the texts the scorer was taught on."""
    model = _scorer(job, scorer, device, kept)
    seen = sum(digest(example.text) in model.learnt for example in training_set.examples)
    return teaching.score_table(model, training_set.examples, job).tolist(), seen


def pick(
    job: Job,
    scorer: Path,
    device: str,
    kept: Path | None,
    marked: list[Text],
    unmarked: list[Text],
    count: int,
) -> list[int]:
    """Places in `unmarked`, the most worth marking first."""
    starter = _scorer(job, scorer, device, kept)
    marked = marked[:_MOST_TO_PICK_FROM]
    readings = list(starter.reader.read(marked + unmarked[:_MOST_TO_PICK_FROM], job))
    manifest = starter.manifest
    head = unfitted_head(starter.tensors, manifest.features, readings, PRIORS[manifest.kind])
    return [
        at - len(marked) for at in pick_to_mark(head.views(readings), range(len(marked)), count)
    ]


def quick_fit(
    job: Job,
    scorer: Path,
    device: str,
    kept: Path | None,
    training_set: TrainingSet,
    target: Path,
    seed: int,
) -> Taught:
    return teaching.quick_fit(training_set, _scorer(job, scorer, device, kept), target, job, seed)


def fine_tune(
    job: Job,
    scorer: Path,
    device: str,
    training_set: TrainingSet,
    recipe: Recipe,
    work: Path,
    target: Path,
) -> Taught:
    recipe = replace(recipe, base=recipe.base or str(scorer))
    return teaching.fine_tune(training_set, recipe, _device(job, device), work, target, job)


def estimate(
    job: Job, scorer: Path, device: str, training_set: TrainingSet, recipe: Recipe | None
) -> float | None:
    """Seconds, from timing a sample here. None where the base model has yet to be downloaded."""
    from trainer.teaching import estimates

    if recipe is None:
        return estimates.quick_fit_seconds(training_set, _scorer(job, scorer, device, None))
    recipe = replace(recipe, base=recipe.base or str(scorer))
    return estimates.fine_tune_seconds(training_set, recipe, _device(job, device), job)
