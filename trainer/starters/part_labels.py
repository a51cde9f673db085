"""From PERSUADE's spans to labels on words, and the figure by which parts are judged."""

from collections.abc import Iterable

import numpy as np

from trainer.findings.kinds import Part
from trainer.findings.parts import KINDS
from trainer.starters.annotated import Argument
from trainer.text.tokens import Parsed


def token_kinds(parsed: Parsed, spans: Iterable[tuple[int, int, Part]]) -> np.ndarray:
    """A row for each token, with a 1 under its kind. A mark of punctuation has none."""
    middles = np.array([(token.start + token.end) / 2 for token in parsed.tokens])
    kinds = np.full(len(middles), KINDS.index(None))
    for start, end, kind in spans:
        kinds[(start <= middles) & (middles < end)] = KINDS.index(kind)
    is_word = np.array([token.is_word for token in parsed.tokens])
    return np.eye(len(KINDS), dtype=np.float32)[kinds] * is_word[:, None]


def clause_shares(parsed: Parsed, bounds: list[int], essay: Argument) -> np.ndarray:
    return np.add.reduceat(token_kinds(parsed, essay.parts), bounds[:-1])


def macro_f1(chosen: np.ndarray, words: np.ndarray) -> tuple[float, dict[str, float]]:
    """By word, over the seven parts. `words` counts the true kinds of each row's words."""
    each = {}
    for at, kind in enumerate(Part):
        labelled = words[chosen == at]
        each[kind.value] = float(2 * labelled[:, at].sum() / (labelled.sum() + words[:, at].sum()))
    return float(np.mean(list(each.values()))), {kind: round(f1, 3) for kind, f1 in each.items()}
