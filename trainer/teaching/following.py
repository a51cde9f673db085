"""Suggestions that follow a teacher's marks from the first: a quick fit that is never saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from trainer.findings.topic import ClassTopic
from trainer.job import Job
from trainer.marks.examples import Example, from_unit, to_unit
from trainer.scoring.heads import Inputs, Standardiser
from trainer.scoring.piece import Piece
from trainer.scoring.quick_head import Views
from trainer.scoring.scorer import Read, Scorer
from trainer.teaching import splits
from trainer.teaching.aims import Aim, Marked
from trainer.teaching.priors import Prior, after_teaching, prior_for
from trainer.teaching.quick_fit import Regression, in_pools, viewer_of
from trainer.text.english1.topics import Topic
from trainer.text.words import digest, is_blank

_MOST_REMEMBERED = 2500  # pieces, at about 40 kB each
_FEWEST_IN_CLASS = 8  # with fewer, earlier work helps to show what is typical


@dataclass(frozen=True)
class Followed:
    """Unrounded marks, with a column for each aim."""

    scores: (
        np.ndarray
    )  # for each piece; NaN if it is blank. A marked one's owes nothing to its mark
    left_out: np.ndarray  # the same for each marked piece; NaN for one of an earlier assignment
    fold: np.ndarray  # in which each of those was left out
    errors: np.ndarray  # the root mean squared error to expect on new pieces
    predict: Callable[[Sequence[Piece], Job], np.ndarray]  # for other pieces, which are not kept


class _Memory:
    """What two scorers make of pieces, so that one more mark reads nothing, even from disk."""

    def __init__(self, scorer: Scorer, starter: Scorer, points: tuple[str, ...]) -> None:
        self.scorer, self.starter, self.points = scorer, starter, points
        self._known: dict[Piece, tuple[Read, np.ndarray]] = {}
        self._topic: Topic = {}

    def set_topic(self, topic: Topic) -> None:
        if topic is not self._topic:
            self._topic, self._known = topic, {}

    def recall(
        self, pieces: Sequence[Piece], job: Job, keep: bool = True
    ) -> tuple[list[Read], np.ndarray]:
        """Each one's reading by the starter, and its outputs from the taught scorer, if any."""
        fresh = [piece for piece in dict.fromkeys(pieces) if piece not in self._known]
        reads = list(self.starter.read(fresh, job, self.points, self._topic, keep))
        outputs = [np.zeros(0)] * len(fresh)
        if not self.scorer.manifest.is_starter:
            scored = self.scorer.score(fresh, job, keep, topic=self._topic)
            outputs = [np.array(list(each.scores.values())) for each in scored]
        found = self._known | dict(zip(fresh, zip(reads, outputs, strict=True), strict=True))
        if keep:
            self._known = found if len(found) <= _MOST_REMEMBERED else {p: found[p] for p in pieces}
        return [found[p][0] for p in pieces], np.array([found[p][1] for p in pieces])


_memory_of = lru_cache(maxsize=1)(_Memory)
_digest = lru_cache(maxsize=_MOST_REMEMBERED)(digest)


@lru_cache(maxsize=1)
def _topic_of(texts: tuple[str, ...]) -> Topic:
    return ClassTopic(texts).topic


