"""Next steps about a pupil's habits with words and sentences."""

import re
from collections import Counter
from collections.abc import Iterator

from aesdesk.grading.drafting.piece import Aspect, Piece, Remark, listed, phrases
from aesdesk.grading.offers import stems
from trainer.text.words import Span, ngrams, plain_words, word_spans

_LONG_SENTENCE, _STRUNG_SENTENCE = 48, 36  # words
_JOINS = phrases("and|but|so|because|then")
_QUOTATION = re.compile(r'["“][^"“”]*["”]')
_WEAK_OPENERS = ("and", "but", "so", "then", "also")
_VAGUE = phrases("good|bad|nice|things?|stuff|a lot|really|very")
_CHATTY = re.compile(
    r"\b(?:gonna|wanna|gotta|kinda|sorta|cuz|u(?! ?\.)|ur|lol|idk|dunno|y'all|ain'?t)\b"
)
_ANNOUNCES = phrases(
    r"I(?: will|['’]ll| am going to|['’]?m going to)(?: be)? "
    r"(?:(?:tell|show)(?:ing)? you|discuss(?:ing)?|(?:talk|writ)(?:e|ing)? about|explain(?:ing)?)"
    r"|in this (?:essay|paragraph),? I|this (?:essay|story) is about"
    r"|(?:this is|that['’]?s|that is) (?:my|a|the) (?:essay|story)|thanks?(?: you)? for reading"
)
_PHRASE, _SOME_WORDS = 5, 6


def style(piece: Piece) -> Iterator[Remark]:
    for finder in (_long_sentence, _openers, _repeated_phrase, _words, _announcing):
        yield from finder(piece)


def _long_sentence(piece: Piece) -> Iterator[Remark]:
    """Words that are quoted are not the pupil's to split."""
    long = [span for span in piece.sentences if span[1] - span[0] > 3 * _STRUNG_SENTENCE]
    own = {span: _QUOTATION.sub("", piece.at(span)) for span in long}
    for span in sorted(own, key=lambda span: -len(own[span]))[:1]:
        words, joins = len(plain_words(own[span])), len(_JOINS.findall(own[span]))
        if words >= _LONG_SENTENCE or (words >= _STRUNG_SENTENCE and joins >= 3):
            seen = (
                f"The sentence that begins {piece.quote(span, 8)} runs for "
                f"{piece.length(span)} words."
            )
            advice = "Split it up, with one idea in each sentence."
            weight, about = min(words / 130, 0.95), "long sentence|shorter sentence"
            yield Remark("Split long sentences", Aspect.GRAMMAR, weight, seen, span, advice, about)


def _openers(piece: Piece) -> Iterator[Remark]:
    starts = [plain_words(piece.at(span)[:80])[:2] for span in piece.sentences]
    openers = [" ".join(w[:1] if w and w[0] in _WEAK_OPENERS else w) for w in starts]
    opener, times = Counter(openers).most_common(1)[0]
    if (" " in opener or opener in _WEAK_OPENERS) and times >= max(4, len(openers) / 6):
        span = piece.sentences[openers.index(opener)]
        words_used = " ".join(piece.at(span).split()[: opener.count(" ") + 1]).rstrip(",")
        seen = f"{times} of your sentences begin with “{words_used}”."
        advice = "Start some of them in another way, such as with “When”, “Although” or “If”."
        topic, about = "Vary sentence openings", "sentence (?:start|open)"
        yield Remark(topic, Aspect.GRAMMAR, 0.2 + 0.04 * times, seen, span, advice, about)


def _repeated_phrase(piece: Piece) -> Iterator[Remark]:
    words = plain_words(piece.text)
    runs = ngrams(words, _PHRASE)
    for run, times in Counter(runs).most_common(1):
        if times >= max(4, piece.words / 120) and len(stems(" ".join(run))) >= 2:
            places, size = [at for at, each in enumerate(runs) if each == run], _PHRASE
            while size < 12 and _all_go_on(words, places, size):
                size += 1
            spans = word_spans(piece.text)
            span = spans[places[0]][0], spans[places[0] + size - 1][1]
            seen = f"You write {piece.quote(span)} {times} times."
            advice = "Say it in full once, then use a shorter or a fresh way to say it."
            weight, about = min(0.22 + 0.05 * times, 0.75), "repeat|repetit"
            yield Remark("Vary your wording", Aspect.VOCABULARY, weight, seen, span, advice, about)


def _all_go_on(words: list[str], places: list[int], size: int) -> bool:
    return places[-1] + size < len(words) and len({words[at + size] for at in places}) == 1


def _words(piece: Piece) -> Iterator[Remark]:
    if piece.text.isupper() and piece.words > _SOME_WORDS:
        span = piece.sentences[0]
        seen = f"From {piece.quote(span, 6)} on, you write in capitals."
        advice = "Use small letters, with capitals only for names, “I” and the start of a sentence."
        yield Remark("Use small letters", Aspect.CONVENTIONS, 0.9, seen, span, advice)
    given = f"{piece.prompt} {piece.source}".lower()
    vague = [match for match in _VAGUE.finditer(piece.text) if match.group().lower() not in given]
    for word, times in Counter(match.group().lower() for match in vague).most_common(1):
        if times >= max(4, piece.words / 110):
            span = _with_neighbours(piece, next(m.span() for m in vague if m[0].lower() == word))
            seen = f"You use “{word}” {times} times, as in {piece.quote(span)}."
            advice = "Swap some for words that say exactly what you mean."
            weight, about = min(0.1 + 0.045 * times, 0.55), "precise|vocabulary"
            yield Remark("Choose exact words", Aspect.VOCABULARY, weight, seen, span, advice, about)
    chatty = {match.group(): match.span() for match in _CHATTY.finditer(piece.text)}
    spans = [span for span in chatty.values() if not piece.in_quotation(span[0])][:3]
    if spans and (piece.argues or piece.source):
        seen = f"{listed([*map(piece.quote, spans)])} would suit a chat with a friend."
        advice = "In school work, write the words out in full."
        weight = 0.35 + 0.1 * len(spans)
        yield Remark("Write formally", Aspect.VOCABULARY, weight, seen, spans[0], advice, "formal")


def _with_neighbours(piece: Piece, word: Span) -> Span:
    first, last = piece.sentence_at(word[0])
    words = [(first + start, first + end) for start, end in word_spans(piece.text[first:last])]
    before = [start for start, end in words if end <= word[0]][-2:]
    after = [end for start, end in words if start >= word[1]][:2]
    return min([word[0], *before]), max([word[1], *after])


def _announcing(piece: Piece) -> Iterator[Remark]:
    if (said := _ANNOUNCES.search(piece.text)) and not piece.in_quotation(said.start()):
        span = said.start(), piece.sentence_at(said.start())[1]
        seen = f"{piece.quote(span, 10)} talks about your writing instead of your subject."
        advice = "Cut those words, and just make the point."
        yield Remark("Just make the point", Aspect.ORGANISATION, 0.3, seen, span, advice)
