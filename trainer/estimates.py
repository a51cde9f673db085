"""How long teaching will take, from timing a sample of it on this computer."""

import time

import numpy as np

from trainer.job import Job
from trainer.lesson import Lesson
from trainer.quick.fit import MOST_FOR_WEIGHTS
from trainer.scorer import Scorer
from trainer.teaching import start_fine_tune
from trainer.tuning.bases import local_base
from trainer.tuning.recipes import Recipe


def quick_fit_seconds(lesson: Lesson, starter: Scorer) -> float:
    """At most: texts that have been read before cost nothing."""
    sample = [(example.text, example.source) for example in lesson.examples[:6]]
    list(starter.score(sample[:1]))  # loading is not part of the rate
    started = time.perf_counter()
    list(starter.score(sample))
    per_character = (time.perf_counter() - started) / sum(len(text) for text, _ in sample)
    characters = sum(len(e.text) for e in lesson.examples) + sum(map(len, lesson.unmarked))

    size = min(len(lesson.examples), MOST_FOR_WEIGHTS)
    started = time.perf_counter()
    np.linalg.inv(np.eye(size) + 1 / size)
    inversions = 6 * len(lesson.criteria) * (12 + (len(lesson.examples) / size) ** 3)
    return float(per_character * characters + inversions * (time.perf_counter() - started))


def fine_tune_seconds(lesson: Lesson, recipe: Recipe, device: str, job: Job) -> float | None:
    if local_base(recipe.base) is None:
        return None
    started = time.perf_counter()
    tuning = start_fine_tune(lesson, recipe, device, job)
    return time.perf_counter() - started + tuning.estimate_seconds()
