"""Grammar, by a small network over the encoder's states for each token and its neighbours."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from trainer.findings.errors import edits
from trainer.findings.errors.choosing import ErrorChoices, Measures, Option, chances, mending
from trainer.findings.finding import Finding
from trainer.findings.kinds import Error, error, fix_of
from trainer.findings.lexicon import Lexicon
from trainer.findings.weights import STATE_SIZE, TokenStates, check_shapes, sigmoid, softmax
from trainer.text.english1.features import zipf
from trainer.text.tokens import Parsed

SHAPES = 64  # of token: see `token_ids`
_AS_VERB = {"plural": "third", "singular": "base"}  # the same ending
_OF_A_WORD = (Error.ARTICLE, Error.PREPOSITION, Error.MISSING)
_COMPARES = re.compile("(?:er|est|worse|worst|less)$")
_WORTH_WEIGHING = -2.0  # the log odds of an error, from the head
_FEW = 30  # tokens
_FAMILIAR = 3  # on the Zipf scale. The head doubts a rarer word only because it is rare
_FAIR_SHARE = 0.2  # of the chance, for a second edit to be tried


class Doubt(NamedTuple):
    """A token that may be wrong, before that is decided."""

    at: int
    unmended: Finding  # what is shown if no edit is sure
    measures: Measures
    options: list[Option]

    def chance(self, choices: ErrorChoices) -> float:
        return float(chances(choices.wrong, [self.measures])[0])

    def finding(self, choices: ErrorChoices) -> Finding | None:
        """For a doubt whose options have been tried."""
        shares = chances(choices.grammar, [option.measures for option in self.options])
        sure = self.chance(choices) * (0.6 + 0.4 * float(shares.max(initial=0)))
        mended = mending(self.options, shares, choices.sure_grammar, sure)
        if (
            not (mended and fix_of(mended) is not None)
            and self.chance(choices) < choices.least_unmended
        ):
            return None
        ((start, end),) = self.unmended.spans
        if not mended and start == end and self.unmended.kind in _OF_A_WORD:
            return None  # where no word fits the gap, the fault is mostly in the word beside it
        return mended or replace(self.unmended, amount=round(sure, 3))


def token_ids(
    parsed: Parsed, vocabulary: Mapping[str, int], lexicon: Lexicon, only: Sequence[int] = ()
) -> np.ndarray:
    """For each token, its shape, and its number among the commonest words, which follow the shapes."""
    rows = []
    for at in only or range(len(parsed.tokens)):
        token = parsed.tokens[at]
        unknown = token.plain.isalpha() and not lexicon.knows(token.plain)
        shape = 8 * int(min(zipf(token.plain), 7)) + 4 * unknown
        shape += 2 * token.text[0].isupper() + (at in parsed.starts)
        rows.append((shape, SHAPES + vocabulary.get(token.plain, len(vocabulary))))
    return np.array(rows)


def density(wrong: np.ndarray) -> float:
    """The errors to expect in a token. A few lines are too little to go by."""
    return float(wrong.sum() / (len(wrong) + _FEW))


@dataclass(frozen=True)
class GrammarHead:
    vocabulary: dict[str, int]
    tags: list[str]
    from_states: np.ndarray
    embeddings: np.ndarray
    from_neighbours: np.ndarray
    neighbours_bias: np.ndarray
    to_outputs: np.ndarray  # the first says whether the token is wrong, and the rest are the tags
    outputs_bias: np.ndarray

    def __post_init__(self) -> None:
        if self.tags != list(edits.TAGS):
            raise ValueError("the tags are not this release's")
        width, outputs = len(self.neighbours_bias), 1 + len(self.tags)
        shapes = {
            "from_states": (STATE_SIZE, width),
            "embeddings": (SHAPES + len(self.vocabulary) + 1, width),
            "from_neighbours": (3 * width, width),
            "neighbours_bias": (width,),
            "to_outputs": (width, outputs),
            "outputs_bias": (outputs,),
        }
        check_shapes(self, shapes)

    def outputs(self, states: np.ndarray, ids: np.ndarray) -> np.ndarray:
        own = np.maximum(states @ self.from_states + self.embeddings[ids].sum(axis=1), 0)
        padded = np.pad(own, ((1, 1), (0, 0)))
        around = np.hstack([padded[:-2], own, padded[2:]]) @ self.from_neighbours
        return (
            own + np.maximum(around + self.neighbours_bias, 0)
        ) @ self.to_outputs + self.outputs_bias

    def doubts(self, parsed: Parsed, read: TokenStates, lexicon: Lexicon) -> Iterator[Doubt]:
        outputs = self.outputs(read.states, token_ids(parsed, self.vocabulary, lexicon))
        # Where a repeat was left out, the encoder saw the words on its two sides run together.
        was_read = np.pad(read.was_read, 2, constant_values=True)
        fair = np.lib.stride_tricks.sliding_window_view(was_read, 5).all(axis=1)
        odds = np.where(fair, outputs[:, 0], -10)
        wrong, beside = sigmoid(odds), np.pad(odds, 1, constant_values=-5).clip(min=-5)
        for at in np.flatnonzero(odds >= _WORTH_WEIGHING).tolist():
            others = density(wrong) - wrong[at] / (len(wrong) + _FEW)
            measures = {
                "any": 1,
                "odds": float(odds[at]),
                "odds before": float(beside[at]),
                "odds after": float(beside[at + 2]),
                "density": float(np.log(others + 0.01)),
                "rare": max(4.5 - zipf(parsed.plain_at(at)), 0) * parsed.tokens[at].is_word,
            }
            if doubt := self._doubt(parsed, at, measures, softmax(outputs[at, 1:]), lexicon):
                yield doubt

    def _doubt(
        self, parsed: Parsed, at: int, measures: Measures, tags: np.ndarray, lexicon: Lexicon
    ) -> Doubt | None:
        token = parsed.tokens[at]
        if not token.plain.isascii():
            return None
        # Several tags may come to one edit, as "past" and "participle" often do.
        shares: dict[tuple[Error, int, int, str | None], float] = defaultdict(float)
        is_verb = edits.is_verb_after_noun(parsed.plain_at(at - 1), token.plain, lexicon)
        for place in np.argsort(-tags)[:5]:
            tag = _AS_VERB.get(self.tags[place], self.tags[place]) if is_verb else self.tags[place]
            if edit := _edit(parsed, at, tag, lexicon):
                tag = edits.OTHER if tag == edits.REMOVE and edit[2] is None else tag
                shares[edits.kind_of(token.plain, tag, lexicon), *edit] += float(tags[place])
        if not shares:
            return None
        ranked = sorted(shares, key=lambda edit: -shares[edit])
        kind, start, end, _ = best = ranked[0]
        of_kind = sum(share for edit, share in shares.items() if edit[:3] == best[:3])
        if of_kind < 0.5 or kind == Error.WORDING:
            named = not token.text.islower() and at not in parsed.starts
            if named or token.plain not in lexicon.words or zipf(token.plain) < _FAMILIAR:
                return None
        if of_kind < 0.5:
            kind, (start, end) = Error.WORDING, token[:2]
        options = [
            Option(
                edit[0],
                edit[1:3],
                (edit[3],),
                {"any": 1, "odds": measures["odds"], "share": share, edit[0].value: 1},
            )
            for edit in ranked[:2]
            if edit[3] is not None and (share := shares[edit]) >= _FAIR_SHARE
        ]
        measures |= {"share": shares[best], "of a kind": of_kind, kind.value: 1}
        return Doubt(at, error(kind, (start, end), 0), measures, options)


def _edit(
    parsed: Parsed, at: int, tag: str, lexicon: Lexicon
) -> tuple[int, int, str | None] | None:
    """The span and the fix that a tag comes to here, or None where it does not fit."""
    token, before = parsed.tokens[at], parsed.tokens[max(at - 1, 0)]
    spaced = at > 0 and parsed.gap_before(at) == " "
    if tag == edits.OTHER:
        return (*token[:2], None) if token.is_word else None
    if tag == edits.REMOVE:
        if token.plain in (parsed.plain_at(at - 1), parsed.plain_at(at + 1)):
            return None  # "had had" is right, and a rule finds the words that never are
        if token.plain in ("more", "most") and not _COMPARES.search(parsed.plain_at(at + 1)):
            return *token[:2], None  # the comparison would go with it
        if token.is_word:
            return before.end if spaced else token.start, token.end, ""
        return (*token[:2], "") if token.text == "," else None
    if tag.startswith("+"):
        new = tag[1:]
        if new in (",", ".", "-"):
            if not (spaced and before.is_word and token.is_word):
                return None
            if new == ".":
                return before.end, token.end, f". {token.text[0].upper()}{token.text[1:]}"
            return (before.end, token.start, "-") if new == "-" else (before.end, before.end, ",")
        if new in ("a", "an"):
            new = edits.article_before(token.plain)
        fits = spaced and token.is_word and new not in (before.plain, token.plain)
        return (token.start, token.start, f"{new} " if new else None) if fits else None
    if tag in ("=.", "=?"):
        if token.text == "," and tag == "=." and parsed.plain_at(at + 1).isalpha():
            after = parsed.tokens[at + 1]
            return token.start, after.end, f". {after.text[0].upper()}{after.text[1:]}"
        return (*token[:2], "?") if token.text == "." and tag == "=?" else None
    if not token.is_word or (
        tag in ("small", "capital") and not _case_may_change(parsed, at, lexicon)
    ):
        return None
    if tag in ("=a", "=an"):
        if token.plain in ("a", "an"):
            return None  # that goes by sound, and is left to a rule
        tag = f"={edits.article_before(parsed.plain_at(at + 1))}"
    fix = edits.mended(token.text, tag, lexicon)
    return (*token[:2], fix) if fix else None


def _case_may_change(parsed: Parsed, at: int, lexicon: Lexicon) -> bool:
    """Beside a capital it may be part of a name. Elsewhere, a rare word may be a term either way."""
    near = [n for n in (at - 1, at + 1) if 0 <= n < len(parsed.tokens) and n not in parsed.starts]
    in_a_name = any(parsed.tokens[n].text.istitle() and parsed.plain_at(n) != "i" for n in near)
    common = zipf(parsed.plain_at(at))
    if parsed.tokens[at].text.islower():
        in_a_name = in_a_name and any(parsed.plain_at(n) in lexicon.names for n in near)
        return common > 4 and (in_a_name or at in parsed.starts)
    return (
        common > 5
        and not in_a_name
        and at not in parsed.starts
        and parsed.plain_at(at) != "i"
        and parsed.tokens[at].text.istitle()
    )
