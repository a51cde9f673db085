"""Bringing several markers' marks to one standard, before any method learns from them.

Markers seldom share pieces, and a low average may mean a weak class. So the mark y that marker m
gave text x is modelled as

    y = level + slope · guess(x) + f(x) + b[m] + ε

with the quick fit's first guess and its Gaussian process f. The posterior of b is each marker's
harshness on work of the same quality. A mark at an end of the scale says only "at least" or "at
most", so it is replaced by its expected value beyond that end, and the fit is repeated.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from trainer.job import Job
from trainer.marks.examples import mark_table
from trainer.marks.markers import Harshness, Lean, student_t
from trainer.marks.scales import Scale
from trainer.scoring.heads import Inputs
from trainer.scoring.piece import Piece
from trainer.scoring.quick_head import Views
from trainer.scoring.scorer import Scorer
from trainer.teaching.picking import first_guess
from trainer.teaching.priors import Prior, prior_for
from trainer.teaching.quick_fit import viewer_of
from trainer.teaching.training_set import TrainingSet
from trainer.text.words import digest

_MOST_COMPARED = 1200  # texts; more would cost time and hardly move the answer
_VAGUE, _BETWEEN_MARKERS = 100, 10  # prior variances, in the kernels' units
_ROUNDS = 12


def even_out(
    training_set: TrainingSet, markers: Sequence[str], standard: str, starter: Scorer, job: Job
) -> tuple[TrainingSet, list[Harshness]]:
    """`markers` says who marked each example. With no `standard`, their average is the standard.

    The list has, for each criterion, the harshest marker first.
    """
    examples, manifest, who = training_set.examples, starter.manifest, np.array(markers)
    compared = _some_of_each(who)
    pieces = [Piece(examples[at].text, examples[at].source) for at in compared]
    readings = [read.counted for read in starter.read(pieces, job, (), {})]
    inputs = Inputs.of(readings, manifest.features)
    prior = prior_for(manifest.kind, manifest.outputs, "", False, 0, 1)
    covariance = _of_quality(viewer_of(starter.network, inputs)(inputs), pieces, prior)

    table, found = mark_table(examples), []
    for criterion, marks in zip(training_set.criteria, table.T, strict=True):
        scale, given = criterion.scale, ~np.isnan(marks[compared])
        rows = compared[given]
        if len(set(who[rows])) > 1:
            marks[rows], leans = allow_for_markers(
                covariance[np.ix_(given, given)], marks[rows], who[rows], scale
            )
            aim = leans[standard].amount if standard in leans else 0
            for marker, lean in sorted(leans.items(), key=lambda each: each[1].amount):
                count = int((~np.isnan(marks[who == marker])).sum())
                found.append(Harshness(marker, criterion.name, replace(lean, count=count)))
                marks[who == marker] += aim - lean.amount
            marks[:] = marks.round(2).clip(scale.low, scale.high)
    evened = tuple(
        replace(example, marks=tuple(None if np.isnan(mark) else mark for mark in row))
        for example, row in zip(examples, table.tolist(), strict=True)
    )
    return replace(training_set, examples=evened), found


def _some_of_each(who: np.ndarray) -> np.ndarray:
    names = sorted(set(who))
    chance, most = np.random.default_rng(0), _MOST_COMPARED // len(names)
    own = [chance.permutation(np.flatnonzero(who == name))[:most] for name in names]
    return np.sort(np.concatenate(own))


def _of_quality(views: Views, pieces: Sequence[Piece], prior: Prior) -> np.ndarray:
    """The covariance of the marks, if all were one marker's."""
    guess, believed = first_guess(views, prior), prior.variances
    texts = np.array([digest(piece.text) for piece in pieces])
    # Of what the model cannot see in a text, half is taken to be seen by both its markers.
    unseen = believed.noise * ((texts[:, None] == texts) + np.eye(len(texts))) / 2
    seen = np.tensordot(believed.kernels, views.kernels(views), 1)
    return np.asarray(_VAGUE * (1 + np.outer(guess, guess)) + seen + unseen)


def allow_for_markers(
    quality: np.ndarray, marks: np.ndarray, who: np.ndarray, scale: Scale
) -> tuple[np.ndarray, dict[str, Lean]]:
    """The marks as they would be on a scale with no ends, and each marker's lean."""
    names = sorted(set(who.tolist()))
    marked_by = (who[:, None] == names).astype(float)
    inverse = np.linalg.inv(quality + _BETWEEN_MARKERS * marked_by @ marked_by.T)
    precision, freedom = np.diag(inverse), max(len(marks) - len(names) - 1, 1)
    side = (marks >= scale.high).astype(int) - (marks <= scale.low)
    ends, centre = np.flatnonzero(side), marks.mean()
    free, doubt = marks - centre, np.zeros(len(marks))
    for _ in range(_ROUNDS):
        alpha = inverse @ free
        variance = max((free @ alpha + doubt @ precision) / freedom, scale.step**2 / 12)
        expected, spread = free - alpha / precision, np.sqrt(variance / precision)  # left out
        for at in ends:
            edge = marks[at] - centre - side[at] * scale.step / 2
            beyond, share = _tail(side[at] * (edge - expected[at]) / spread[at])
            free[at] = expected[at] + side[at] * beyond * spread[at]
            doubt[at] = share * spread[at] ** 2

    weights = _BETWEEN_MARKERS * (np.eye(len(names)) - 1 / len(names))  # against the average
    reach = weights @ marked_by.T @ inverse
    errors = np.sqrt(variance * np.diag(weights - reach @ marked_by @ weights))
    leans = {
        name: Lean(float(amount), student_t(freedom) * float(error), int(count))
        for name, amount, error, count in zip(
            names, reach @ free, errors, marked_by.sum(0), strict=True
        )
    }
    return marks + side * np.maximum(side * (free + centre - marks), 0), leans


def _tail(start: float) -> tuple[float, float]:
    """The mean and variance of a standard normal, above `start`."""
    if start > 5:  # too far out to divide by its area
        return start + 1 / start, 1 / start**2
    mean = NormalDist().pdf(start) / NormalDist().cdf(-start)
    return mean, 1 + mean * (start - mean)
