"""Why a text got its scores: what they become when one part of it is taken away or changed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from trainer.encoder.reading import Reading
from trainer.findings.alone import COPIED_RUN
from trainer.job import Job, Relay
from trainer.scoring.explanation import Explanation, Fact
from trainer.scoring.scorer import Scorer
from trainer.text.english1.cleaning import repeated_spans
from trainer.text.english1.features import text_features
from trainer.text.english1.overlap import copied_spans, left_out_spans
from trainer.text.english1.topics import without
from trainer.text.words import Span, count_words, is_blank, sentence_spans

_WORDS_READ = 30_000  # in all; a text that would take more has its sentences judged in groups
_CLASSMATES = 60
_FACTS = {
    "Length": ("words", "letters", "sentences", "vocabulary"),
    "Vocabulary": (
        "uncommon_share",
        "uncommon_words",
        "long_words",
        "word_length",
        "word_frequency",
    ),
    "Spelling": ("misspelt",),
}


def explain(
    scorer: Scorer, text: str, source: str, classmates: Sequence[str], job: Job
) -> Explanation:
    names = [criterion.name for criterion in scorer.manifest.criteria]
    read = _as_read(scorer, text, source)
    spans = _units(read)
    variants = [(read, source)] + [(without(read, [span]), source) for span in spans]
    readings = list(scorer.reader.read(variants, Relay(job, "Trying each sentence"), keep=False))
    whole, *lacking = (scorer.predict(reading, clipped=False) for reading in readings)

    # Taking any words away lowers a score, so each sentence is set against others of its length.
    losses = whole - np.array(lacking).reshape(len(spans), len(names))
    words = np.array([count_words(read[start:end]) for start, end in spans])
    shifts = losses - np.outer(words, losses.sum(0) / max(words.sum(), 1))
    return Explanation(
        [
            (span, dict(zip(names, row, strict=True)))
            for span, row in zip(spans, shifts.tolist(), strict=True)
        ],
        _facts(scorer, readings[0], classmates),
        copied_spans(text, source, COPIED_RUN),
        left_out_spans(text, source),
    )


def _as_read(scorer: Scorer, text: str, source: str) -> str:
    """With repeats blanked out, which would stand in for a sentence taken away, and padding."""
    repeats = repeated_spans(text) if scorer.manifest.style.clean else []
    for start, end in (*repeats, *scorer.unrelated(text, source)):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _units(text: str) -> list[Span]:
    spans = sentence_spans(text)
    size = math.ceil(len(spans) / max(_WORDS_READ // max(count_words(text), 1), 4)) or 1
    groups = [spans[first : first + size] for first in range(0, len(spans), size)]
    return [(group[0][0], group[-1][1]) for group in groups] if len(groups) > 1 else []


def _facts(scorer: Scorer, reading: Reading, classmates: Sequence[str]) -> list[Fact]:
    written = [text for text in classmates if not is_blank(text)]
    others = [text_features(text) for text in written[:: len(written) // _CLASSMATES + 1]]
    if len(others) < 3:
        return []
    usual = {name: median(features[name] for features in others) for name in others[0]}
    names, facts = [criterion.name for criterion in scorer.manifest.criteria], []
    for fact, features in _FACTS.items():
        changed = replace(reading, features=reading.features | {n: usual[n] for n in features})
        shift = scorer.predict(reading, clipped=False) - scorer.predict(changed, clipped=False)
        words = _in_words(fact, reading.features[features[0]], usual[features[0]])
        facts.append(Fact(fact, words, dict(zip(names, shift.tolist(), strict=True))))
    return facts


def _in_words(fact: str, own: float, usual: float) -> str:
    if fact == "Length":
        return (
            f"{math.expm1(own):,.0f} words, where {math.expm1(usual):,.0f} is usual in the class."
        )
    what = "less common words" if fact == "Vocabulary" else "words that seem misspelt"
    return f"{100 * own**2:.1f} {what} in each 100, where {100 * usual**2:.1f} is usual."
