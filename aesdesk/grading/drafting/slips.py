"""Next steps about accuracy, drawn from the corrections that the teacher lets stand."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from aesdesk.grading.corrections import KINDS, Correction
from aesdesk.grading.drafting.piece import Aspect, Piece, Remark, listed
from trainer.findings.finding import Decision
from trainer.findings.kinds import Error
from trainer.text.words import Span, word_spans

_SURE, _SURE_SPELLING = 0.75, 0.88  # a comment rests on surer ground than an underline


@dataclass(frozen=True)
class _Lesson:
    aspect: Aspect
    weight: float
    opening: str
    advice: str
    about: str


_LESSONS: dict[str, _Lesson] = {
    Error.SPELLING: _Lesson(
        Aspect.CONVENTIONS, 0.36, "Check your spelling",
        "Practise each word, then look for others like it.", "spell",
    ),
    Error.CAPITAL: _Lesson(
        Aspect.CONVENTIONS, 0.36, "Check your capital letters",
        KINDS[Error.CAPITAL].explanation, "capital",
    ),
    Error.APOSTROPHE: _Lesson(
        Aspect.CONVENTIONS, 0.36, "Check your apostrophes",
        KINDS[Error.APOSTROPHE].explanation, "apostrophe",
    ),
    Error.CONFUSED: _Lesson(
        Aspect.CONVENTIONS, 0.4, "Watch for words that are easy to mix up",
        "When two words sound alike, stop and check which one you mean.", "homophone|sound alike",
    ),
    Error.PUNCTUATION: _Lesson(
        Aspect.CONVENTIONS, 0.25, "Check your punctuation",
        "Read your work aloud, and check each place where you pause.", "punctuation",
    ),
    Error.RUN_ON: _Lesson(
        Aspect.GRAMMAR, 0.45, "End one sentence before you start the next",
        "Where each half makes sense alone, put a full stop between them.",
        "run-on|comma splice|full stop",
    ),
    Error.AGREEMENT: _Lesson(
        Aspect.GRAMMAR, 0.42, "Match each verb to who or what does it",
        "Ask whether it is one or many: she walks, they walk.", "subject.{1,12}verb|agreement",
    ),
    Error.TENSE: _Lesson(
        Aspect.GRAMMAR, 0.36, "Check the form of your verbs",
        "Read each sentence aloud, and listen to how the verb ends.", r"\btense",
    ),
    Error.PLURAL: _Lesson(
        Aspect.GRAMMAR, 0.33, "Check singular and plural",
        "For each noun, ask whether you mean one or more than one.", "plural",
    ),
    Error.ARTICLE: _Lesson(
        Aspect.GRAMMAR, 0.3, "Check “a”, “an” and “the”",
        "Look at the small word before each noun as you read your work back.", r"\barticles\b",
    ),
}  # fmt: skip


def slips(piece: Piece) -> Iterator[Remark]:
    by_kind: dict[str, list[Correction]] = defaultdict(list)
    for error in piece.errors:
        least = _SURE_SPELLING if error.kind == Error.SPELLING else _SURE
        if error.kind == Error.SPELLING and len(error.written) < 5:  # "oune" may be one or ounce
            least = 1
        sure = error.finding.amount >= least or error.finding.decision == Decision.CONFIRMED
        if sure and error.kind in _LESSONS and error.fix is not None:
            by_kind[error.kind].append(error)
    for kind, errors in by_kind.items():
        lesson = _LESSONS[kind]
        surest = sorted(errors, key=lambda error: (error.over_limit, -error.finding.amount))
        distinct = {(error.fix or "").lower(): error for error in reversed(surest)}.values()
        shown = sorted(distinct, key=surest.index)[: 3 if kind == Error.SPELLING else 2]
        examples = listed([_example(piece, error) for error in shown])
        seen = f"{lesson.opening}: {'' if piece.choices.give_fixes else 'look at '}{examples}."
        # One slip is no habit, and is already marked in the text.
        weight = lesson.weight + (0.08 * min(len(errors) - 2, 6) if errors[1:] else -0.15)
        span = _around(piece, shown[0])
        yield Remark(
            KINDS[kind].name, lesson.aspect, weight, seen, span, lesson.advice, lesson.about
        )


def _around(piece: Piece, error: Correction) -> Span:
    """The error with enough of its sentence to find it, and to see why it is one."""
    if error.kind == Error.SPELLING:
        return error.start, error.end
    first, last = piece.sentence_at(max(error.start - (not error.written), 0))
    words = [(first + start, first + end) for start, end in word_spans(piece.text[first:last])]
    reach = 3 if error.kind in (Error.RUN_ON, Error.PUNCTUATION, Error.AGREEMENT) else 2
    before = [start for start, end in words if end <= error.start][-reach:]
    after = [end for start, end in words if start >= error.end][: reach - 1]
    return min([error.start, *before]), max([error.end, *after])


def _example(piece: Piece, error: Correction) -> str:
    start, end = span = _around(piece, error)
    if not piece.choices.give_fixes:
        return piece.quote(span)
    mended = f"{piece.text[start : error.start]}{error.fix}{piece.text[error.end : end]}"
    return f"{piece.quote(span)} → “{' '.join(mended.split())}”"
