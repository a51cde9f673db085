"""Praise that the text earns. Each says what the pupil did, and shows where."""

import re
from collections import Counter
from collections.abc import Iterator

from aesdesk.grading.drafting.piece import FEELING, Aspect, Piece, Remark, listed, overlaps, phrases
from aesdesk.grading.offers import stems
from trainer.findings.finding import Family
from trainer.findings.kinds import Error, Part
from trainer.text.words import Span, plain, plain_words, word_spans

# The labeller's word is taken only where the wording bears it out.
_STANCE = phrases(r"should\w*|must|think|believe|(?:dis)?agree|opinion|against|favou?r|better")
_OWN_VIEW = phrases(r"I (?:\w+ly )?(?:think|believe|(?:dis)?agree)|in my opinion|my position")
_OTHER_SIDE = phrases(
    r"(?:some|many|other|others|critics|opponents|people|you|one|they)(?: \w+){0,3} "
    r"(?:say|argue|think|believe|claim|feel|worry|disagree)|it (?:may|might|could) be argued"
)
_QUESTION = phrases(r"have|has|do|did|does|what|why|how|who|would|should|is|are|can|could|imagine")
_SUMS_UP = phrases(r"in conclusion|to conclude|to sum up|all in all|overall|in summary|in short")
_EXAMPLE = phrases(r"for (?:example|instance)|(?:an|one|another) example")
_CITES = phrases(
    r"according to(?! (?:me|my|what))|(?:as )?(?:stated|said) in|(?:article|author|text|passage|source"
    r"|paragraph \w+),? (?:it )?(?:says|states|said|stated|explains|mentions|shows)"
)
_BECAUSE = phrases(r"because(?! of)")
_PAST = phrases(r"was|were|had|went|got|felt")
_SPEECH = re.compile(
    r"[\"“]([^\"“”\n]{8,120}[,.!?]) ?[\"”] +(?:\w+ ){0,2}(?:said|asked|shouted|whispered|replied)"
    r"|(?:said|asked|shouted|whispered|replied),? +[\"“]([^\"“”\n]{8,120})[\"”]"
)
_COMPARISON = phrases(r"as \w+ as an? \w+|(?:was|were|looked|felt|sounded) like an? \w+")
_FIGURE = re.compile(r"\d ?(?:%|percent|million|billion)|\b(?:[Ii]n|since) (?:1[5-9]|20)\d\d\b")
_OWN_LIFE = phrases(
    r"when I was|I (?:once|remember)|(?:in|from) my (?:own )?experience|one (?:time|day),? (?:I|my)"
)
_CONCEDES = phrases(r"although|even though|while some|it is true")
_IN_TIME = re.compile(
    r"(?:(?:Then )?[Oo]ne (?:day|night|morning)|The next (?:day|morning|year)|After that|Afterwards"
    r"|Later|Finally|Eventually|Suddenly|At first|At last|Meanwhile)\b"
)
_LINKS = re.compile(
    r"(?:However|Therefore|Furthermore|Moreover|In addition|Additionally|As a result|Finally"
    r"|First of all|Firstly|Secondly|Thirdly|Lastly|On the other hand|For example|To begin with"
    r"|For instance|In conclusion|Meanwhile|Consequently|In contrast|Afterwards|Eventually"
    r"|Suddenly|Nevertheless|After that)\b|(?:First|Second|Third|Later|Next|Instead|Then)(?=,)"
)
_LONG_WORD = 9
_QUOTED = 36  # words; praise for a longer sentence might not show what it praises
_RAMBLES = 48
_MAY_BORROW = ("Uses a source", "Makes the key points", "States a position", "Uses key words")


def strengths(piece: Piece) -> list[Remark]:
    doubted = piece.doubted
    copied = [span for given in (piece.source, piece.prompt) for span in piece.borrowed(given, 8)]
    finders = (
        _key_points,
        _argument,
        _support,
        _telling,
        _own_words,
        _key_words,
        _shape,
        _spelling,
    )
    return [
        remark
        for finder in finders
        for remark in finder(piece)
        if remark.span is None or not overlaps(remark.span, doubted)
        if remark.topic == "Makes the key points" or piece.length(remark.span or (0, 0)) <= _RAMBLES
        if remark.span is None or remark.topic in _MAY_BORROW or not overlaps(remark.span, copied)
    ]


def _praise(piece: Piece, topic: str, aspect: Aspect, weight: float, what: str, at: Span) -> Remark:
    """A passage that rambles or has errors in it is a poorer one to hold up."""
    slips = piece.errors_in(at)
    rambling = 0.3 * (piece.length(at) > _QUOTED)
    seen = f"{what}: {piece.quote(at, _QUOTED)}."
    return Remark(topic, aspect, weight - 0.06 * min(slips, 4) - rambling, seen, at)


