"""Which work a teacher should mark first."""

from collections.abc import Sequence

import numpy as np

from trainer.encoder.reading import Text
from trainer.job import Job
from trainer.scoring.heads import Inputs
from trainer.scoring.quick_head import Views
from trainer.scoring.scorer import Scorer
from trainer.teaching.priors import Prior, prior_for
from trainer.teaching.quick_fit import viewer_of

_MOST_TO_PICK_FROM = 1500


def pick(
    starter: Scorer, marked: Sequence[Text], unmarked: Sequence[Text], count: int, job: Job
) -> list[int]:
    """Places in `unmarked`, the most worth marking first."""
    marked, manifest = marked[:_MOST_TO_PICK_FROM], starter.manifest
    readings = list(starter.reader.read([*marked, *unmarked[:_MOST_TO_PICK_FROM]], job))
    inputs = Inputs.of(readings, manifest.features)
    prior = prior_for(manifest.kind, manifest.outputs, "", False, 0, 1)
    quality = first_guess(viewer_of(starter.network, inputs)(inputs), prior)
    return [at - len(marked) for at in pick_to_mark(quality, range(len(marked)), count)]


def first_guess(views: Views, prior: Prior) -> np.ndarray:
    return np.asarray(views.aspects @ (prior.chances @ prior.leanings))


def pick_to_mark(quality: np.ndarray, marked: Sequence[int], count: int) -> list[int]:
    """Unmarked texts that, with the marked ones, lie evenly across the class's predicted order.

    This beat picking the most informative texts, which are odd ones that mislead about the class.
    Each pick is far from those before it, so a teacher who stops early has still seen the range.
    """
    size = len(quality)
    rank = quality.argsort().argsort()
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
