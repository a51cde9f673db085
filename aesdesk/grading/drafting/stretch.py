"""Next steps for work with few faults. Each sets a task on one sentence, and passes no verdict."""

import re
from collections import Counter
from collections.abc import Iterator

from aesdesk.grading.drafting.piece import FEELING, SHOWS, Aspect, Piece, Remark, phrases
from aesdesk.grading.offers import stems
from trainer.findings.kinds import Part
from trainer.text.tokens import sentences_of
from trainer.text.words import Span

STRETCH = 0.2  # the most that one of these weighs
OTHER_SIDE_STEP, OTHER_SIDE_ADVICE = "Bring in the other side", "counter|other side|opposing"
_FEWEST_WORDS = 60  # a short answer needs no polishing
WEIGHS = phrases(
    r"(?:al)?though|however|other hand|drawbacks?|disadvantages?|downsides?"
    r"|(?:some|others?|people|you)(?: \w+){0,2} (?:say|argue|think|believe|disagree)"
)
_REPORTED = phrases(r"(?:told|asked) (?:me|us|him|her|them)|(?:said|yelled|shouted) (?:that|to)")
_ASKS_FOR_EVIDENCE = phrases(r"evidence|cite|quot\w+")
_QUOTES = re.compile('["“¨]')


def stretch(piece: Piece) -> Iterator[Remark]:
    if piece.source and not piece.argues and not piece.questions:
        yield from _from_the_source(piece)
    if piece.words < _FEWEST_WORDS:
        return
    if piece.argues:
        yield from _argument(piece)
    elif not piece.source:
        yield from _story(piece)
    if piece.argues or not piece.source:
        yield from _detail(piece)
    own = [span for span in piece.sentences if not _QUOTES.search(piece.at(span))]
    for longest in sorted(own, key=lambda span: span[0] - span[1])[:1]:
        if (words := piece.length(longest)) >= 22:
            seen = f"The sentence that begins {piece.quote(longest, 8)} has {words} words."
            advice = "See if you can say the same in fewer, or in two sentences."
            weight = 0.15 if words >= 35 else 0.02
            topic = "Say it in fewer words"
            yield Remark(topic, Aspect.GRAMMAR, weight, seen, longest, advice, "concise")


def _from_the_source(piece: Piece) -> Iterator[Remark]:
    unquoted = [span for span in piece.sentences[:30] if not _QUOTES.search(piece.at(span))]
    if pair := _most_to_add(piece, unquoted):
        span, sentence = pair
        opening = " ".join(_QUOTES.sub("", sentence).split()[:8]).rstrip(",;:")
        seen = f"You write {piece.quote(span, 12)}."
        advice = (
            f"The text says more about this, from “{opening}…”. Add one detail from there, in your "
            "own words."
        )
        yield Remark("Add a detail from the text", Aspect.IDEAS, STRETCH, seen, span, advice)
    if _ASKS_FOR_EVIDENCE.search(piece.prompt):
        for span in [] if _QUOTES.search(piece.text) else unquoted[:1]:
            seen = f"The task asks for evidence. Back up {piece.quote(span, 12)}."
            advice = "Quote a few words of the text that prove it."
            yield Remark("Quote the text", Aspect.IDEAS, 0.19, seen, span, advice, "quot|evidence")
    elif piece.words >= _FEWEST_WORDS and (not piece.prompt or "summar" in piece.prompt.lower()):
        first = piece.sentences[0]
        seen = f"You begin with {piece.quote(first, 14)}."
        advice = "Check that this sentence alone tells a reader what the whole text is about."
        yield Remark(
            "Lead with the main idea", Aspect.IDEAS, 0.03, seen, first, advice, "main idea"
        )