def _key_points(piece: Piece) -> Iterator[Remark]:
    for point in piece.standing(Family.POINT):
        if point.kind == "made" and point.spans:
            what, weight = "You make one of the key points", 1 + point.amount / 2
            for question in piece.questions:
                if point.detail in (each.text for each in question.scheme.points):
                    what = f"You make a key point in Q{question.number}"
            yield _praise(piece, "Makes the key points", Aspect.IDEAS, weight, what, point.spans[0])


def _argument(piece: Piece) -> Iterator[Remark]:
    for span in [span for span in piece.sentences[:2] if piece.length(span) > 4][:1]:
        if "?" in piece.at(span)[-2:] and _QUESTION.match(piece.at(span)) and not piece.source:
            what = "You open with a question that makes the reader think"
            yield _praise(piece, "Draws the reader in", Aspect.IDEAS, 0.5, what, span)
    for start, _ in piece.parts(Part.POSITION, 0.6)[:1]:
        span = piece.sentence_at(start)
        if _STANCE.search(piece.at(span)) and piece.length(span) >= 7 and "?" not in piece.at(span):
            what = "You tell the reader where you stand"
            yield _praise(piece, "States a position", Aspect.IDEAS, 0.6, what, span)
    for span in piece.sentences[:300] if piece.argues else ():
        if _OWN_VIEW.match(piece.at(span)) and piece.length(span) >= 8:
            what = "You tell the reader what you think"
            yield _praise(piece, "States a position", Aspect.IDEAS, 0.3, what, span)
    for start, end in piece.parts(Part.COUNTERCLAIM, 0.6):
        if _OTHER_SIDE.search(piece.at((start, end))[:80]):
            what = "You think about the other side as well as your own"
            span = piece.sentence_at(start)
            yield _praise(piece, "Considers the other side", Aspect.IDEAS, 0.9, what, span)
    for span in piece.sentences[:300] if piece.argues else ():
        sides = piece.parts(Part.COUNTERCLAIM, 0.5) if _CONCEDES.match(piece.at(span)) else []
        if overlaps(span, sides):
            what = "You weigh another view against your own"
            yield _praise(piece, "Considers the other side", Aspect.IDEAS, 0.7, what, span)
    claims = {start for start, _ in piece.parts(Part.CLAIM, 0.7)}
    for start, end in piece.paragraphs[1:-1]:
        span = piece.sentence_at(start)
        if start in claims and 7 <= piece.length(span) <= 28 and piece.length((span[1], end)) > 30:
            what = "You open a paragraph with the point that it will make"
            yield _praise(piece, "Leads with a point", Aspect.ORGANISATION, 0.42, what, span)
    for start, _ in piece.parts(Part.CONCLUSION, 0.8)[-1:]:
        if _SUMS_UP.match(piece.at(span := piece.sentence_at(start))) and piece.length(span) > 10:
            what = "You round off your argument with a conclusion"
            yield _praise(piece, "Ends with a conclusion", Aspect.ORGANISATION, 0.5, what, span)


def _support(piece: Piece) -> Iterator[Remark]:
    evidence = piece.parts(Part.EVIDENCE, 0.6)
    for place, span in enumerate(piece.sentences[:300]):
        sentence = piece.at(span)
        if piece.length(span) < 10:
            continue
        cites, backs = _CITES.search(sentence[:80]), overlaps(span, evidence)
        # An essay's first sentence names its source without drawing on it.
        if cites and (place or piece.source):
            what = "You point to a source to back up what you say"
            yield _praise(piece, "Uses a source", Aspect.IDEAS, 0.75, what, span)
        elif _EXAMPLE.match(sentence):
            what = "You back up a point with an example"
            yield _praise(piece, "Gives examples", Aspect.IDEAS, 0.72, what, span)
        elif backs and _OWN_LIFE.search(sentence[:80]):
            what = "You draw on your own life to back up a point"
            yield _praise(piece, "Gives examples", Aspect.IDEAS, 0.7, what, span)
        elif backs and _FIGURE.search(sentence):
            what = "You back up a point with an exact fact"
            yield _praise(piece, "Gives facts", Aspect.IDEAS, 0.65, what, span)
        elif _gives_a_reason(piece, span):
            what = "You give a reason for what you say"
            yield _praise(piece, "Gives reasons", Aspect.IDEAS, 0.42, what, span)


def _gives_a_reason(piece: Piece, span: Span) -> bool:
    """A story's "because" only tells what happened, and a muddled reason runs on or has errors."""
    sentence = piece.at(span)
    tells = not (piece.argues or piece.source) and _PAST.search(sentence)
    clear = piece.errors_in(span) <= 2 and piece.length(span) <= 30
    return clear and not tells and bool(_BECAUSE.search(sentence, 25, min(130, len(sentence) - 25)))


