"""Teaching a scorer from a teacher's marks, and testing it on texts it did not learn from."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from trainer.checkpoint import folder
from trainer.checkpoint.manifest import library_versions
from trainer.encoder.reading import Text
from trainer.findings.topic import ClassTopic
from trainer.job import Job, Relay
from trainer.marks.agreement import Result, Taught, by_group, by_word_count, measure
from trainer.marks.examples import Example, from_unit, mark_table, to_unit
from trainer.scoring.scorer import Scorer
from trainer.teaching import splits
from trainer.teaching.eight_bit import allow_eight_bit
from trainer.teaching.quick_fit import PRIORS, fit, pick_to_mark, unfitted_head
from trainer.teaching.training_set import TrainingSet
from trainer.text.words import count_words, digest
from trainer.tuning.recipes import Recipe

if TYPE_CHECKING:
    from trainer.tuning.finetune import FineTune

_MOST_TO_PICK_FROM = 1500
_TEST_FOLDS, _DEV_FOLDS, _FOLDS = (0, 1, 2), (3, 4), 20  # 15% to test and 10% to pick the epoch


def quick_fit(
    training_set: TrainingSet, starter: Scorer, target: Path, job: Job, seed: int = 0
) -> Taught:
    """Learn from every mark. The results come from folds that each left some marks out."""
    training_set.check("quick")
    folder.check_free(target)
    examples, priors = training_set.examples, PRIORS[starter.manifest.kind]
    source = examples[0].source
    texts = [(e.text, e.source) for e in examples] + [
        (text, source) for text in training_set.unmarked
    ]
    readings = list(starter.reader.read(texts, job))
    blank = unfitted_head(starter.tensors, starter.manifest.features, readings, priors)
    views = blank.views(readings[: len(examples)])
    unit_marks = to_unit(mark_table(examples), training_set.criteria)

    fold_count = 10 if len(examples) <= 100 else 5
    fold = splits.folds(examples, fold_count, seed)
    held_out = np.full(unit_marks.shape, np.nan)
    for number in np.unique(fold):
        job.check()
        job.progress(int(number), fold_count + 1, "Fitting")
        head = fit(blank, views[fold != number], unit_marks[fold != number], priors)
        held_out[fold == number] = head.predict_views(views[fold == number])
    held_out = from_unit(held_out.clip(0, 1), training_set.criteria)
    results = _results(training_set, held_out, fold)

    head = fit(blank, views, unit_marks, priors)
    manifest = replace(
        starter.manifest,
        name=training_set.name,
        criteria=training_set.criteria,
        head="quick",
        recipe={"name": "quick", "title": "Quick fit"} | asdict(priors),
        trained_on=f"{len(examples)} marked texts",
        seed=seed,
        held_out=_figures(results),
        reference={},
        ranges=training_set.ranges,
        points=training_set.points,
        libraries=library_versions(),
    )
    with folder.new_folder(target) as draft:
        folder.copy_files(folder.ENCODER_FILES, starter.encoder, draft)
        folder.write_tensors(
            head.tensors | _learnt(examples, held_out) | _topic(training_set),
            draft / folder.HEAD_FILE,
        )
        manifest.write(draft)
    return Taught(results)


def pick(
    starter: Scorer, marked: Sequence[Text], unmarked: Sequence[Text], count: int, job: Job
) -> list[int]:
    """Places in `unmarked`, the most worth marking first."""
    marked, manifest = marked[:_MOST_TO_PICK_FROM], starter.manifest
    readings = list(starter.reader.read([*marked, *unmarked[:_MOST_TO_PICK_FROM]], job))
    head = unfitted_head(starter.tensors, manifest.features, readings, PRIORS[manifest.kind])
    return [
        at - len(marked) for at in pick_to_mark(head.views(readings), range(len(marked)), count)
    ]


def start_fine_tune(training_set: TrainingSet, recipe: Recipe, device: str, job: Job) -> "FineTune":
    from trainer.tuning.finetune import FineTune, TrainDevSplit

    training_set.check(recipe.name)
    fold = splits.folds(training_set.examples, _FOLDS, recipe.seed)
    train = _chosen(training_set.examples, ~np.isin(fold, _TEST_FOLDS + _DEV_FOLDS))
    dev = _chosen(training_set.examples, np.isin(fold, _DEV_FOLDS))
    return FineTune(
        recipe, TrainDevSplit(training_set.kind, training_set.criteria, train, dev), device, job
    )


def fine_tune(
    training_set: TrainingSet, recipe: Recipe, device: str, work: Path, target: Path, job: Job
) -> Taught:
    """Train, or go on from `work`. Once stopped, it still saves and tests the best epoch so far."""
    folder.check_free(target)
    try:
        tuning = start_fine_tune(training_set, recipe, device, job)
        finished = tuning.run(work)
    except (RuntimeError, AssertionError):
        if device == "cpu":
            raise
        job.notice("The GPU failed or ran out of memory, so training goes on with the CPU.")
        return fine_tune(training_set, recipe, "cpu", work, target, job)

    tested = np.isin(splits.folds(training_set.examples, _FOLDS, recipe.seed), _TEST_FOLDS)
    with folder.new_folder(target) as draft:
        learnt_from = f"{len(tuning.split.train)} marked texts"
        manifest = tuning.write(draft, training_set.name, learnt_from)
        learnt = [*tuning.split.train, *tuning.split.dev]
        unknown = np.full((len(learnt), len(training_set.criteria)), np.nan)
        head = tuning.network.head_tensors() | _learnt(learnt, unknown) | _topic(training_set)
        folder.write_tensors(head, draft / folder.HEAD_FILE)
        del tuning
        if recipe.style.clean:  # the papers' recipes are left as the papers have them
            manifest = allow_eight_bit(draft, learnt, Relay(job, "Speeding up", stoppable=False))
        # The saved int8 scorer is what is tested, since that is what the teacher will use.
        scores = np.full((len(tested), len(training_set.criteria)), np.nan)
        test = _chosen(training_set.examples, tested)
        scores[tested] = score_table(
            Scorer(draft, device), test, Relay(job, "Testing", stoppable=False)
        )
        results = _results(training_set, scores, tested.astype(int))
        replace(manifest, held_out=_figures(results), ranges=training_set.ranges).write(draft)
    return Taught(results, finished)


def score_table(scorer: Scorer, examples: Sequence[Example], job: Job) -> np.ndarray:
    scored = scorer.score([(example.text, example.source) for example in examples], job)
    return np.array([list(entry.scores.values()) for entry in scored])


def fair_scores(scorer: Scorer, texts: Sequence[Text], job: Job) -> list[dict[str, float] | None]:
    """Scores that owe nothing to a text's own mark; None where the scorer can give no such score."""
    names = [criterion.name for criterion in scorer.manifest.criteria]
    fair: list[dict[str, float] | None] = []
    for (text, _), scored in zip(texts, scorer.score(texts, job), strict=True):
        row = scorer.learnt.get(digest(text))
        if row is None:
            fair.append(scored.scores)
        else:
            fair.append(
                None if np.isnan(row).any() else dict(zip(names, row.tolist(), strict=True))
            )
    return fair


