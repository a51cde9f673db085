"""Why a suggestion is what it is, in words that a teacher could repeat to a parent."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median_low

from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Submission
from aesdesk.grading.rubric import RubricCriterion
from aesdesk.grading.suggesting import Suggester
from trainer.marks.scales import round_half_up, show
from trainer.scoring.explanation import (
    AMOUNT,
    GRAMMAR,
    PUNCTUATION,
    SPELLING,
    Explanation,
    Factor,
    Shift,
)
from trainer.text.words import Span

_SLIGHT_SHARE, _SLIGHT_STEP = 0.02, 0.2  # of the range and of a step: under either is no reason
_MOST_SENTENCES, _MOST_QUOTED, _LONGEST_QUOTE = 3, 5, 90
_SLIPS = {GRAMMAR: "Grammar", PUNCTUATION: "Punctuation and capitals"}
_PASSAGES = {
    "filler": ("Filler", "This seems to say little about the subject, so it earned nothing"),
    "nonsense": ("Sense", "This does not seem to make sense, so it earned nothing"),
    "unrelated passage": ("Off the subject", "This seems to be about something else"),
    "contradicts source": ("Against the source", "The source seems to say otherwise"),
}


@dataclass(frozen=True)
class Reason:
    title: str
    words: str
    spans: tuple[Span, ...]  # the evidence in the text
    marks: float  # how much higher the suggestion is for it

    @property
    def effect(self) -> str:
        size = show(round_half_up(abs(self.marks), 1 if abs(self.marks) >= 5 else 0.1))
        amount = "a little" if size == "0" else f"by about {size}"
        return f"{'raised' if self.marks > 0 else 'lowered'} it {amount}"


def standing(book: Gradebook, submission: Submission, criterion: RubricCriterion) -> str:
    """What the reasons are set against: the rubric's own words, and the rest of the class."""
    suggested = [
        book.suggester.suggest(each.outputs).get(criterion.key) for each in book.submissions
    ]
    known = [mark for mark in suggested if mark is not None]
    own = book.suggester.suggest(submission.outputs)[criterion.key]
    words = (
        [f"Your rubric says: “{descriptor}”"] if (descriptor := criterion.descriptor(own)) else []
    )
    if len(known) > 3:
        words.append(f"The usual suggestion in the class is {show(median_low(known))}.")
    return " ".join(words)


def reasons(
    explanation: Explanation,
    text: str,
    suggester: Suggester,
    criterion: RubricCriterion,
    outputs: Mapping[str, float],
) -> list[Reason]:
    """Only those that moved this suggestion, the weightiest first."""
    scale, now = criterion.scale, suggester.unrounded(criterion, outputs)
    slight = max(_SLIGHT_SHARE * scale.span, _SLIGHT_STEP * scale.step)

    def marks(shift: Shift) -> float:
        """Within the scale, so that nothing is said to have lowered full marks."""
        otherwise = {name: score - shift.get(name, 0) for name, score in outputs.items()}
        return now - suggester.unrounded(criterion, otherwise)

    found = [_of_factor(each, explanation, text, marks(each.shift)) for each in explanation.factors]
    for sign, title in ((1, "Strongest"), (-1, "Weakest")):
        sizes = sorted(
            ((sign * marks(shift), span) for span, shift in explanation.sentences), reverse=True
        )
        most = max(min(_MOST_SENTENCES, len(sizes) // 4), 1)
        if telling := [(size, span) for size, span in sizes[:most] if size >= slight / 2]:
            title += " sentences" if len(telling) > 1 else " sentence"
            spans, total = tuple(span for _, span in telling), sum(size for size, _ in telling)
            quoted = "\n".join(_quote(text, span) for span in sorted(spans))
            found.append(Reason(title, quoted, spans, sign * total))
    real = [reason for reason in found if reason and abs(reason.marks) >= slight]
    return sorted(real, key=lambda reason: -abs(reason.marks))


def _of_factor(factor: Factor, explanation: Explanation, text: str, marks: float) -> Reason | None:
    count, spans = len(factor.spans), factor.spans
    if factor.kind == AMOUNT:
        words = f"{explanation.words:,} words count, where {explanation.usual_words:,} is usual in the class."
        return Reason("Amount", words, (), marks)
    if marks > 0:  # a fault that seems to have helped is noise, and no reason
        return None
    if factor.kind == SPELLING:
        distinct = list(dict.fromkeys(text[start:end][:30] for start, end in spans))
        listed = ", ".join(distinct[:_MOST_QUOTED]) + (
            " and others" * (len(distinct) > _MOST_QUOTED)
        )
        words = "One word seems" if count == 1 else f"{count} words seem"
        return Reason("Spelling", f"{words} misspelt: {listed}.", spans, marks)
    if factor.kind in _SLIPS:
        slips = zip(spans, factor.fixes, strict=True)
        examples = list(dict.fromkeys(_mended(text, *slip) for slip in slips))[:_MOST_SENTENCES]
        words = "One slip" if count == 1 else f"{count} slips"
        words += ", such as:" if count > len(examples) else ":"
        return Reason(_SLIPS[factor.kind], "\n".join([words, *examples]), spans, marks)
    title, fault = _PASSAGES[factor.kind]
    quoted = "\n".join(_quote(text, span) for span in spans[:_MOST_SENTENCES])
    return Reason(title, f"{fault}:\n{quoted}", spans, marks)


def _quote(text: str, span: Span) -> str:
    words = " ".join(text[slice(*span)].split())
    if len(words) > _LONGEST_QUOTE:
        words = words[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"
    return f"“{words}”"


def _mended(text: str, span: Span, fix: str) -> str:
    """Before and after, with a word or two on each side."""
    start, end = span
    before = re.sub(r"(?s).*?((?:\S+\s+)?\S*)\Z", r"\1", text[max(start - 40, 0) : start], count=1)
    after = re.sub(r"(?s)(\S*(?:\s+\S+)?).*", r"\1", text[end : end + 40], count=1)
    written, right = (
        re.sub(r"\s+", " ", before + middle[:_LONGEST_QUOTE] + after)
        for middle in (text[start:end], fix)
    )
    return f"“{written}” → “{right}”"
