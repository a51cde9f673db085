"""One strength and two next steps, chosen from all that is true of a piece by its marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

from aesdesk.grading.drafting.next_steps import next_steps
from aesdesk.grading.drafting.piece import Aspect, Piece, Remark, overlaps
from aesdesk.grading.drafting.strengths import strengths
from aesdesk.grading.drafting.stretch import STRETCH
from aesdesk.grading.rubric import RubricCriterion
from trainer.findings.finding import Family
from trainer.text.words import Span

STRENGTH, NEXT_STEP = "strength", "next step"

_CRITERION_WORDS = {
    Aspect.IDEAS: "argu|idea|content|evidence|reason|develop|thesis|claim|analy|support|task|focus",
    Aspect.ORGANISATION: "organi|structur|cohe|paragraph|link",
    Aspect.VOCABULARY: "vocab|word|phras|style|lexi|voice|language|expression",
    Aspect.GRAMMAR: "gramm|syntax|sentence|accura|spag|language|fluency",
    Aspect.CONVENTIONS: "convention|spell|punctuat|mechanic|accura|spag",
}
# Work with one of these flags has earned no praise, unless the teacher dismisses the flag.
_UNEARNED = (
    "blank", "too short", "not English", "keyword list", "scrambled", "off topic",
    "main ideas missed",
    "source copied", "prompt copied", "nonsense",
)  # fmt: skip
_LOW = 0.3  # as a share of a criterion's range
# Words with which a descriptor tells of what is wrong, as in "A few slips".
_FAULT = re.compile(
    r"^(?:simple|some|copied|leans|misses)\b"
    r"|\b(?:no|not|only|but|although|though|lack\w*|rarely|often|few|fewer|limited|little|frequent\w*"
    r"|weak\w*|poor\w*|occasional\w*|sometimes|minor|basic|attempts?|partly|partial\w*|may|somewhat"
    r"|inconsistent\w*|uneven\w*|unclear|vague|thin|repetitive|simplistic|adequate\w*|fair"
    r"|(?<!free of )(?<!free from )(?:slips?|errors?(?!.free)|mistakes?|lapses?))\b",
    re.IGNORECASE,
)
_LEVEL_NAME = re.compile(r"^(?:[^\s:]+ ){0,3}[^\s:]+: ")  # as in "Level 3: Clear paragraphs"
_ADVICE = re.compile(
    r"(?:[\w'’-]+, )?(?:please |next time,? )?"
    r"(?:add|check|use|try|remember|make sure|give|explain|show|include|start|end|read|split"
    r"|break|put|say|state|think|look|proofread|watch|avoid|choose|finish|back|support|answer)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Draft:
    kind: str  # STRENGTH or NEXT_STEP
    text: str
    span: Span | None  # the passage that it points at
    topic: str  # the same for every pupil with this comment, and fit to head a group of them
    edited: bool = False  # by the teacher

    @property
    def place(self) -> tuple[str, str]:
        """The same for an edit or a rewording of this draft."""
        return self.kind, self.topic


def draft_comments(piece: Piece, bank: Sequence[str] = ()) -> list[Draft]:
    """Fewer than three where the text gives no ground for more."""
    full = {key: piece.marks[key] for key in piece.marks.keys() - piece.short_of_full}
    possible_steps, possible_praise = _remarks(replace(piece, marks=full))
    standing = {aspect: _standing(piece, aspect) for aspect in Aspect}
    typical = fmean([share for share in standing.values() if share is not None] or [0])

    def lead(remark: Remark) -> float:
        """How far this side of the work is marked above the rest."""
        share = standing[remark.aspect]
        return 0 if share is None else share - typical

    def earned(remark: Remark) -> bool:
        share = standing[remark.aspect]
        return remark.aspect == Aspect.IDEAS or share is None or share > _LOW

    def rank(step: Remark) -> tuple[bool, float]:
        """The slightest general tasks come last, whatever the marks."""
        return step.general and step.weight < STRETCH, 1.5 * lead(step) - step.weight

    drafts, steps = [], sorted(possible_steps, key=rank)
    if not any(flag.kind in _UNEARNED for flag in piece.standing(Family.FLAG)):
        faults = [step for step in _two(steps) if not step.general]
        praise = [r for r in possible_praise if earned(r) and not any(_clash(f, r) for f in faults)]
        if best := max(praise, key=lambda r: r.weight + lead(r), default=None):
            drafts.append(Draft(STRENGTH, _tidied(best.seen), best.span, best.topic))
            steps = [step for step in steps if not _clash(step, best)]
    aimed = False
    for step in _two(steps):
        aim = "" if aimed else _next_level(piece, step.aspect)
        aimed = aimed or bool(aim)
        text = " ".join(filter(None, [step.seen, _banked(step, bank) or step.advice, aim]))
        drafts.append(Draft(NEXT_STEP, _tidied(text), step.span, step.topic))
    return drafts


@lru_cache(maxsize=2)
def _remarks(piece: Piece) -> tuple[list[Remark], list[Remark]]:
    """Kept, since a long text is slow to go through and each mark typed only reorders them."""
    return (next_steps(piece), strengths(piece)) if piece.words else ([], [])


def _clash(step: Remark, praise: Remark) -> bool:
    """No passage is both praised and faulted. A paragraph's first words only show where it is."""
    if not (step.span and praise.span) or step.topic == "Use paragraphs":
        return False
    return overlaps(step.span, [praise.span]) if step.general else step.span == praise.span