def follow(
    scorer: Scorer,
    starter: Scorer,
    aims: Sequence[Aim],
    marked: Sequence[Marked],
    pieces: Sequence[Piece],
    placement: tuple[float, float],
    job: Job,
    points: tuple[str, ...] = (),
) -> Followed:
    """`scorer` is the starter, or a taught scorer to start from. At least one piece has words.

    `placement` is the level and spread of marks to expect of the starter, as shares of a scale.
    """
    memory, criteria = _memory_of(scorer, starter, points), [aim.criterion for aim in aims]
    memory.set_topic(_topic_of(tuple(piece.text for piece in pieces)))
    # A row for each marked piece, and then for each of the rest.
    known = {each.piece: at for at, each in enumerate(marked) if not each.pool}
    rest = [p for p in dict.fromkeys(pieces) if p not in known and not is_blank(p.text)]
    everyone, pools = [each.piece for each in marked] + rest, [each.pool for each in marked]
    pools += [""] * len(rest)
    reads, taught = memory.recall(everyone, job)
    marks = np.full((len(everyone), len(aims)), np.nan)
    if marked:
        marks[: len(marked)] = to_unit(np.array([m.marks for m in marked], dtype=float), criteria)
    for row, each in enumerate(marked):  # a taught scorer agrees with what it was taught
        if (fair := scorer.learnt.get(_digest(each.piece.text))) is not None:
            taught[row] = np.where(np.isnan(fair), taught[row], fair)
            marks[row, [bool(aim.taught) for aim in aims]] = np.nan

    own = np.flatnonzero(np.array(pools) == "")
    typical = own if len(own) >= _FEWEST_IN_CLASS else np.arange(len(everyone))
    look = _Looking(starter, [reads[at] for at in typical], taught[typical])
    priors = [_prior(aim, scorer, starter, taught[typical], placement, points) for aim in aims]
    marks[empty := np.array([read.is_empty for read in reads])] = np.nan
    regression = Regression(in_pools(look(reads, taught), pools), marks, priors)
    posterior, errors = regression.posterior()
    # With no mark that is new to a taught scorer, its scores stand as they were tested.
    as_taught = [at for at, aim in enumerate(aims) if aim.taught and np.isnan(marks[:, at]).all()]

    def unit_scores(reads: Sequence[Read], taught: np.ndarray) -> np.ndarray:
        scores = posterior(look(reads, taught)).clip(0, 1)
        for at, read in enumerate(reads):
            if read.discounted:
                (whole,) = posterior(look([read], taught[[at]], whole=True))
                scores[at] = read.discount(whole, scores[at], starter.pipeline.credit)
        for at in as_taught:
            scores[:, at] = _taught_share(aims[at], scorer, taught).clip(0, 1)
        return scores

    def predict(others: Sequence[Piece], job: Job) -> np.ndarray:
        return from_unit(unit_scores(*memory.recall(others, job, keep=False)), criteria)

    fold = _folds(marked, len(everyone))
    left_out = regression.left_out(fold, job).clip(0, 1) * ~empty[:, None]
    scores = unit_scores(reads, taught)
    left_out[:, as_taught] = np.where(fold[:, None] < 0, np.nan, scores[:, as_taught])
    scores = np.where(np.isnan(left_out), scores, left_out)
    rows = known | {piece: at for at, piece in enumerate(rest, len(marked))}
    blank = np.full(len(aims), np.nan)
    return Followed(
        from_unit(np.array([scores[rows[p]] if p in rows else blank for p in pieces]), criteria),
        from_unit(left_out[: len(marked)], criteria),
        fold[: len(marked)],
        errors * [criterion.scale.span for criterion in criteria],
        predict,
    )


class _Looking:
    """Views as a quick fit has them, with a taught scorer's outputs before the starter's."""

    def __init__(self, starter: Scorer, reads: Sequence[Read], taught: np.ndarray) -> None:
        self._features = starter.manifest.features
        self._viewer = viewer_of(starter.network, self._inputs(reads, whole=False))
        self._taught = Standardiser.of(taught, 1e-6)

    def __call__(self, reads: Sequence[Read], taught: np.ndarray, whole: bool = False) -> Views:
        views = self._viewer(self._inputs(reads, whole))
        return replace(views, starter=np.hstack([self._taught(taught), views.starter]))

    def _inputs(self, reads: Sequence[Read], whole: bool) -> Inputs:
        readings = [read.whole if whole else read.counted for read in reads]
        return Inputs.of(readings, self._features, [read.evidence for read in reads])


def _taught_share(aim: Aim, scorer: Scorer, taught: np.ndarray) -> np.ndarray:
    outputs = taught[:, scorer.manifest.outputs.index(aim.taught)]
    return np.asarray((outputs - aim.ends[0]) / (aim.ends[1] - aim.ends[0]))


def _prior(
    aim: Aim,
    scorer: Scorer,
    starter: Scorer,
    taught: np.ndarray,
    placement: tuple[float, float],
    points: tuple[str, ...],
) -> Prior:
    column = scorer.manifest.outputs.index(aim.taught) if aim.taught else None
    if column is not None:
        unit = _taught_share(aim, scorer, taught)
        placement = float(unit.mean()), max(float(unit.std()), 0.01)
    manifest = starter.manifest
    prior = prior_for(manifest.kind, manifest.outputs, aim.output, bool(points), *placement)
    return after_teaching(prior, taught.shape[1], column)


def _folds(marked: Sequence[Marked], rows: int) -> np.ndarray:
    fold, own = np.full(rows, -1), [at for at, each in enumerate(marked) if not each.pool]
    if own:
        examples = [Example(m.piece.text, m.marks, pupil=m.pupil) for m in marked if not m.pool]
        fold[own] = splits.folds(examples, splits.fold_count(len(marked)), seed=0)
    return fold
