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
from trainer.marks.agreement import (
    Result,
    Taught,
    result_of,
)
from trainer.marks.aspects import likely_output
from trainer.marks.examples import Example, from_unit, mark_table, to_unit
from trainer.scoring.contents import QUICK, Contents, Extras, Learnt
from trainer.scoring.heads import Inputs, WordWeights
from trainer.scoring.piece import Piece
from trainer.scoring.quick_head import QuickHead
from trainer.scoring.scorer import Read, Scorer
from trainer.teaching import splits
from trainer.teaching.eight_bit import allow_eight_bit
from trainer.teaching.priors import prior_for
from trainer.teaching.quick_fit import Regression, in_pools, viewer_of
from trainer.teaching.training_set import TrainingSet
from trainer.text.english1.topics import Topic
from trainer.text.words import count_words, digest
from trainer.tuning.fallback import Way, with_fallbacks
from trainer.tuning.recipes import Recipe

if TYPE_CHECKING:
    from trainer.tuning.finetune import FineTune

_TEST_FOLDS, _DEV_FOLDS, _FOLDS = (0, 1, 2), (3, 4), 20  # 15% to test and 10% to pick the epoch


def quick_fit(
    training_set: TrainingSet, starter: Scorer, target: Path, job: Job, seed: int = 0
) -> Taught:
    """Learn from every mark. The results come from folds that each left some marks out."""
    training_set.check("quick")
    folder.check_free(target)
    examples, manifest, points = training_set.examples, starter.manifest, training_set.points
    topic, source = _topic(training_set), examples[0].source
    pieces = [Piece(e.text, e.source) for e in examples]
    pieces += [Piece(text, source) for text in training_set.unmarked]
    pools = [example.pool for example in examples] + [""] * len(training_set.unmarked)
    reads = list(starter.read(pieces, job, points, topic))

    def inputs(chosen: Sequence[Read]) -> Inputs:
        readings = [read.counted for read in chosen]
        return Inputs.of(readings, manifest.features, [read.evidence for read in chosen])

    typical = [read for read, pool in zip(reads, pools, strict=True) if not pool] or reads
    viewer = viewer_of(starter.network, inputs(typical))
    marks = np.full((len(pieces), len(training_set.criteria)), np.nan)
    marks[: len(examples)] = to_unit(mark_table(examples), training_set.criteria)
    priors = [
        prior_for(
            manifest.kind, manifest.outputs, likely_output(criterion.name, "", manifest.outputs),
            bool(points), float(np.nanmean(column)), float(np.nanstd(column)),
        )
        for criterion, column in zip(training_set.criteria, marks.T, strict=True)
    ]  # fmt: skip
    marks[empty := np.array([read.is_empty for read in reads])] = np.nan
    regression = Regression(in_pools(viewer(inputs(reads)), pools), marks, priors)
    fold = splits.folds(examples, splits.fold_count(len(examples)), seed)
    unmarked = np.full(len(training_set.unmarked), -1)
    held_out = regression.left_out(np.concatenate([fold, unmarked]), job) * ~empty[:, None]
    held_out = from_unit(held_out[: len(examples)].clip(0, 1), training_set.criteria)
    # Earlier assignments' marks help it learn, but it is this one that it is tested on.
    own = np.array([not example.pool for example in examples])
    tested = np.where((own | ~own.any())[:, None], held_out, np.nan)
    results = _results(training_set, tested, fold)

    head = QuickHead(viewer, regression.posterior()[0])
    extras = _extras(starter.contents.extras, examples, held_out, topic)
    manifest = replace(
        manifest,
        name=training_set.name,
        criteria=training_set.criteria,
        head=QUICK,
        recipe={"name": "quick", "title": "Quick fit"} | asdict(priors[0].variances),
        trained_on=f"{len(examples)} marked texts",
        seed=seed,
        held_out=_figures(results),
        reference={},
        ranges=training_set.ranges,
        points=points,
        libraries=library_versions(),
    )
    with folder.new_folder(target) as draft:
        folder.copy_files(folder.ENCODER_FILES, starter.files.folder, draft)
        Contents(head, extras, starter.contents.changed).write(draft)
        manifest.write(draft)
    return Taught(results)


