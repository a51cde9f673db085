"""Fitting a quick head: seconds from ten marks, and still sound from thousands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trainer.checkpoint.folder import Tensors
from trainer.encoder.reading import Reading
from trainer.scoring.quick_head import STARTER, QuickHead, Views, raw_views

MOST_FOR_WEIGHTS = 1000  # marks used to weigh the kernels; more would only cost time
_FEWEST_USERS = 3  # of a key word, so that no pupil makes their own words count


@dataclass(frozen=True)
class Priors:
    """What is assumed before any mark is seen. Variances are shares of the marks' variance."""

    # The weights of the signs: the starter's score, vocabulary, length, and the class's points.
    prior: tuple[float, ...] = (0.9, 1, 0.5, 1.05)
    slope: float = 0.75
    kernels: tuple[float, ...] = (0.03, 0.08, 0.05, 0.01, 0.02, 0.02, 0.07, 0.09)  # as KERNELS
    noise: float = 0.2
    firmness: float = 6.0  # how many marks' worth of evidence those variances count for
    overshoot: float = 18.0  # extra stretch, fading with the number of marks


# The summary starter has seen the source, so it needs no help from length. Its two scores differ
# widely, and which one a criterion follows must be learnt from the first few marks.
PRIORS = {
    "essay": Priors(),
    "summary": Priors(prior=(1, 0, 0, 0), kernels=(0.03, 0.02, 0.02, 0.5, 0.02, 0.02, 0.02, 0.02)),
}


def unfitted_head(
    starter: Tensors, features: Sequence[str], readings: Sequence[Reading], priors: Priors
) -> QuickHead:
    """A head that has seen a class's texts, marked or not, and no mark yet."""
    tensors = {STARTER + name: tensor for name, tensor in starter.items()}
    tensors |= {"points.words": np.zeros(0, dtype=np.int64), "points.weights": np.zeros(0)}
    first_guess = _centred(tensors, features, readings, priors).views(readings).prior[:, 0]
    return _centred(tensors | _points(readings, first_guess), features, readings, priors)


def _points(readings: Sequence[Reading], quality: np.ndarray) -> Tensors:
    """The key words that the class's stronger texts share: a stand-in for a mark scheme's points."""
    used = [reading.key_words for reading in readings]
    words, which, users = np.unique(np.concatenate(used), return_inverse=True, return_counts=True)
    lean = np.bincount(which, np.repeat(quality - quality.mean(), list(map(len, used))))
    # What few texts use may lean one way by chance.
    weights, shared = lean * users / (users + 8) / len(readings), users >= _FEWEST_USERS
    return {"points.words": words[shared], "points.weights": weights[shared]}


def _centred(
    tensors: Tensors, features: Sequence[str], readings: Sequence[Reading], priors: Priors
) -> QuickHead:
    # What hardly varies in this class must not explode when it does vary in the next.
    floors: dict[str, float | np.ndarray] = {
        "signs": np.array([0.02, 0.2, 0.5, 0.05]),
        "starter": 0.02,
        "features": 0.3 * tensors[STARTER + "feature_spread"],
        "vectors": 1e-4,
    }
    tensors = dict(tensors)
    for name, view in raw_views(readings, tensors, features).items():
        tensors[f"{name}.mean"] = view.mean(0)
        tensors[f"{name}.spread"] = np.maximum(view.std(0), floors[name])
    tensors["prior.direction"] = np.array(priors.prior, dtype=float)
    tensors["prior.direction"][-1] *= len(readings) / (len(readings) + 20)  # a small class errs
    head = QuickHead(tensors, features)
    tensors["prior.direction"] /= max(head.views(readings).prior.std(), 1e-6)
    return head


