"""Asking the model about one text. No name passes this point."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from aesdesk.grading.feedback.second_reading import Idea
from aesdesk.grading.pupils.mentions import NameFinder, replaced
from aesdesk.grading.pupils.nameless import REMOVED, NameRemover
from aesdesk.grading.pupils.names import listed
from aesdesk.language_model import prompts, remarks
from aesdesk.language_model.client import BadReply, Conversation, LanguageModel
from aesdesk.language_model.prompts import Setting
from aesdesk.language_model.proofreading import Proofs
from aesdesk.language_model.remarks import (
    Sent,
    can_be_checked,
    doubts_in,
    one_line,
    speaks_of_the_request,
)
from trainer.errors import UserError
from trainer.findings.finding import Finding
from trainer.text.body import body_span
from trainer.text.tokens import sentences_of
from trainer.text.words import Span, count_words, is_blank

MOST_WORDS = 5000
_PROOFREAD_AT_ONCE = 120  # words
_MOST_FAULTS = 5  # in a row, after which the fault is not with the pieces


class Faults:
    """One piece's bad reply does not stop the rest, and all are told of in one message."""

    def __init__(self) -> None:
        self.stopped = False  # no more should be asked
        self._reasons: dict[int, str] = {}
        self._in_a_row = 0

    @contextmanager
    def of(self, piece: int) -> Iterator[None]:
        try:
            yield
            self._in_a_row = 0
        except UserError as fault:
            self._reasons[piece], self._in_a_row = str(fault), self._in_a_row + 1
            self.stopped = self._in_a_row == _MOST_FAULTS or not isinstance(fault, BadReply)

    def in_words(self, name_of: Callable[[int], str]) -> str:
        names: dict[str, list[str]] = {}
        for piece, reason in self._reasons.items():
            names.setdefault(reason, []).append(name_of(piece))
        told = (
            f"The second reader failed on the work of {listed(each)}. {reason}"
            for reason, each in names.items()
        )
        return " ".join(told) + (" The second reader went no further." if self.stopped else "")


class SecondReader:
    def __init__(self, model: LanguageModel, setting: Setting, names: NameFinder) -> None:
        self._model, self._names = model, names
        self._task = f"{setting.prompt}\n{setting.source}"
        self._nameless = nameless = NameRemover(names, self._task)
        self._setting = replace(
            nameless.from_task(setting),
            rubric=tuple(map(nameless, setting.rubric)),
            looking_for=tuple(map(nameless, setting.looking_for)),
            voice=tuple(map(nameless, setting.voice)),
        )

    def doubts(self, text: str) -> list[Finding]:
        checked = [each for each in self._sentences(text) if can_be_checked(each, self._setting)]
        asked = (prompts.for_checking(self._setting, each.words) for each in checked)
        answers = [self._model.brief_answer(each, remarks.VERDICT) for each in asked]
        return doubts_in(answers, checked)

    def question(self, text: str) -> list[Finding]:
        judged = remarks.may_be_vague(sentences := self._sentences(text))
        answers = [
            self._model.answer(prompts.for_vague_words(each.words), rather_than=prompts.CLEAR)
            for each in judged
        ]
        if not (found := remarks.vaguest(answers, judged)):
            return []
        (sentence, words), piece = found, [each.words for each in sentences]
        said = self._comment(prompts.for_question(self._setting, piece, sentence.words, words))
        return remarks.offered(Idea.QUESTION, said, sentence, text, self._setting)

    def praise(self, text: str) -> list[Finding]:
        judged = remarks.may_be_strong(self._sentences(text), self._setting)
        answers = [self._model.answer(prompts.for_strength(each.words)) for each in judged]
        if not (sentence := remarks.strongest(answers, judged)):
            return []
        said = self._comment(prompts.for_praise(self._setting, sentence.words))
        return remarks.offered(Idea.STRENGTH, said, sentence, text, self._setting)

    def fixes(self, text: str) -> list[Finding]:
        """A sentence that names a pupil is left out."""
        sentences = [each for each in self._sentences(text) if REMOVED not in each.words]
        proofs, found = Proofs(text, self._task), list[Finding]()
        for batch in _batches(sentences):
            question = prompts.for_proofreading([each.words for each in batch])
            rewritten = self._model.ask(question, prompts.Corrected).sentences
            if not rewritten:
                raise BadReply("The model's reply was empty.")
            for each in batch:
                found += proofs.fixes(each.span, rewritten)
        return found

    def worded(self, shorthand: str, text: str, span: Span) -> str:
        """The teacher's few words on a passage, as a sentence for the pupil."""
        around = (s for s in self._sentences(text) if s.span[0] < span[1] and span[0] < s.span[1])
        passage = " ".join(each.words for each in around)
        words = one_line(self._comment(prompts.for_wording(self._nameless(shorthand), passage)))
        if is_blank(words) or REMOVED in words or speaks_of_the_request(words, shorthand + passage):
            raise BadReply("The model gave no sentence that can be used. Try other words.")
        return words

    def _comment(self, question: Conversation) -> str:
        return self._model.ask(question, prompts.Worded).comment or ""

    def _sentences(self, text: str) -> list[Sent]:
        """Names are looked for in the whole text, where a signature can be told from a word."""
        if count_words(text) > MOST_WORDS:
            raise BadReply(f"The second reader takes at most {MOST_WORDS:,} words.")
        mentions, sentences = self._names.find(text, self._task), []
        for start, end in sentences_of(text, body_span(text)):
            within = [
                replace(each, start=max(each.start - start, 0), end=each.end - start)
                for each in mentions
                if each.start < end and start < each.end
            ]
            words = " ".join(replaced(text[start:end], within, REMOVED).split())
            if not is_blank(words.replace(REMOVED, "")):
                sentences.append(Sent((start, end), words))
        return sentences


# A class is taken through one step at a time, since a server keeps what it read of the last request.
# Doubts come first, so that no praise is shown and then withdrawn.
STEPS = (SecondReader.doubts, SecondReader.question, SecondReader.praise, SecondReader.fixes)


def _batches(sentences: Sequence[Sent]) -> Iterator[list[Sent]]:
    batch: list[Sent] = []
    for each in sentences:
        batch.append(each)
        if sum(count_words(sent.words) for sent in batch) >= _PROOFREAD_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch
