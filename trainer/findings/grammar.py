"""Grammar, by a small network over the encoder's states for each token and its neighbours."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from trainer.findings import edits
from trainer.findings.finding import Finding
from trainer.findings.kinds import Error, error
from trainer.findings.lexicon import Lexicon
from trainer.findings.weights import STATE_SIZE, TokenStates, check_shapes, sigmoid, softmax
from trainer.text.english1.features import zipf
from trainer.text.tokens import Parsed

SHAPES = 64  # of token: see `token_ids`
_AS_VERB = {"plural": "third", "singular": "base"}  # the same ending


def token_ids(parsed: Parsed, vocabulary: Mapping[str, int], lexicon: Lexicon) -> np.ndarray:
    """For each token, its shape, and its number among the commonest words, which follow the shapes."""
    rows = []
    for at, token in enumerate(parsed.tokens):
        unknown = token.plain.isalpha() and not lexicon.knows(token.plain)
        shape = 8 * int(min(zipf(token.plain), 7)) + 4 * unknown
        shape += 2 * token.text[0].isupper() + (at in parsed.starts)
        rows.append((shape, SHAPES + vocabulary.get(token.plain, len(vocabulary))))
    return np.array(rows)


def density(wrong: np.ndarray) -> float:
    """The errors to expect in a token. A few lines are too little to go by."""
    return float(wrong.sum() / (len(wrong) + 30))


@dataclass(frozen=True)
class GrammarHead:
    vocabulary: dict[str, int]
    tags: list[str]
    threshold: float  # how likely an error must be to be shown
    many_errors: float  # as a `density`
    sure_if_few: float  # the least `amount` in a text with fewer, where doubts are seldom right
    sure_fix: float  # the share of the chance that one edit must have to be given as the fix
    from_states: np.ndarray
    embeddings: np.ndarray
    from_neighbours: np.ndarray
    neighbours_bias: np.ndarray
    to_outputs: np.ndarray  # the first says whether the token is wrong, and the rest are the tags
    outputs_bias: np.ndarray

    def __post_init__(self) -> None:
        if self.tags != list(edits.TAGS) or not 0 < self.threshold <= 1:
            raise ValueError("the tags or the thresholds are not this release's")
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

    def check(self, parsed: Parsed, read: TokenStates, lexicon: Lexicon) -> Iterator[Finding]:
        return self.findings(parsed, *self.chances(parsed, read, lexicon), lexicon)

    def findings(
        self, parsed: Parsed, wrong: np.ndarray, tags: np.ndarray, lexicon: Lexicon
    ) -> Iterator[Finding]:
        least = 0 if density(wrong) > self.many_errors else self.sure_if_few
        found = {
            at: each
            for at in np.flatnonzero(wrong >= self.threshold).tolist()
            if (each := self._finding(parsed, at, float(wrong[at]), softmax(tags[at]), lexicon))
            and each.amount >= least
        }
        named = {at for at, each in found.items() if each.kind != Error.WORDING}
        for at, each in found.items():
            # A vague doubt beside a named error is mostly that same error.
            if at in named or named.isdisjoint((at - 1, at + 1)):
                yield each

    def chances(
        self, parsed: Parsed, read: TokenStates, lexicon: Lexicon
    ) -> tuple[np.ndarray, np.ndarray]:
        """That each token is wrong, and the logits of its tags."""
        outputs = self.outputs(read.states, token_ids(parsed, self.vocabulary, lexicon))
        return sigmoid(outputs[:, 0]) * read.was_read, outputs[:, 1:]

    def _finding(
        self, parsed: Parsed, at: int, wrong: float, chances: np.ndarray, lexicon: Lexicon
    ) -> Finding | None:
        token = parsed.tokens[at]
        if not token.text.isascii() and not token.plain.isascii():
            return None
        # Several tags may come to one edit, as "past" and "participle" often do.
        shares: dict[tuple[Error, int, int, str | None], float] = defaultdict(float)
        is_verb = edits.is_verb_after_noun(parsed.plain_at(at - 1), token.plain, lexicon)
        for place in np.argsort(-chances)[:5]:
            tag = _AS_VERB.get(self.tags[place], self.tags[place]) if is_verb else self.tags[place]
            if edit := _edit(parsed, at, tag, lexicon):
                shares[edits.kind_of(token.plain, tag, lexicon), *edit] += chances[place]
        if not shares:
            return None
        best = max(shares, key=shares.__getitem__)
        kind, start, end, fix = best
        of_kind = float(sum(share for edit, share in shares.items() if edit[:3] == best[:3]))
        if of_kind < 0.5 or kind == Error.WORDING:
            named = not token.text.islower() and at not in parsed.starts
            if named or not token.plain.replace("'", "").isalpha():
                return None
            if of_kind < 0.5:
                return error(Error.WORDING, token[:2], wrong / 2)
        sure = shares[best] >= self.sure_fix
        amount = wrong * (0.5 if kind == Error.WORDING else of_kind)
        return error(kind, (start, end), amount, fix if sure else None)


def _edit(
    parsed: Parsed, at: int, tag: str, lexicon: Lexicon
) -> tuple[int, int, str | None] | None:
    """The span and the fix that a tag comes to here, or None where it does not fit."""
    token, before = parsed.tokens[at], parsed.tokens[max(at - 1, 0)]
    spaced = at > 0 and parsed.gap_before(at) == " "
    if tag == edits.OTHER:
        return (*token[:2], None) if token.is_word else None
    if tag == edits.REMOVE:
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
    if not token.is_word or (tag == "small" and (at in parsed.starts or not token.text.istitle())):
        return None
    if tag in ("=a", "=an"):
        tag = f"={edits.article_before(parsed.plain_at(at + 1))}"
    fix = edits.mended(token.text, tag, lexicon)
    return (*token[:2], fix) if fix else None
