"""Work so unlike what a scorer learnt from that its score means little."""

from collections.abc import Mapping

from trainer.findings.flag import Flag

# Feature: the limits in standard deviations, and what lies below and above them.
_LIMITS = {
    "words": (-9, "much shorter", 4.5, "much longer"),
    "word_length": (-7, "made of much shorter words", 7, "made of much longer words"),
    "misspelt": (-99, "", 10, "far fuller of unknown words"),
    "variety": (-9, "far more repetitive", 99, ""),
    "sentence_length": (-6, "made of much shorter sentences", 99, ""),
}


def check_familiar(standard: Mapping[str, float]) -> list[Flag]:
    """`standard` holds the text's features, in standard deviations of the scorer's own texts."""
    for name, (low, below, high, above) in _LIMITS.items():
        if not low <= (value := standard.get(name, 0)) <= high:
            reason = f"It is {below if value < low else above} than what the scorer learnt from."
            return [Flag("unfamiliar", f"{reason} Do not rely on the score.")]
    return []
