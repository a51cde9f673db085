"""Train a bundled scorer: python -m trainer.starters.bundle essay|summary CORPORA OUT --work FOLDER

Run it again with the same work folder to go on after an interruption.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from trainer.checkpoint import folder
from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.devices import choose_device
from trainer.job import Job
from trainer.marks import metrics
from trainer.marks.examples import Example, mark_table, to_unit
from trainer.scoring.heads import FEATURE_LIMIT, feature_table, with_waves
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.teaching.eight_bit import allow_eight_bit
from trainer.teaching.teaching import score_table
from trainer.tuning.finetune import FineTune, TrainDevSplit
from trainer.tuning.loop import Part
from trainer.tuning.recipes import RECOMMENDED

_BASE = "sentence-transformers/all-MiniLM-L6-v2"
ESSAY_RECIPE = replace(
    RECOMMENDED, name="bundled-essay", title="Fine-tuned with the R² loss", base=_BASE, loss="r2",
    epochs=3, rate=1.2e-4, head_rate=1.5e-3, frozen_layers=1, stretch=False,
)  # fmt: skip
SUMMARY_RECIPE = replace(
    RECOMMENDED, name="bundled-summary", title="Fine-tuned with the summary paper's head",
    base=_BASE, style=ReadingStyle(marks_copied=True), epochs=3, batch=16, head_rate=1e-3,
    hidden=256, sigmoid=False, stretch=False,
)  # fmt: skip

# All chosen on dev essays.
_RIDGE_PENALTY, _FEATURE_GAIN, _RIDGE_SHARE, _TRAITS_IN_OVERALL = 3000, 8, 0.5, 0.3
_VOCABULARY_IN_OVERALL, _OVERALL_SLOPE = 0.2, 0.7
_LOGIT_SLOPE = 4.28  # the sigmoid's inverse is close to a line over the marks that occur
# Chosen on training summaries, with each source held out in turn.
_WAVES, _WAVE_FREQUENCY, _WAVE_PENALTY, _FEATURES_SHARE = 400, 0.4, 20, 0.6


class _Printer(Job):
    def progress(self, done: int, total: int, stage: str) -> None:
        if done % 100 == 0:
            print(f"{stage}: {done} of {total}", flush=True)

    def partial(self, result: Any) -> None:
        print(result, flush=True)


def finish_essay_head(scorer: Scorer, train: Sequence[Example]) -> folder.Tensors:
    """Average the trained head with a ridge regression on a lower layer, which overfits less.

    Then mix the traits into `overall`, which by itself has seen only ASAP 2.0's holistic marks.
    Those essays are all long, so `overall` also gets more weight on vocabulary, which carries over
    to other tasks, and a gentler slope, or a class of short answers would bunch at the floor.
    """
    head = dict(scorer.tensors)
    readings = list(scorer.reader.read([(example.text, "") for example in train], Job()))
    lower = np.array([reading.layers[0] for reading in readings], dtype=float)
    features = feature_table([reading.features for reading in readings], scorer.manifest.features)
    features = (features - head["feature_mean"]) / head["feature_spread"]
    scales = np.concatenate([1 / lower.std(0), np.full(features.shape[1], _FEATURE_GAIN)])
    inputs = np.hstack([lower, features.clip(-FEATURE_LIMIT, FEATURE_LIMIT)]) * scales

    weights, biases = [], []
    for column in to_unit(mark_table(train), scorer.manifest.criteria).T:
        marked = ~np.isnan(column)
        targets, mean = _LOGIT_SLOPE * (column[marked] - 0.5), inputs[marked].mean(0)
        centred = inputs[marked] - mean
        gram = centred.T @ centred + _RIDGE_PENALTY * np.eye(len(scales))
        solved = np.linalg.solve(gram, centred.T @ targets)
        weights.append(_RIDGE_SHARE * solved * scales)
        biases.append(_RIDGE_SHARE * (targets.mean() - mean @ solved))
    head["lower.weight"], on_features = np.hsplit(np.array(weights), [lower.shape[1]])
    head["output.weight"] = (1 - _RIDGE_SHARE) * head["output.weight"]
    head["output.weight"][:, lower.shape[1] :] += on_features
    head["output.bias"] = (1 - _RIDGE_SHARE) * head["output.bias"] + biases

    parts = [head[name] for name in ("lower.weight", "output.weight", "output.bias")]
    for part in parts:
        part[0] += _TRAITS_IN_OVERALL * (part[1:].mean(0) - part[0])
    vocabulary = lower.shape[1] + scorer.manifest.features.index("vocabulary")
    head["output.weight"][0, vocabulary] += _VOCABULARY_IN_OVERALL
    for part in parts:
        part[0] *= _OVERALL_SLOPE
    return head


def finish_summary_head(
    head: folder.Tensors, features: Sequence[str], train: Part
) -> folder.Tensors:
    """Blend in a kernel regression on the features alone.

    The encoder learns the topics of its four sources, and these features cannot.
    """
    table = feature_table([text.features for text in train.texts], features)
    table = (table - head["feature_mean"]) / head["feature_spread"]
    random = np.random.default_rng(0)
    head = head | {
        "waves.frequency": random.normal(
            0, _WAVE_FREQUENCY / np.sqrt(len(features)), (len(features), _WAVES)
        ),
        "waves.phase": random.uniform(0, 2 * np.pi, _WAVES),
    }
    inputs, marks = with_waves(table.clip(-FEATURE_LIMIT, FEATURE_LIMIT), head), train.unit_marks
    # Slopes come from within each source: four sources cannot show why one is marked above another.
    within, pools = inputs.copy(), np.array(train.pools)
    for pool in set(train.pools):
        within[pools == pool] -= inputs[pools == pool].mean(0)
    gram = within.T @ within + _WAVE_PENALTY * np.eye(inputs.shape[1])
    weights = np.linalg.solve(gram, within.T @ marks)
    level = (marks - inputs @ weights).mean(0)
    own, kept = _FEATURES_SHARE, 1 - _FEATURES_SHARE
    return head | {
        "waves.weight": own * weights.T,
        "output.weight": kept * head["output.weight"],
        "output.bias": kept * head["output.bias"] + own * level,
    }


def _describe(scorer: Scorer, dev: Sequence[Example], test: Sequence[Example]) -> None:
    """Add the held-out figures, and what scores are typical, to the manifest."""
    typical, scores = score_table(scorer, dev, Job()), score_table(scorer, test, Job())
    held_out, reference = {}, {}
    for at, criterion in enumerate(scorer.manifest.criteria):
        marked = ~np.isnan(mark_table(test)[:, at])
        pair = mark_table(test)[marked, at], scores[marked, at]
        held_out[criterion.name] = {
            "count": int(marked.sum()),
            "mse": metrics.mse(*pair),
            "pearson": metrics.pearson(*pair),
            "qwk": metrics.qwk(*pair, criterion.scale),
        }
        reference[criterion.name] = [float(np.median(typical[:, at])), float(typical[:, at].std())]
    replace(scorer.manifest, held_out=held_out, reference=reference).write(scorer.path)


def bundle(kind: str, data: Path, out: Path, work: Path) -> None:
    folder.check_free(out)
    if kind == "essay":
        recipe, criteria = ESSAY_RECIPE, corpora.ESSAY_CRITERIA
        splits = [corpora.ellipse(data), corpora.asap2(data)]
        name, corpus, licence = "essays", "essays of ELLIPSE and ASAP 2.0", "CC BY-NC-SA 4.0"
    else:
        recipe, criteria = SUMMARY_RECIPE, corpora.SUMMARY_CRITERIA
        splits = [corpora.commonlit(data)]
        name, corpus, licence = "summaries", "CommonLit summaries", "MIT and Apache 2.0"
    train, dev, test = (
        [example for split in splits for example in getattr(split, part)]
        for part in ("train", "dev", "test")
    )
    tuning = FineTune(
        recipe, TrainDevSplit(kind, criteria, train, dev), choose_device()[0], _Printer()
    )
    tuning.run(work)
    with folder.new_folder(out) as draft:
        tuning.write(draft, f"Starter for {name}", f"{len(train):,} {corpus}", licence)
        allow_eight_bit(draft, dev, Job())
        scorer = Scorer(draft, kept=work / "readings")
        if kind == "essay":
            head = finish_essay_head(scorer, train)
        else:
            head = finish_summary_head(scorer.tensors, scorer.manifest.features, tuning.loop.train)
        folder.write_tensors(head, draft / folder.HEAD_FILE)
        allow_eight_bit(draft, dev, Job())  # again, since the head has changed
        _describe(Scorer(draft, kept=work / "readings"), dev, test)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("essay", "summary"))
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    given = parser.parse_args()
    bundle(given.kind, given.corpora, given.out, given.work)
