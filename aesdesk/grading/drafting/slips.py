"""Next steps about accuracy, drawn from the corrections that the teacher lets stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from aesdesk.grading.corrections import KINDS, Correction
from aesdesk.grading.drafting.piece import Aspect, Piece, Remark, listed
from trainer.findings.finding import Decision
from trainer.findings.kinds import Error
from trainer.text.words import Span, word_spans

_SURE, _SURE_SPELLING = 0.75, 0.88  # a comment rests on surer ground than an underline
_MOST_RANKED = 200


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
# Within a kind: a pattern for the fix, and the opening and advice for errors that have such a fix.
_HABITS: dict[str, list[tuple[str, str, str]]] = {
    Error.CAPITAL: [
        (r"I(?:['’]\w+)?", "The word “I” is always a capital", "Read back, and check each one."),
    ],
    Error.APOSTROPHE: [
        (r"\w+n['’]t", "Put an apostrophe where letters are left out", "It stands for the o of “not”."),
        (r"[Ii]t['’]s", "“It is” shortens to “it’s”", "If you can say “it is”, use the apostrophe."),
    ],
    Error.ARTICLE: [
        ("[Aa]n", "Use “an” before a vowel sound", "Say the next word aloud to check."),
    ],
}  # fmt: skip


def slips(piece: Piece) -> Iterator[Remark]:
    by_kind: dict[str, list[Correction]] = defaultdict(list)
    for error in filter(_is_sure, piece.errors):
        if error.kind in _LESSONS:
            by_kind[error.kind].append(error)
    for kind, errors in by_kind.items():
        lesson = _LESSONS[kind]
        if kind in _HABITS:
            lesson, errors = _commonest_habit(lesson, errors, _HABITS[kind])
        times = Counter((error.fix or "").lower() for error in errors)
        # A slip that comes again is the one to learn, and one with none beside it is the clearest.
        ranked = sorted(
            errors[:_MOST_RANKED],
            key=lambda e: (
                e.over_limit,
                piece.errors_in(_around(piece, e)) > 1,
                -times[(e.fix or "").lower()],
                -e.finding.amount,
            ),
        )
        distinct = {(error.fix or "").lower()[:6]: error for error in reversed(ranked)}.values()
        shown = sorted(distinct, key=ranked.index)[: 3 if _stands_alone(ranked[0]) else 2]
        examples = listed([_example(piece, error) for error in shown])
        seen = f"{lesson.opening}: {'' if piece.choices.give_fixes else 'look at '}{examples}."
        # One slip is no habit, and is already marked in the text.
        weight = (
            lesson.weight + 0.08 * min(len(errors) - 2, 6) if errors[1:] else lesson.weight / 2.5
        )
        span = _around(piece, shown[0])
        yield Remark(
            KINDS[kind].name, lesson.aspect, weight, seen, span, lesson.advice, lesson.about
        )


def most_corrected(piece: Piece) -> Iterator[Remark]:
    """For errors that are many, but too mixed or too doubtful for a lesson on one kind."""
    marked = Counter(
        piece.sentence_at(max(error.start - (not error.written), 0))
        for error in piece.errors
        if not error.over_limit and error.kind != Error.SPACING
    )
    short = [span for span, count in marked.items() if count >= 3 and piece.length(span) <= 35]
    for span in sorted(short, key=lambda span: -marked[span])[:1]:
        seen = f"This sentence has {marked[span]} corrections: {piece.quote(span, 12)}."
        advice = "Write it out again with each one put right, then read it aloud."
        yield Remark("Rewrite a sentence", Aspect.GRAMMAR, 0.19, seen, span, advice)


def _is_sure(error: Correction) -> bool:
    if error.fix is None or error.finding.decision == Decision.CONFIRMED:
        return error.fix is not None
    if error.kind != Error.SPELLING:
        return error.finding.amount >= _SURE
    # "oune" may be one or ounce, and "everyones" has more likely lost an apostrophe than gained an s.
    doubtful = len(error.written) < 5 or error.written.lower() == f"{error.fix.lower()}s"
    return error.finding.amount >= _SURE_SPELLING and not doubtful


def _commonest_habit(
    lesson: _Lesson, errors: list[Correction], habits: Sequence[tuple[str, str, str]]
) -> tuple[_Lesson, list[Correction]]:
    """The narrower lesson, where most of the errors are of its sort."""
    for pattern, opening, advice in habits:
        own = [error for error in errors if re.fullmatch(pattern, error.fix or "")]
        if 2 * len(own) > len(errors):
            return replace(lesson, opening=opening, advice=advice), own
    return lesson, errors


def _stands_alone(error: Correction) -> bool:
    """Whether the word is wrong wherever it stands."""
    contraction = re.search("n['’]t$", error.fix or "") and error.kind == Error.APOSTROPHE
    return error.kind == Error.SPELLING or bool(contraction)


def _around(piece: Piece, error: Correction) -> Span:
    """The error with enough of its sentence to find it, and to see why it is one."""
    if _stands_alone(error):
        return error.start, error.end
    first, last = piece.sentence_at(max(error.start - (not error.written), 0))
    words = [(first + start, first + end) for start, end in word_spans(piece.text[first:last])]
    reach = 3 if error.kind in (Error.RUN_ON, Error.PUNCTUATION, Error.AGREEMENT) else 2
    before = [start for start, end in words if end <= error.start][-reach:]
    after = [end for start, end in words if start >= error.end][: reach - bool(before)]
    return min([error.start, *before]), max([error.end, *after])


def _example(piece: Piece, error: Correction) -> str:
    start, end = span = _around(piece, error)
    if not piece.choices.give_fixes:
        return piece.quote(span)
    mended, done = "", start
    for each in piece.errors:  # so that no error is left in what is held up as right
        inside = done <= each.start and each.end <= end and each.start < end
        if each is error or (inside and _is_sure(each) and not each.start < error.start < each.end):
            mended, done = f"{mended}{piece.text[done : each.start]}{each.fix}", each.end
    mended += piece.text[done:end]
    return f"{piece.quote(span)} → “{' '.join(mended.split())}”"
