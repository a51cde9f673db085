"""What a summary means, laid over the starter's content score, which mostly follows its wording."""

from collections.abc import Sequence

from trainer.checkpoint.manifest import Manifest
from trainer.findings.points.judge import Contradiction
from trainer.text.words import count_words

CONTENT = "content"
# In standard deviations of the starter's scores: the content that goes with no point and with all
# of them, and how far from that line the scorer's own opinion may lie.
NO_POINTS, ALL_POINTS, LEEWAY = -1.2, 2.0, 0.7
PULL = 0.2  # towards the line, within the leeway


def false_share(text: str, against: Sequence[Contradiction]) -> float:
    """Of the text's words, each sentence counting by how surely it is false."""
    false = sum(each.sureness * count_words(text[slice(*each.span)]) for each in against)
    return false / count_words(text) if against else 0


def with_meaning(
    scores: dict[str, float],
    manifest: Manifest,
    text: str,
    against: Sequence[Contradiction],
    share: float | None,
) -> dict[str, float]:
    """`share` is that of the points' value which the text makes, if there are points.

    A taught scorer's criteria are the teacher's own, and are left as they were learnt.
    """
    if not manifest.is_starter or CONTENT not in scores:
        return scores
    mean, spread = manifest.reference[CONTENT]
    standing = (scores[CONTENT] - mean) / spread
    if share is not None:
        line = NO_POINTS + share * (ALL_POINTS - NO_POINTS)
        standing = line + min(max((1 - PULL) * (standing - line), -LEEWAY), LEEWAY)
    standing -= false_share(text, against) * max(standing - NO_POINTS, 0)
    scale = next(c.scale for c in manifest.criteria if c.name == CONTENT)
    return (
        scores | {CONTENT: scale.clip(mean + standing * spread)}
        if against or share is not None
        else scores
    )
