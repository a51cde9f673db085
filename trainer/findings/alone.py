"""Checks on one text by itself."""

from trainer.findings.flag import Flag
from trainer.findings.language import check_language
from trainer.text.english1.cleaning import repeated_spans
from trainer.text.english1.overlap import copied_spans
from trainer.text.words import Span, count_words

FEWEST_WORDS = 15
_REPEATED_SHARE = 0.25
_COPIED_SHARE = 0.8
COPIED_RUN = 5


def check_alone(text: str, prompt: str, source: str) -> list[Flag]:
    words = count_words(text)
    if not words:
        return [Flag("blank", "There is nothing to score.")]
    flags = check_language(text)
    if words < FEWEST_WORDS and not flags:
        flags.append(Flag("too short", f"It has fewer than {FEWEST_WORDS} words."))

    def share(spans: list[Span]) -> float:
        return sum(count_words(text[start:end]) for start, end in spans) / words

    if (repeated := share(spans := repeated_spans(text))) >= _REPEATED_SHARE:
        reason = f"{repeated:.0%} of it repeats earlier passages."
        flags.append(Flag("repeated text", reason, tuple(spans)))
    for name, original in (("source", source), ("prompt", prompt)):
        if (
            original
            and (copied := share(spans := copied_spans(text, original, COPIED_RUN)))
            >= _COPIED_SHARE
        ):
            reason = f"{copied:.0%} of it is word for word from the {name}."
            flags.append(Flag(f"{name} copied", reason, tuple(spans)))
    return flags
