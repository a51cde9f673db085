"""Next steps for work with few faults. Each sets a task on one sentence, and passes no verdict."""

from collections.abc import Iterator

from aesdesk.grading.drafting.piece import Aspect, Piece, Remark
from trainer.findings.kinds import Part

STRETCH = 0.2  # the most that one of these weighs
OTHER_SIDE_STEP, OTHER_SIDE_ADVICE = "Bring in the other side", "counter|other side|opposing"
_FEWEST_WORDS = 60  # a short answer needs no polishing


def stretch(piece: Piece) -> Iterator[Remark]:
    if piece.words < _FEWEST_WORDS:
        return
    longest = max(piece.sentences, key=piece.length)
    if (words := piece.length(longest)) >= 22:
        seen = f"Your longest sentence, from {piece.quote(longest, 8)}, has {words} words."
        advice = "See if you can say the same in fewer, without losing any of its meaning."
        yield Remark(
            "Say it in fewer words", Aspect.GRAMMAR, 0.05, seen, longest, advice, "concise"
        )
    if piece.argues:
        yield from _argument(piece)
    if piece.source and not piece.argues:
        first = piece.sentences[0]
        seen = f"You begin with {piece.quote(first, 14)}."
        advice = "Check that this sentence alone tells a reader what the whole text is about."
        yield Remark("Lead with the main idea", Aspect.IDEAS, 0.1, seen, first, advice, "main idea")
    elif plain := [span for span in piece.sentences[1:] if 5 <= piece.length(span) <= 22]:
        span = plain[len(plain) // 2]
        seen = f"Tell the reader more here: {piece.quote(span)}."
        advice = "Add one exact detail that helps them to picture it."
        yield Remark("Add detail", Aspect.IDEAS, 0.01, seen, span, advice, "detail")


def _argument(piece: Piece) -> Iterator[Remark]:
    starts = {start for start, _ in piece.parts(Part.CLAIM, 0.6)}
    opened = [span for span in piece.paragraphs[1:-1] if span[0] in starts]
    for start, _ in sorted(opened, key=piece.length)[:1]:  # the reason that is given least room
        claim = piece.sentence_at(start)
        seen = f"Make this reason harder to argue with: {piece.quote(claim, 26)}."
        advice = "Find one more fact, figure or real case that proves it."
        about = "evidence|example"
        yield Remark("Develop a reason", Aspect.IDEAS, STRETCH, seen, claim, advice, about)
    # With no label a part may still be there, so these two ask for it without calling it missing.
    for start, _ in [] if piece.parts(Part.COUNTERCLAIM) else piece.parts(Part.POSITION, 0.6)[:1]:
        view = piece.sentence_at(start)
        seen = f"Test your view: {piece.quote(view, 18)}."
        advice = (
            "What is the best reason that someone could give against it? Make sure you answer it."
        )
        yield Remark(OTHER_SIDE_STEP, Aspect.IDEAS, STRETCH, seen, view, advice, OTHER_SIDE_ADVICE)
    last = next((s for s in reversed(piece.sentences) if piece.length(s) > 5), None)
    if last:
        seen = f"Look again at your ending: {piece.quote(last, 16)}."
        if piece.parts(Part.CLAIM) and not piece.parts(Part.CONCLUSION):
            advice = "Make sure that it sums up your reasons and says again what you think."
            yield Remark("Add a conclusion", Aspect.ORGANISATION, STRETCH, seen, last, advice)
            return
        advice = "Try a last line that shows the reader what will change if they agree with you."
        yield Remark("End strongly", Aspect.ORGANISATION, 0.02, seen, last, advice, "ending")
