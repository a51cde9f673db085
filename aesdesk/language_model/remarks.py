"""Which of a model's comments are fit to offer. A weak model's faults are caught here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from aesdesk.grading.feedback.second_reading import Idea, idea
from aesdesk.grading.feedback.typed_comments import gist, quotations
from aesdesk.grading.pupils.nameless import REMOVED
from aesdesk.grading.task.writing import Writing
from aesdesk.language_model.client import MALFORMED, BadReply
from aesdesk.language_model.prompts import STRONG, Setting
from trainer.findings.finding import Finding
from trainer.text.stems import stems
from trainer.text.tokens import sentences_of
from trainer.text.words import Span, count_words, plain_words

# How sure a model must be, by its own chance for the first word of its answer.
SURE = {Idea.DOUBT: 0.7, Idea.QUESTION: 0.95, Idea.STRENGTH: 0.965}
_LONGEST, _FEWEST_WORDS = 400, 3
_VAGUE_WORDS = range(2, 5)  # one that a small model copies is mostly a term, and more are a detail
VERDICT = re.compile(r"\b(?:true|false|opinion)\b", re.IGNORECASE)
_STRENGTH = re.compile(r"\b(?:strong|plain)\b", re.IGNORECASE)
_FALSE = re.compile(r"\W*false\b[\s*.:,;–—-]*", re.IGNORECASE)
_OF_THEIR_OWN = re.compile(
    rf"\b(?:my|mine|me|we|our|I(?! think| believe| know))\b|\?|{re.escape(REMOVED)}", re.IGNORECASE
)
_NOT_FOR_A_PUPIL = re.compile(
    rf"{re.escape(REMOVED)}|https?:|www\.|\bsentences? \d|\[\d+\]|\b(?:full|top) marks\b"
    r"|\b\d+ ?(?:/|out of) ?\d+ marks\b",
    re.IGNORECASE,
)
_OF_THE_REQUEST = re.compile(
    r"\b(?:the|this|your) (note|shorthand|teacher|pupil|student)\b", re.IGNORECASE
)

Answer = tuple[str, float]  # the model's words, and how sure it was


@dataclass(frozen=True)
class Sent:
    """A sentence, and what the model is shown of it."""

    span: Span
    words: str


def one_line(words: str, longest: int = _LONGEST) -> str:
    """Empty if it is too long for a comment."""
    line = " ".join("".join(c if c.isprintable() else " " for c in words).split())
    return line if len(line) <= longest else ""


def can_be_checked(sentence: Sent, setting: Setting) -> bool:
    """Nobody is told that their story, their own life or their question is untrue."""
    theirs = setting.writing == Writing.STORY or _OF_THEIR_OWN.search(sentence.words)
    return not theirs and count_words(sentence.words) >= _FEWEST_WORDS


def _expect(verdict: re.Pattern[str], answers: Sequence[Answer]) -> None:
    """Replies with no verdict in any of them must not pass for a piece with nothing to say of it."""
    if answers and not any(verdict.search(reply) for reply, _ in answers):
        raise BadReply(MALFORMED)


def doubts_in(answers: Sequence[Answer], sentences: Sequence[Sent]) -> list[Finding]:
    _expect(VERDICT, answers)
    found = (_doubt(*answer, each) for answer, each in zip(answers, sentences, strict=True))
    return list(filter(None, found))


def _doubt(reply: str, sure: float, sentence: Sent) -> Finding | None:
    """It must give a fact that is about the sentence, and is not in it."""
    if not (verdict := _FALSE.match(reply)) or sure < SURE[Idea.DOUBT]:
        return None
    rest = reply[verdict.end() :]
    fact = one_line(next((rest[slice(*span)] for span in sentences_of(rest)), ""))
    new = set(plain_words(fact)) - set(plain_words(sentence.words))
    if not (new and stems(fact) & stems(sentence.words)) or _NOT_FOR_A_PUPIL.search(fact):
        return None
    return idea(Idea.DOUBT, sentence.span, f"Check this. {fact[0].upper()}{fact[1:]}")


def may_be_vague(sentences: Sequence[Sent]) -> list[Sent]:
    """The shorter half. In a long sentence, a small model takes the very details for vague words."""
    shorter = _by_length(sentences)[: (len(sentences) + 1) // 2]
    return [s for s in shorter if count_words(s.words) >= _FEWEST_WORDS and not quotations(s.words)]


def may_be_strong(sentences: Sequence[Sent], setting: Setting) -> list[Sent]:
    """The longer half, so that no sentence is both praised and questioned, but none that is copied."""
    longer = _by_length(sentences)[(len(sentences) + 1) // 2 :]
    return [each for each in longer if not _has(setting.source, each.words)]


def _by_length(sentences: Sequence[Sent]) -> list[Sent]:
    return sorted(sentences, key=lambda each: len(each.words))


def vaguest(answers: Sequence[Answer], sentences: Sequence[Sent]) -> tuple[Sent, str] | None:
    """With its vague words, which must be a part of it. Of equals, it is the shortest."""
    vague = {
        (each, words): round(sure, 2)
        for (words, sure), each in zip(answers, sentences, strict=True)
        if sure >= SURE[Idea.QUESTION] and _has(each.words, words)
        if count_words(words) in _VAGUE_WORDS and gist(words) != gist(each.words)
    }
    return max(vague, key=lambda each: vague[each], default=None)


def strongest(answers: Sequence[Answer], sentences: Sequence[Sent]) -> Sent | None:
    """Of equals, it is the longest."""
    _expect(_STRENGTH, answers)
    strong = {
        each: (sure, len(each.words))
        for (verdict, sure), each in zip(answers, sentences, strict=True)
        if sure >= SURE[Idea.STRENGTH] and gist(verdict).startswith(gist(STRONG))
    }
    return max(strong, key=lambda each: strong[each], default=None)


def offered(kind: Idea, said: str, sentence: Sent, text: str, setting: Setting) -> list[Finding]:
    """The question or the praise, if it is fit to offer."""
    comment, quotable = one_line(said), f"{text} {setting.source}"
    fit = (
        count_words(comment) >= _FEWEST_WORDS
        and not _NOT_FOR_A_PUPIL.search(comment)
        and not speaks_of_the_request(comment, f"{quotable} {setting.prompt}")
        and not _has(" ".join([quotable, *setting.voice]), comment)
        and all(_has(quotable, quoted) for quoted in quotations(comment))
        and (
            "?" in comment if kind == Idea.QUESTION else _is_particular(comment, sentence, setting)
        )
    )
    return [idea(kind, sentence.span, comment)] if fit else []


def speaks_of_the_request(comment: str, subject: str) -> bool:
    """As "The note is vague" does, unless the subject is a note."""
    return any(word.lower() not in subject.lower() for word in _OF_THE_REQUEST.findall(comment))


def _has(text: str, words: str) -> bool:
    return f" {gist(words)} " in f" {gist(text)} "


def _is_particular(praise: str, sentence: Sent, setting: Setting) -> bool:
    return bool(stems(praise) & stems(sentence.words) - stems(setting.prompt))
