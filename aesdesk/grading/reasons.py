"""An explanation of a scorer's outputs, in the marks of one of the teacher's criteria."""

from aesdesk.grading.rubric import RubricCriterion
from aesdesk.grading.suggesting import Suggester
from trainer.scoring.explanation import Explanation, Fact
from trainer.text.words import Span

_SLIGHT_SENTENCE, _SLIGHT_FACT = 0.002, 0.01  # shares of the range


def notable_sentences(
    explanation: Explanation, suggester: Suggester, criterion: RubricCriterion
) -> list[tuple[Span, float]]:
    """The fifth that raised the suggestion most and the fifth that lowered it most, with how far."""
    shifts = [(span, suggester.in_marks(criterion, shift)) for span, shift in explanation.sentences]
    shifts.sort(key=lambda entry: entry[1])
    count, slight = max(round(len(shifts) / 5), 1), _SLIGHT_SENTENCE * criterion.scale.span
    lowered = [entry for entry in shifts[:count] if entry[1] < -slight]
    return lowered + [entry for entry in shifts[-count:] if entry[1] > slight]


def fact_in_words(fact: Fact, suggester: Suggester, criterion: RubricCriterion) -> str:
    marks = suggester.in_marks(criterion, fact.shift)
    if abs(marks) < _SLIGHT_FACT * criterion.scale.span:
        return f"{fact.name}: {fact.words} That made little difference."
    return f"{fact.name}: {fact.words} That {'raised' if marks > 0 else 'lowered'} the suggestion."