def _most_to_add(piece: Piece, own: list[Span]) -> tuple[Span, str] | None:
    """One of the pupil's sentences, and one of the source's that is on the same matter and says more."""
    theirs = [piece.source[slice(*span)] for span in sentences_of(piece.source)[:300]]
    wording, used = {sentence: stems(sentence) for sentence in theirs}, stems(piece.text)
    spread = Counter(stem for words in wording.values() for stem in words)
    pairs = [
        # A word that the source uses everywhere ties no two sentences together.
        (sum(1 / spread[stem] for stem in words & said), span, sentence)
        for span, said in ((span, stems(piece.at(span))) for span in own)
        for sentence, words in wording.items()
        if len(words & said) >= 3 and len(words - used) >= max(4, len(words) / 2)
    ]
    likeness, span, sentence = max(pairs, default=(0, (0, 0), ""))
    return (span, sentence) if likeness >= 1.2 else None


def _story(piece: Piece) -> Iterator[Remark]:
    if said := None if _QUOTES.search(piece.text) else _REPORTED.search(piece.text):
        span = piece.sentence_at(said.start())
        seen = f"Someone speaks here, but we do not hear them: {piece.quote(span)}."
        advice = "Give their exact words, in speech marks."
        yield Remark("Use speech", Aspect.IDEAS, STRETCH, seen, span, advice, "speech|dialogue")
    for felt in list(FEELING.finditer(piece.text))[-1:]:
        seen = f"You name a feeling: {piece.quote(felt.span())}."
        advice = "Now show it: what was done, said or noticed at that moment?"
        yield Remark("Show feelings", Aspect.IDEAS, 0.18, seen, felt.span(), advice, "feeling")


def _detail(piece: Piece) -> Iterator[Remark]:
    plain = [span for span in piece.sentences[1:-1] if 5 <= piece.length(span) <= 22]
    for span in plain[len(plain) // 2 :][:2]:  # two, in case one is the sentence that is praised
        seen = f"Tell the reader more here: {piece.quote(span)}."
        advice = "Add one exact detail that helps them to picture it."
        yield Remark("Add detail", Aspect.IDEAS, 0.015, seen, span, advice, "detail")


def _argument(piece: Piece) -> Iterator[Remark]:
    starts = {start for start, _ in piece.parts(Part.CLAIM, 0.6)}
    opened = [span for span in piece.paragraphs[1:-1] if span[0] in starts]
    opened = [span for span in opened if "reasons" not in piece.at(piece.sentence_at(span[0]))]
    for paragraph in sorted(opened, key=lambda p: (bool(SHOWS.search(piece.at(p))), p[1] - p[0]))[
        :1
    ]:
        claim, bare = piece.sentence_at(paragraph[0]), not SHOWS.search(piece.at(paragraph))
        seen = f"Make this reason harder to argue with: {piece.quote(claim, 26)}."
        advice = f"Find {'a' if bare else 'one more'} fact, figure or real case that proves it."
        weight, about = STRETCH if bare else 0.05, "evidence|example"
        yield Remark("Develop a reason", Aspect.IDEAS, weight, seen, claim, advice, about)
    # With no label a part may still be there, so these two ask for it without calling it missing.
    if (view := piece.view) and not piece.parts(Part.COUNTERCLAIM):
        seen = f"Test your view: {piece.quote(view, 24)}."
        advice = (
            "What is the best reason that someone could give against it? Make sure you answer it."
        )
        weight = 0.04 if WEIGHS.search(piece.text) else STRETCH
        yield Remark(OTHER_SIDE_STEP, Aspect.IDEAS, weight, seen, view, advice, OTHER_SIDE_ADVICE)
    last = next((s for s in reversed(piece.sentences) if piece.length(s) > 5), None)
    if last:
        seen = f"Look again at your ending: {piece.quote(last, 16)}."
        if piece.parts(Part.CLAIM) and not piece.parts(Part.CONCLUSION):
            advice = "Make sure that it sums up your reasons and says again what you think."
            yield Remark("Add a conclusion", Aspect.ORGANISATION, STRETCH, seen, last, advice)
            return
        advice = "Try a last line that shows the reader what will change if they agree with you."
        yield Remark("End strongly", Aspect.ORGANISATION, 0.01, seen, last, advice, "ending")
