"""Which of the grammar head's doubts are shown, chosen on held-out REALEC, JFLEG and CWEB."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trainer.findings.annotating import apart
from trainer.findings.conventions import check_conventions
from trainer.findings.grammar import GrammarHead, density
from trainer.findings.kinds import Error
from trainer.findings.spelling import Speller
from trainer.starters.annotated import Material, States
from trainer.starters.error_corpora import Marked
from trainer.starters.error_labels import touched
from trainer.text.tokens import Parsed
from trainer.text.words import count_words

_RIGHT_FOR_LEARNERS = 0.68  # the share of marked tokens that a corrector changed too
_WORDS_TO_A_FALSE_MARK = 240  # in clean text, with room to spare above the aim of 200
_OF_ONE_VARIETY = (Error.BRITISH, Error.AMERICAN)
_STEPS = np.arange(0.2, 0.9, 0.01).round(2).tolist()


class _Text:
    def __init__(
        self, head: GrammarHead, versions: Sequence[Marked], states: States, spelling: Speller
    ) -> None:
        self.parsed, self._lexicon = Parsed(versions[0].text), spelling.lexicon
        self.wrong, self._tags = head.chances(
            self.parsed, states.by_token(self.parsed), self._lexicon
        )
        self._ruled = [*spelling.check(self.parsed), *check_conventions(self.parsed)]
        changed = [touched(self.parsed, [edit[:2] for edit in v.edits]) for v in versions]
        self._changed = np.mean(changed, axis=0)

    def marks(self, head: GrammarHead) -> list[np.ndarray]:
        """For each mark that would be shown, the share of correctors who changed each token."""
        found = head.findings(self.parsed, self.wrong, self._tags, self._lexicon)
        shown = [f for f in apart([*self._ruled, *found]) if f.kind not in _OF_ONE_VARIETY]
        return [self._changed[touched(self.parsed, each.spans)] for each in shown]


def tuned(head: GrammarHead, found: Material, states: States, spelling: Speller) -> GrammarHead:
    """As eager as it can be, while mostly right on learners' text and seldom wrong on clean text."""
    realec, jfleg, cweb = (
        [_Text(head, versions, states, spelling) for versions in zip(*correctors, strict=True)]
        for correctors in ([found.realec["dev"]], found.jfleg["dev"], found.cweb["dev"])
    )

    def right(head: GrammarHead, texts: list[_Text]) -> float:
        return np.concatenate([mark for text in texts for mark in text.marks(head)]).mean()

    def is_mostly_right(head: GrammarHead) -> bool:
        return (right(head, realec) + right(head, jfleg)) / 2 >= _RIGHT_FOR_LEARNERS

    def is_quiet(head: GrammarHead) -> bool:
        false = sum(not mark.any() for text in cweb for mark in text.marks(head))
        return false * _WORDS_TO_A_FALSE_MARK <= sum(count_words(t.parsed.text) for t in cweb)

    head = next(filter(is_mostly_right, (replace(head, threshold=least) for least in _STEPS)))
    many = round(float(np.quantile([density(text.wrong) for text in cweb], 0.95)), 4)
    head = next(filter(is_quiet, (replace(head, many_errors=many, sure_if_few=s) for s in _STEPS)))
    print(f"Shown from {head.threshold}, and from {head.sure_if_few} below a density of {many}")
    return head