def fit(head: QuickHead, views: Views, unit_marks: np.ndarray, priors: Priors) -> QuickHead:
    """`unit_marks` has a column per criterion, with NaN for a gap."""
    kernels = views.kernels(views)
    criteria = unit_marks.shape[1]
    coefficients = np.zeros((len(kernels), len(unit_marks), criteria))
    level, slope = np.zeros(criteria), np.zeros(criteria)
    for column, marks in enumerate(unit_marks.T):
        if len(marked := np.flatnonzero(~np.isnan(marks))):
            level[column], slope[column], coefficients[:, marked, column] = _fit_criterion(
                kernels[:, marked[:, None], marked], views.prior[marked, 0], marks[marked], priors
            )
    fitted = {f"marked.{name}": view.astype(np.float32) for name, view in vars(views).items()}
    fitted |= {"coefficients": coefficients, "level": level, "slope": slope}
    return QuickHead(head.tensors | fitted, head.features)


def _fit_criterion(
    kernels: np.ndarray, prior: np.ndarray, marks: np.ndarray, priors: Priors
) -> tuple[float, float, np.ndarray]:
    mean, spread = marks.mean(), max(marks.std(), 1e-6)
    standard = (marks - mean) / spread
    # The marked texts may spread more or less widely than the class, in marks and prior alike.
    slope = priors.slope / np.sqrt((len(prior) * prior.var() + 3) / (len(prior) + 3))
    residual = standard - slope * (prior - prior.mean())

    some = np.linspace(0, len(marks) - 1, min(len(marks), MOST_FOR_WEIGHTS)).astype(int)
    weights, noise = _weigh_kernels(kernels[:, some[:, None], some], residual[some], priors)
    inverse = np.linalg.inv(_covariance(kernels, weights, noise))
    alpha = inverse @ residual

    # A regression shrinks towards the mean, and a teacher does not: nobody would get top marks.
    left_out = standard - alpha / np.diag(inverse)
    shrunk_by = np.clip(1 / max(left_out.std(), 1e-6), 1, 1.5) - 1
    stretch = 1 + shrunk_by * (1 + priors.overshoot / (30 + len(marks)))
    gain = spread * stretch
    level = mean + gain * (alpha.sum() - slope * prior.mean())
    return level, gain * slope, gain * np.outer(weights, alpha)


def _covariance(kernels: np.ndarray, weights: np.ndarray, noise: float) -> np.ndarray:
    # The added 1 is a constant kernel: the level of the marks is uncertain too.
    return np.asarray(np.tensordot(weights, kernels, 1) + 1 + noise * np.eye(kernels.shape[1]))


def _weigh_kernels(
    kernels: np.ndarray, residual: np.ndarray, priors: Priors
) -> tuple[np.ndarray, float]:
    """The most probable variances under the marginal likelihood and gamma priors, by fixed point."""
    believed = np.array([*priors.kernels, priors.noise])
    variances = believed.copy()
    for _ in range(12):
        inverse = np.linalg.inv(_covariance(kernels, variances[:-1], variances[-1]))
        alpha = inverse @ residual
        explained = np.append(kernels @ alpha @ alpha, alpha @ alpha)
        spent = np.append(np.tensordot(kernels, inverse, 2), np.trace(inverse))
        variances = (variances * explained + priors.firmness) / (spent + priors.firmness / believed)
    return variances[:-1], variances[-1]


def pick_to_mark(views: Views, marked: Sequence[int], count: int) -> list[int]:
    """Unmarked texts that, with the marked ones, lie evenly across the class's predicted order.

    This beat picking the most informative texts, which are odd ones that mislead about the class.
    Each pick is far from those before it, so a teacher who stops early has still seen the range.
    """
    size = len(views.prior)
    rank = views.prior[:, 0].argsort().argsort()
    total = min(len(marked) + count, size)
    wanted = (np.arange(total) + 0.5) * size / total - 0.5
    for at in marked:
        wanted = np.delete(wanted, np.abs(wanted - rank[at]).argmin())
    taken = list(marked)
    while len(wanted):
        apart = (
            np.abs(wanted[:, None] - rank[taken]).min(1) if taken else -np.abs(wanted - size / 2)
        )
        distance = np.abs(rank - wanted[apart.argmax()])
        distance[taken] = np.inf
        taken.append(int(distance.argmin()))
        wanted = np.delete(wanted, apart.argmax())
    return taken[len(marked) :]
