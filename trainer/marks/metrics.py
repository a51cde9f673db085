"""Measures of agreement between marks and scores. Each is NaN where it is undefined."""

import math

import numpy as np

from trainer.marks.scales import Scale


def levels(values: np.ndarray, scale: Scale) -> np.ndarray:
    return np.array([scale.level(value) for value in values], dtype=float)


def kappa_of_levels(first: np.ndarray, second: np.ndarray) -> float:
    """Quadratic weighted kappa: 1 − E[(a − b)²] / (var a + var b + (mean a − mean b)²).

    This equals the confusion-matrix form with every level of the scale present.
    """
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance) if by_chance else math.nan


def qwk(marks: np.ndarray, scores: np.ndarray, scale: Scale) -> float:
    """Kappa in steps of the scale, so that half marks count as levels of their own."""
    return kappa_of_levels(levels(marks, scale), levels(scores, scale))


def qwk_interval(marks: np.ndarray, scores: np.ndarray, scale: Scale) -> tuple[float, float]:
    """The middle 90% of kappa over 500 seeded resamples of the essays."""
    first, second = levels(marks, scale), levels(scores, scale)
    draws = np.random.default_rng(0).integers(len(first), size=(500, len(first)))
    kappas = [k for d in draws if not math.isnan(k := kappa_of_levels(first[d], second[d]))]
    if not kappas:
        return math.nan, math.nan
    low, high = np.percentile(kappas, [5, 95])
    return float(low), float(high)


def mse(marks: np.ndarray, scores: np.ndarray) -> float:
    """mean((score − mark)²)"""
    return float(np.mean((scores - marks) ** 2))


def pearson(marks: np.ndarray, scores: np.ndarray) -> float:
    """cov(mark, score) / (sd mark · sd score)"""
    return float(np.corrcoef(marks, scores)[0, 1]) if marks.std() and scores.std() else math.nan


def smd(marks: np.ndarray, scores: np.ndarray) -> float:
    """Standardised mean difference: (mean score − mean mark) / √((var score + var mark) / 2)."""
    if len(marks) < 2:
        return math.nan
    pooled = math.sqrt((marks.var(ddof=1) + scores.var(ddof=1)) / 2)
    return float((scores.mean() - marks.mean()) / pooled) if pooled else math.nan