def start_fine_tune(
    training_set: TrainingSet, recipe: Recipe, device: str, job: Job, recompute: bool = False
) -> "FineTune":
    from trainer.tuning.finetune import FineTune, TrainDevSplit

    training_set.check(recipe.name)
    fold = splits.folds(training_set.examples, _FOLDS, recipe.seed)
    train = _chosen(training_set.examples, ~np.isin(fold, _TEST_FOLDS + _DEV_FOLDS))
    dev = _chosen(training_set.examples, np.isin(fold, _DEV_FOLDS))
    split = TrainDevSplit(training_set.kind, training_set.criteria, train, dev)
    return FineTune(recipe, split, device, job, recompute)


def fine_tune(
    training_set: TrainingSet, recipe: Recipe, device: str, work: Path, target: Path, job: Job
) -> Taught:
    """Train, or go on from `work`. Once stopped, it still saves and tests the best epoch so far."""
    folder.check_free(target)

    def train(way: Way) -> tuple["FineTune", bool, str]:
        tuning = start_fine_tune(training_set, recipe, way.device, job, way.recompute)
        return tuning, tuning.run(work), way.device

    tuning, finished, device = with_fallbacks(train, device, job)
    tested = np.isin(splits.folds(training_set.examples, _FOLDS, recipe.seed), _TEST_FOLDS)
    with folder.new_folder(target) as draft:
        learnt_from = f"{len(tuning.split.train)} marked texts"
        manifest = tuning.write(draft, training_set.name, learnt_from)
        learnt = [*tuning.split.train, *tuning.split.dev]
        unknown = np.full((len(learnt), len(training_set.criteria)), np.nan)
        extras = _extras(Extras(tuning.screen), learnt, unknown, _topic(training_set))
        Contents(tuning.network.head(), extras).write(draft)
        del tuning
        if not recipe.is_from_a_paper:
            manifest = allow_eight_bit(draft, learnt, Relay(job, "Speeding up", stoppable=False))
        # The saved int8 scorer is what is tested, since that is what the teacher will use.
        scores = np.full((len(tested), len(training_set.criteria)), np.nan)
        test = _chosen(training_set.examples, tested)
        scores[tested] = score_table(
            Scorer(draft, device), test, Relay(job, "Testing", stoppable=False)
        )
        results = _results(training_set, scores, tested.astype(int))
        manifest = replace(manifest, ranges=training_set.ranges, points=training_set.points)
        replace(manifest, held_out=_figures(results)).write(draft)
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


def _extras(
    base: Extras, examples: Sequence[Example], held_out: np.ndarray, topic: Topic
) -> Extras:
    digests = np.array([digest(example.text) for example in examples], dtype=np.int64)
    words = WordWeights(np.array(list(topic), dtype=np.int64), np.array(list(topic.values())))
    return replace(base, learnt=Learnt(digests, held_out), topic=words)


def _topic(training_set: TrainingSet) -> Topic:
    own = [example.text for example in training_set.examples if not example.pool]
    return ClassTopic([*own, *training_set.unmarked]).topic


def _chosen(examples: Sequence[Example], wanted: np.ndarray) -> list[Example]:
    return [examples[at] for at in np.flatnonzero(wanted).tolist()]


def _results(training_set: TrainingSet, scores: np.ndarray, fold: np.ndarray) -> list[Result]:
    examples = training_set.examples
    words = np.array([count_words(example.text) for example in examples])
    tested = (~np.isnan(mark_table(examples)) & ~np.isnan(scores)).any(0)
    return [
        result_of(criterion, examples, words, place, scores[:, place], fold)
        for place, criterion in enumerate(training_set.criteria)
        if tested[place]
    ]


def _figures(results: list[Result]) -> dict[str, dict[str, float]]:
    return {
        result.criterion: {
            name: value for name, value in asdict(result.scorer).items() if math.isfinite(value)
        }
        for result in results
    }