def _learnt(examples: Sequence[Example], held_out: np.ndarray) -> folder.Tensors:
    digests = np.array([digest(example.text) for example in examples], dtype=np.int64)
    return {"learnt.digests": digests, "learnt.scores": held_out}


def _topic(training_set: TrainingSet) -> folder.Tensors:
    topic = ClassTopic(
        [*(example.text for example in training_set.examples), *training_set.unmarked]
    ).topic
    return {
        "topic.words": np.array(list(topic), dtype=np.int64),
        "topic.weights": np.array(list(topic.values())),
    }


def _chosen(examples: Sequence[Example], wanted: np.ndarray) -> list[Example]:
    return [examples[at] for at in np.flatnonzero(wanted).tolist()]


def _results(training_set: TrainingSet, scores: np.ndarray, fold: np.ndarray) -> list[Result]:
    words = np.array([count_words(example.text) for example in training_set.examples])
    groups, results = [example.group for example in training_set.examples], []
    for criterion, marks, scored in zip(
        training_set.criteria, mark_table(training_set.examples).T, scores.T, strict=True
    ):
        marked = ~np.isnan(marks)
        rows = np.flatnonzero(marked & ~np.isnan(scored))
        if not len(rows):
            continue
        baseline = np.zeros(len(marks))
        for number in np.unique(fold[rows]):
            known, left_out = marked & (fold != number), fold == number
            baseline[left_out] = by_word_count(words[left_out], words[known], marks[known])
        scale = criterion.scale
        results.append(
            Result(
                criterion.name,
                scale,
                rows.tolist(),
                marks[rows].tolist(),
                scored[rows].tolist(),
                measure(marks[rows], scored[rows], scale),
                measure(marks[rows], baseline[rows].clip(scale.low, scale.high), scale),
                groups=by_group(marks[rows], scored[rows], [groups[at] for at in rows], scale),
            )
        )
    return results


def _figures(results: list[Result]) -> dict[str, dict[str, float]]:
    return {
        result.criterion: {
            name: value for name, value in asdict(result.scorer).items() if math.isfinite(value)
        }
        for result in results
    }
