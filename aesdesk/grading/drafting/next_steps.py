"""What a pupil could do next. Each says what the text shows, then what to do about it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from aesdesk.grading.drafting.piece import Aspect, Piece, Remark, listed, overlaps
from aesdesk.grading.drafting.slips import most_corrected, slips
from aesdesk.grading.drafting.stretch import OTHER_SIDE_ADVICE, OTHER_SIDE_STEP, WEIGHS, stretch
from aesdesk.grading.drafting.style import style
from aesdesk.grading.outline import missing_parts
from trainer.findings.finding import Family
from trainer.findings.kinds import Part
from trainer.text.tokens import STOPS

_LONG_PARAGRAPH = 220  # words
_THIN_PARAGRAPH = 45
_SHORT_ARGUMENT = 100
_GREETING = 6
_ASKS = re.compile(r"^(?:why|how|what|should|would|have|do|is|are)\b|\?", re.IGNORECASE)
_ENDS_ON_QUOTATION = re.compile(r"""["“]([^"“”\n]{30,})["”][ .]*(?:\([^()]{,40}\)[ .]*)?$""")
_STEPS_FOR_FLAGS = {
    "off topic": ("Keep to the task", "This does not seem to be about the task"),
    "unrelated passage": ("Keep to the task", "This part seems to be about something else"),
    "main ideas missed": ("Find the main ideas", "The main ideas seem to be missing. You start"),
    "repeated text": ("Say it once", "You have already said this"),
    "too short": ("Write more", "You have only made a start"),
    "keyword list": ("Write in sentences", "This reads like a list of words"),
}
_ADVICE_FOR_FLAGS = {
    "Keep to the task": "Read the task again, and make every paragraph help to answer it.",
    "Find the main ideas": "Say in one sentence what each paragraph of the text is mostly about.",
    "Say it once": "Use the space to add a new idea.",
    "Write more": "Add more full sentences that answer the task.",
    "Write in sentences": "Join your ideas into full sentences.",
}


def next_steps(piece: Piece) -> list[Remark]:
    flags = {flag.kind for flag in piece.standing(Family.FLAG)}
    if "not English" in flags:
        return []
    if flags & {"source copied", "prompt copied", "keyword list", "scrambled"}:
        return [*_flagged(piece), *_borrowing(piece), *_key_points(piece)]
    ideas = (_flagged, _borrowing, _key_points, _missing, _depth, _unexplained, _shape)
    faults = [
        remark for finder in (*ideas, style, slips, most_corrected) for remark in finder(piece)
    ]
    doubted = piece.doubted
    tasks = [task for task in stretch(piece) if not (task.span and overlaps(task.span, doubted))]
    return faults + [replace(task, general=True) for task in tasks]


def _flagged(piece: Piece) -> Iterator[Remark]:
    for flag in piece.standing(Family.FLAG):
        if flag.kind in _STEPS_FOR_FLAGS:
            topic, what = _STEPS_FOR_FLAGS[flag.kind]
            span = flag.spans[0] if flag.spans else piece.sentences[0]
            seen = f"{what}: {piece.quote(span, 12)}."
            yield Remark(topic, Aspect.IDEAS, 2, seen, span, _ADVICE_FOR_FLAGS[topic])
        elif flag.kind == "contradicts source":
            seen, theirs = f"You wrote {piece.quote(flag.spans[0])}.", flag.detail.splitlines()[0]
            advice = f"Check that against the text, which says: “{theirs.rstrip('.')}”."
            yield Remark("Check the facts", Aspect.IDEAS, 1.2, seen, flag.spans[0], advice)


