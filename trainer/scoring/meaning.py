"""What a summary means, laid over the starter's scores, which mostly follow its wording."""

from trainer.checkpoint.manifest import Manifest
from trainer.findings.points.source_check import SourceCheck

CONTENT = "content"
# In standard deviations of the starter's scores: the content that goes with no point and with all
# of them, and how far from that line the scorer's own opinion may lie.
NO_POINTS, ALL_POINTS, LEEWAY = -1.2, 2.0, 0.7
PULL = 0.2  # towards the line, within the leeway
FAILED = -1.5  # the most for what is no summary of its source, however fluent


def with_meaning(
    scores: dict[str, float], manifest: Manifest, text: str, found: SourceCheck, share: float | None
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
    if found.against or share is not None:
        standing -= found.false_share(text) * max(standing - NO_POINTS, 0)
        scale = next(c.scale for c in manifest.criteria if c.name == CONTENT)
        scores = scores | {CONTENT: scale.clip(mean + standing * spread)}
    if not found.fails(text):
        return scores
    # The teacher's own points say better what the main ideas are.
    return scores | {
        name: min(scores[name], centre + FAILED * size)
        for name, (centre, size) in manifest.reference.items()
        if name != CONTENT or share is None or found.is_mostly_false(text)
    }
