"""What a summary adds to its source: its own words, its own order, and its choice of ideas.

Saved scorers name the features they use, so a definition here must never change: add a new name.
"""

import math
from itertools import pairwise

import numpy as np

from trainer.text.english1.features import KNOWN_ZIPF, zipf
from trainer.text.english1.overlap import Source, ideas, ideas_in_order, indexed
from trainer.text.words import plain_words, sentence_spans

REWORDING_FEATURES = (
    "root_words", "root_own_words", "root_copied", "root_own_vocabulary", "root_source_ideas",
    "root_reworded_ideas", "root_own_ideas", "central_ideas", "passing_ideas", "source_covered",
    "reasons", "steps", "citing", "personal", "closeness", "closest", "furthest", "first_closeness",
    "last_closeness", "new_frequency", "new_uncommon", "new_misspelt", "own_small_words",
    "kept_order", "new_links", "new_pairs",
)  # fmt: skip

_CUES = {
    "reasons": "because so since therefore thus cause caused causes result due order leading led",
    "steps": "first second third then next finally lastly also another after before eventually "
    "additionally furthermore",
    "citing": "text paragraph states stated says said according author article passage quote "
    "evidence shows example story",
    "personal": "i you my your we",
}


def rewording_features(text: str, source_text: str) -> dict[str, float]:
    if not source_text:
        return dict.fromkeys(REWORDING_FEATURES, 0.0)
    source, words = indexed(source_text), plain_words(text)
    own = [word for word, lifted in zip(words, source.copied(words, 3), strict=True) if not lifted]
    used, distinct = ideas(words), set(own)
    counts = {
        "root_words": len(words),
        "root_own_words": len(own),
        "root_copied": len(words) - len(own),
        "root_own_vocabulary": len(distinct),
        "root_source_ideas": len(used & source.ideas),
        "root_reworded_ideas": len(ideas(own) & source.ideas),
        "root_own_ideas": len(used - source.ideas),
    }
    uses = [source.uses[idea] for idea in used]
    new = [zipf(word) for word in sorted(set(words)) if (word,) not in source.ngrams[1]]
    known = [frequency for frequency in new if frequency >= KNOWN_ZIPF]
    return {
        **{name: math.sqrt(count) for name, count in counts.items()},
        **{cue: math.log1p(len(distinct.intersection(_CUES[cue].split()))) for cue in _CUES},
        "central_ideas": math.log1p(sum(count >= 3 for count in uses)),
        "passing_ideas": math.log1p(sum(0 < count < 3 for count in uses)),
        "source_covered": sum(uses) / max(source.uses.total(), 1),
        "new_frequency": sum(known) / len(known) if known else 6.0,
        "new_uncommon": math.log1p(sum(frequency < 4.6 for frequency in known)),
        "new_misspelt": math.sqrt((len(new) - len(known)) / max(len(words), 1)),
        "own_small_words": math.log1p(sum(zipf(word) > 5.6 for word in distinct)),
        **_closeness(text, source),
        **_order(words, source),
    }


def _closeness(text: str, source: Source) -> dict[str, float]:
    """How like each sentence is to its nearest one in the source."""

    def nearest(own: set[str]) -> float:
        cosines = (len(own & s) / math.sqrt(len(own) * len(s) or 1) for s in source.sentence_ideas)
        return max(cosines, default=0.0)

    near = [nearest(ideas(plain_words(text[a:b]))) for a, b in sentence_spans(text)] or [0.0]
    return {
        "closeness": float(np.mean(near)),
        "closest": max(near),
        "furthest": min(near),
        "first_closeness": near[0],
        "last_closeness": near[-1],
    }


def _order(words: list[str], source: Source) -> dict[str, float]:
    """Whether ideas follow each other as in the source, which swapping small words cannot hide."""
    pairs = list(pairwise(ideas_in_order(words)))
    new = set(pairs) - source.neighbours
    return {
        "kept_order": sum(pair in source.neighbours for pair in pairs) / max(len(pairs), 1),
        "new_links": math.log1p(sum(source.ideas.issuperset(pair) for pair in new)),
        "new_pairs": math.sqrt(len(new)),
    }