def _borrowing(piece: Piece) -> Iterator[Remark]:
    for name, given in (("source", piece.source), ("task", piece.prompt)):
        unquoted = [s for s in piece.borrowed(given, 10) if not piece.in_quotation(sum(s) // 2)]
        share = sum(map(piece.length, unquoted)) / piece.words
        if share > (0.1 if name == "source" else 0.3):
            span = max(unquoted, key=piece.length)
            seen = f"{piece.quote(span, 14)} comes word for word from the {name}."
            advice = "Cover it up, and say the idea in your own words."
            topic = "Use your own words"
            yield Remark(topic, Aspect.VOCABULARY, 0.8 + share, seen, span, advice, "own words")


def _key_points(piece: Piece) -> Iterator[Remark]:
    """The judge can miss a paraphrase, so a point is asked for, and never called absent."""
    points, after = piece.standing(Family.POINT), piece.sentences[-1]
    for point in points:
        if point.kind == "contradicted" and point.spans:
            seen = f"You wrote {piece.quote(point.spans[0])}."
            advice = f"Check that against this key point: “{point.detail.rstrip('.')}”."
            yield Remark("Check the facts", Aspect.IDEAS, 1.1, seen, point.spans[0], advice)
    missing = [point for point in points if point.kind == "missing"]
    if piece.questions:
        # An unsure point earns an answer nothing.
        unmade = {point.detail for point in points if point.kind in ("missing", "unsure")}
        yield from _unmade_in_answers(piece, unmade)
    elif missing and not piece.has_full_marks:  # which "any three of" gives with some left out
        chosen = sorted(sorted(missing, key=lambda point: point.amount)[:2], key=points.index)
        for point in points[: points.index(chosen[0])]:
            after = point.spans[0] if point.kind == "made" and point.spans else after
        wanted = listed([f"“{point.detail.rstrip('.')}”" for point in chosen])
        what = "these key points" if chosen[1:] else "this key point"
        seen = f"After {piece.quote(after, 10)}, make {what} clear: {wanted}."
        yield Remark("Cover the key points", Aspect.IDEAS, 1, seen, after, "Use your own words.")


def _unmade_in_answers(piece: Piece, missing: set[str]) -> Iterator[Remark]:
    """One question's points have no place after the words of another's answer."""
    for question in piece.questions:
        unmade = [point.text for point in question.scheme.points if point.text in missing]
        if unmade and question.criterion in piece.short_of_full:
            wanted = listed([f"“{text.rstrip('.')}”" for text in unmade[:2]])
            seen = f"Look again at Q{question.number}, and compare your answer with {wanted}."
            yield Remark(f"Look again at Q{question.number}", Aspect.IDEAS, 1, seen)


def _missing(piece: Piece) -> Iterator[Remark]:
    missing = missing_parts(piece.findings) if piece.argues else []
    first, last = piece.sentences[0], piece.sentences[-1]
    view = piece.view
    at_once = view and piece.length((first[0], view[0])) < _GREETING
    if Part.LEAD in missing and view and at_once and not _ASKS.search(piece.at(view)):
        seen = f"You go straight to your view: {piece.quote(view, 14)}."
        advice = "Before it, draw the reader in with a question, a surprising fact or a scene."
        topic, about = "Draw the reader in", "hook|opening|introduction"
        yield Remark(topic, Aspect.ORGANISATION, 0.3, seen, view, advice, about)
    if Part.CONCLUSION in missing:
        seen = f"You stop at {piece.quote(last, 14)}, with no conclusion."
        advice = "Add a last paragraph that sums up your reasons and says again what you think."
        yield Remark("Add a conclusion", Aspect.ORGANISATION, 0.9, seen, last, advice, "conclusion")
    if Part.COUNTERCLAIM in missing and not WEIGHS.search(piece.text):
        span = view or first
        seen = (
            f"You argue {piece.quote(span, 18)}, but give only your own side."
            if view
            else f"From {piece.quote(span, 8)} to the end, you give only one side."
        )
        advice = "Add what someone who disagrees would say (“Some people think…”), then answer it."
        yield Remark(OTHER_SIDE_STEP, Aspect.IDEAS, 0.62, seen, span, advice, OTHER_SIDE_ADVICE)


def _depth(piece: Piece) -> Iterator[Remark]:
    if piece.argues and piece.words < _SHORT_ARGUMENT and not piece.standing(Family.POINT):
        last = piece.sentences[-1]
        seen = f"You stop after {piece.words} words, at {piece.quote(last, 12)}."
        advice = "Give each of your reasons a paragraph, with an example in it."
        yield Remark("Write more", Aspect.IDEAS, 0.6, seen, last, advice)
    if not piece.argues or _in_single_lines(piece):
        return
    topic, about = "Develop a reason", "evidence|example"
    claims = piece.parts(Part.CLAIM, 0.5)
    evidence = piece.parts(Part.EVIDENCE)
    for paragraph, following in pairwise(piece.paragraphs[1:]):
        opening = piece.sentence_at(paragraph[0])
        claimed = any(opening[0] <= start < opening[1] for start, _ in claims)
        # After a stray line break, the sentence or its evidence goes on.
        goes_on = overlaps((following[0], following[0] + 1), evidence)
        ends = piece.text[paragraph[1] - 1] in STOPS and not goes_on
        if claimed and ends and 10 < (words := piece.length(paragraph)) < _THIN_PARAGRAPH:
            seen = f"The paragraph that begins {piece.quote(opening, 10)} has only {words} words."
            advice = "Add a fact or an example, and explain how it proves your point."
            yield Remark(topic, Aspect.IDEAS, 0.75 - words / 200, seen, opening, advice, about)


def _unexplained(piece: Piece) -> Iterator[Remark]:
    """An opening or a close may well end on a quotation, and so may a line of a story."""
    paragraphs = piece.paragraphs if piece.source else piece.paragraphs[1:-1] * piece.argues
    for start, end in paragraphs:
        left = _ENDS_ON_QUOTATION.search(piece.text, max(start, end - 600), end)
        if (
            left
            and piece.length((start, left.start())) > 12
            and not piece.in_quotation(left.start())
        ):
            seen = f"You quote {piece.quote(left.span(1), 10)}, and stop there."
            advice = "Add a sentence of your own that explains what those words show."
            topic, about = "Explain each quotation", "quot"
            yield Remark(topic, Aspect.IDEAS, 0.5, seen, left.span(1), advice, about)


def _in_single_lines(piece: Piece) -> bool:
    lines = [words for words in map(piece.length, piece.paragraphs) if words > _GREETING]
    return len(lines) >= max(8, 0.7 * len(piece.sentences))


def _shape(piece: Piece) -> Iterator[Remark]:
    if _in_single_lines(piece) and piece.argues:
        span = piece.sentences[len(piece.sentences) // 2]
        seen = f"Most of your sentences start a new line, as at {piece.quote(span, 8)}."
        advice = "Group the ones about the same idea into a paragraph."
        yield Remark("Use paragraphs", Aspect.ORGANISATION, 0.6, seen, span, advice, "paragraphs")
    block = max(piece.paragraphs, key=piece.length)
    if (words := piece.length(block)) >= _LONG_PARAGRAPH:
        opening = piece.sentence_at(block[0])
        seen = f"From {piece.quote(opening, 8)} you write {words} words with no paragraph break."
        advice = "Start a new paragraph each time you move to a new idea."
        weight, about = 0.25 + 0.55 * words / piece.words, "new paragraph|paragraphs"
        yield Remark("Use paragraphs", Aspect.ORGANISATION, weight, seen, opening, advice, about)