def _telling(piece: Piece) -> Iterator[Remark]:
    if piece.argues or piece.source:
        return
    for span in piece.sentences[:300]:
        if _COMPARISON.search(piece.at(span)):
            what = "You use a comparison to help the reader picture it"
            yield _praise(piece, "Uses comparisons", Aspect.VOCABULARY, 0.6, what, span)
        elif FEELING.search(piece.at(span)):
            what = "You let the reader know how someone felt"
            yield _praise(piece, "Shows feelings", Aspect.IDEAS, 0.5, what, span)
    times = {
        m.group(): m.span() for s, _ in piece.sentences if (m := _IN_TIME.match(piece.text, s))
    }
    if len(times) >= 2:
        first = sorted(times.values())[:3]
        seen = f"You keep the order of events clear with {listed([*map(piece.quote, first)])}."
        yield Remark("Orders events", Aspect.ORGANISATION, 0.4 + 0.05 * len(first), seen, first[0])
    if speech := _SPEECH.search(piece.text):
        what, span = "You let us hear people speak", speech.span(1 if speech[1] else 2)
        yield _praise(piece, "Uses speech", Aspect.IDEAS, 0.6, what, span)


def _own_words(piece: Piece) -> Iterator[Remark]:
    """A sentence that is mostly about what the source is about, with no phrase lifted from it."""
    if any(flag.kind == "contradicts source" for flag in piece.standing(Family.FLAG)):
        return  # beside one false sentence, others that were missed are likely
    theirs, lifted = stems(piece.source), piece.borrowed(piece.source, 5)
    for span in piece.sentences[:300] if theirs else ():
        own = stems(piece.at(span))
        shared = len(own & theirs)
        if shared >= max(3, 0.4 * len(own)) and not overlaps(span, lifted):
            what = "You put an idea from the text into your own words"
            weight = 0.2 + 0.3 * min(shared / len(own) / 0.6, shared / 4, 1)
            yield _praise(piece, "Uses own words", Aspect.VOCABULARY, weight, what, span)


def _key_words(piece: Piece) -> Iterator[Remark]:
    nouns = set(re.findall(r"\b(?:the|an?) (\w{6,})(?<!ing)\b", plain(piece.source))) - {"people"}
    given = Counter(word for word in plain_words(piece.source) if word in nouns)
    asked = stems(piece.prompt)
    used = {
        word: span
        for span in (reversed(word_spans(piece.text)) if given else ())
        if (word := plain(piece.at(span))) in given and not stems(word) & asked
    }
    if len(used) >= 2:
        spans = [used[word] for word in sorted(used, key=lambda w: -given[w] * len(w))[:3]]
        seen = f"You use key words from the text, such as {listed([*map(piece.quote, spans)])}."
        yield Remark("Uses key words", Aspect.IDEAS, 0.05, seen, spans[0])


def _shape(piece: Piece) -> Iterator[Remark]:
    links = {
        match.group(): match.span()
        for start, _ in reversed(piece.sentences)
        if (match := _LINKS.match(piece.text, start))
    }
    if len(links.keys() - {"Then"}) >= 2:
        first = sorted(links.values())[:3]
        seen = f"You guide the reader with links such as {listed([*map(piece.quote, first)])}."
        yield Remark("Links ideas", Aspect.ORGANISATION, 0.25 + 0.07 * len(links), seen, first[0])
    full = [span for span in piece.paragraphs if 25 <= piece.length(span) <= 200]
    if len(full) >= 3 and sum(map(piece.length, full)) > 0.75 * piece.words:
        span = piece.sentence_at(full[1][0])
        seen = (
            f"You set your ideas out in paragraphs, starting a new one at {piece.quote(span, 8)}."
        )
        yield Remark("Uses paragraphs", Aspect.ORGANISATION, 0.15, seen, span)


def _spelling(piece: Piece) -> Iterator[Remark]:
    errors = piece.standing(Family.ERROR)  # empty only if the text has not been checked
    if not errors or any(found.kind == Error.SPELLING for found in errors):
        return
    given = set(plain_words(f"{piece.prompt} {piece.source}"))
    hard = {
        match.group(): match.span()
        for match in re.finditer(rf"\b[a-z]{{{_LONG_WORD},}}\b", piece.text)
        if match.group() not in given and not match.group().startswith(("some", "every", "any"))
    }
    if len(hard) >= 2 and len(piece.errors) <= piece.words / 40:
        longest = [hard[word] for word in sorted(hard, key=len, reverse=True)[:2]]
        seen = f"You spell long words correctly, such as {listed([*map(piece.quote, longest)])}."
        yield Remark("Spells carefully", Aspect.CONVENTIONS, 0.25, seen, longest[0])