def _two(ranked: list[Remark]) -> list[Remark]:
    """The first, and the next. A step on another side of the work may pass a slightly greater one."""
    others = [
        step
        for step in ranked[1:]
        if step.topic != ranked[0].topic and (step.span != ranked[0].span or not step.span)
    ]
    varied = [
        step
        for step in others
        if step.aspect != ranked[0].aspect and step.weight >= max(STRETCH, others[0].weight - 0.35)
    ]
    return ranked[:1] + (varied or others)[:1]


def _tidied(comment: str) -> str:
    """A quotation's own question mark or full stop ends the sentence."""
    return re.sub(r'([?!]|[.?!]["”])”\.', r"\1”", comment)


def _marked(piece: Piece, aspect: Aspect) -> list[tuple[float, RubricCriterion]]:
    """The criteria about an aspect, each with its mark as a share of its range."""
    return [
        ((piece.marks[c.key] - c.scale.low) / c.scale.span, c)
        for c in (piece.rubric.criteria if piece.rubric else ())
        if c.key in piece.marks
        and re.search(_CRITERION_WORDS[aspect], f"{c.name} {c.output}", re.IGNORECASE)
    ]


def _standing(piece: Piece, aspect: Aspect) -> float | None:
    shares = [share for share, _ in _marked(piece, aspect)]
    return fmean(shares) if shares else None


def _next_level(piece: Piece, aspect: Aspect) -> str:
    """The nearest level above the mark that describes something to aim for, not a fault."""
    for _, criterion in sorted(_marked(piece, aspect), key=lambda marked: marked[0])[:1]:
        for mark, level in sorted(criterion.levels):
            descriptor = _LEVEL_NAME.sub("", level.strip())
            # Whatever its words, a level in the bottom third describes work that falls short.
            worthy = 3 * (mark - criterion.scale.low) > criterion.scale.span
            above = mark > piece.marks[criterion.key]
            if above and worthy and " " in descriptor and not _FAULT.search(descriptor):
                return f"To move up in {criterion.name}, aim for: “{descriptor}”"
    return ""


def _banked(step: Remark, bank: Sequence[str]) -> str:
    """The teacher's own advice on this very step. Praise and verdicts might not be true here."""
    for comment in bank if step.about else ():
        # A quotation, or "here", belongs to the passage for which the comment was written.
        advises = _ADVICE.match(comment) and not re.search(r'["“]|\bhere\b', comment)
        if advises and re.search(step.about, comment, re.IGNORECASE):
            return comment if comment.endswith((".", "!", "?")) else f"{comment}."
    return ""
