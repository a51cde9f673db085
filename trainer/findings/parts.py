"""The parts of an argument, by a two-way LSTM over a text's clauses."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from trainer.findings.finding import Finding
from trainer.findings.kinds import Part, part
from trainer.findings.weights import STATE_SIZE, TokenStates, check_shapes, sigmoid, softmax
from trainer.text.english1.features import zipf
from trainer.text.tokens import Parsed

KINDS = (*Part, None)  # the last is for what is no part at all
PLACE_FEATURES = 16
_OPENS_CLAUSE = frozenset(("because", "but", "however"))
_SHORTEST_CLAUSE, _LONGEST_CLAUSE = 5, 45  # tokens
_FEWEST_TO_JUDGE = 80  # tokens: nothing is called missing from a few lines


def clause_bounds(parsed: Parsed) -> list[int]:
    """The number of each clause's first token, and then the number of tokens."""
    bounds = [0]
    for at, token in enumerate(parsed.tokens[1:], 1):
        length = at - bounds[-1]
        opens = token.plain in _OPENS_CLAUSE or parsed.tokens[at - 1].text in (",", ";", ":")
        if (
            at in parsed.starts
            or (opens and length >= _SHORTEST_CLAUSE)
            or length >= _LONGEST_CLAUSE
        ):
            bounds.append(at)
    return [*bounds, len(parsed.tokens)]


def cues(parsed: Parsed, bounds: list[int]) -> Iterator[list[str]]:
    """Each clause's words and pairs of words, with ^ for its start."""
    for first, after in pairwise(bounds):
        words = ["^", *(token.plain for token in parsed.tokens[first:after])]
        yield words + [f"{one} {two}" for one, two in pairwise(words)]


def cue_ids(parsed: Parsed, bounds: list[int], vocabulary: Mapping[str, int]) -> list[list[int]]:
    return [[vocabulary[c] for c in clause if c in vocabulary] for clause in cues(parsed, bounds)]


def places(parsed: Parsed, bounds: list[int]) -> np.ndarray:
    """Where each clause lies in its text and its paragraph, and how near it is to the subject."""
    tokens, total = parsed.tokens, len(parsed.tokens)
    breaks = [at for at in bounds[1:-1] if at in parsed.starts and "\n" in parsed.gap_before(at)]
    edges = np.array([0, *breaks, total])
    stems = [
        token.plain[:5] if token.is_word and zipf(token.plain) < 5.7 else "" for token in tokens
    ]
    uses = Counter(stems)
    opening, ending = set(stems[: min(total // 5, 120)]), set(stems[-min(total // 6, 90) :])
    rows = []
    for first, after in pairwise(bounds):
        number = int(edges.searchsorted(first, "right")) - 1
        start, end = edges[number : number + 2].tolist()
        own = set(stems[first:after]) - {""}
        size = len(own) + 1
        rows.append((
            first / total, math.log1p(first) / 5, math.log1p(total - after) / 5,
            math.log(after - first) / 3, first in parsed.starts, first == start, after == end,
            (first - start) / (end - start), math.log(end - start) / 5, number == 0, end == total,
            not breaks, sum(math.log(uses[stem]) for stem in own) / size,
            sum(uses[stem] == 1 for stem in own) / size, len(own & opening) / size,
            len(own & ending) / size,
        ))  # fmt: skip
    return np.array(rows, dtype=np.float32)


def centred(read: TokenStates) -> np.ndarray:
    """Less the text's own mean, which tells its topic, and would not carry over to a new one."""
    mean = read.states.mean(0, where=read.was_read[:, None]) if read.was_read.any() else 0
    return (read.states - mean) * read.was_read[:, None]


def clause_sums(rows: np.ndarray, bounds: list[int]) -> np.ndarray:
    return np.array([rows[first:after].sum(0) for first, after in pairwise(bounds)])


@dataclass(frozen=True)
class PartsHead:
    vocabulary: dict[str, int]
    absent_above: dict[str, float]  # only for the parts whose absence can be told reliably
    from_states: np.ndarray  # a clause's mean
    from_tokens: np.ndarray  # to signs that one token can give, as "however" does
    signs_bias: np.ndarray
    from_signs: np.ndarray
    from_places: np.ndarray
    inputs_bias: np.ndarray
    embeddings: np.ndarray
    from_cues: np.ndarray
    # Each by layer and direction. The gates are in torch's order: in, forget, cell, out.
    from_below: np.ndarray
    from_last: np.ndarray
    gates_bias: np.ndarray
    to_kinds: np.ndarray
    kinds_bias: np.ndarray
    to_absent: np.ndarray
    absent_bias: np.ndarray

    def __post_init__(self) -> None:
        if not all(Part(kind) and 0 < least < 1 for kind, least in self.absent_above.items()):
            raise ValueError("a threshold is out of range")
        width, layers, narrow = len(self.inputs_bias), len(self.from_below), len(self.from_cues)
        shapes = {
            "from_states": (STATE_SIZE, width),
            "from_tokens": (STATE_SIZE, len(self.from_signs)),
            "signs_bias": (len(self.from_signs),),
            "from_signs": (len(self.signs_bias), width),
            "from_places": (PLACE_FEATURES, width),
            "inputs_bias": (width,),
            "embeddings": (len(self.vocabulary), narrow),
            "from_cues": (narrow, width),
            "from_below": (layers, 2, width, 2 * width),
            "from_last": (layers, 2, width // 2, 2 * width),
            "gates_bias": (layers, 2, 1, 2 * width),
            "to_kinds": (width, len(KINDS)),
            "kinds_bias": (len(KINDS),),
            "to_absent": (2 * width, len(Part)),
            "absent_bias": (len(Part),),
        }
        check_shapes(self, shapes)

    def chances(
        self, parsed: Parsed, bounds: list[int], read: TokenStates
    ) -> tuple[np.ndarray, np.ndarray]:
        """Of each kind for each clause, and of each part's absence from the whole text."""
        ids = cue_ids(parsed, bounds, self.vocabulary)
        words = np.array([self.embeddings[own].sum(0) / len(own) ** 0.5 for own in ids])
        states, sizes = centred(read), np.diff(bounds).astype(np.float32)[:, None]
        signs = np.maximum(states @ self.from_tokens + self.signs_bias, 0)
        hidden = clause_sums(states, bounds) / sizes @ self.from_states + words @ self.from_cues
        hidden += clause_sums(signs, bounds) / sizes**0.5 @ self.from_signs
        hidden = np.maximum(
            hidden + places(parsed, bounds) @ self.from_places + self.inputs_bias, 0
        )
        for layer in range(len(self.from_below)):
            hidden = hidden + self._both_ways(hidden, layer)
        whole = np.concatenate([hidden.max(axis=0), hidden[-1]])
        absent = sigmoid(whole @ self.to_absent + self.absent_bias)
        return softmax(hidden @ self.to_kinds + self.kinds_bias), absent

    def _both_ways(self, inputs: np.ndarray, layer: int) -> np.ndarray:
        below = np.stack([inputs, inputs[::-1]]) @ self.from_below[layer] + self.gates_bias[layer]
        size = inputs.shape[1] // 2
        last = cell = np.zeros((2, 1, size), dtype=np.float32)
        steps = []
        for at in range(len(inputs)):
            gates = below[:, at : at + 1] + last @ self.from_last[layer]
            opened, new = sigmoid(gates), np.tanh(gates[..., 2 * size : 3 * size])
            cell = opened[..., size : 2 * size] * cell + opened[..., :size] * new
            steps.append(last := opened[..., 3 * size :] * np.tanh(cell))
        forwards, backwards = np.concatenate(steps, axis=1)
        return np.hstack([forwards, backwards[::-1]])

    def label(self, parsed: Parsed, read: TokenStates) -> list[Finding]:
        bounds, tokens = clause_bounds(parsed), parsed.tokens
        chances, absent = self.chances(parsed, bounds, read)
        best = chances.argmax(axis=1).tolist()
        paragraphs = np.cumsum(
            ["\n" in parsed.gap_before(at) and at in parsed.starts for at in bounds[:-1]]
        )
        found = []
        for (chosen, _), run in groupby(range(len(best)), lambda at: (best[at], paragraphs[at])):
            clauses = list(run)
            if kind := KINDS[chosen]:
                span = tokens[bounds[clauses[0]]].start, tokens[bounds[clauses[-1] + 1] - 1].end
                found.append(part(kind, span, float(chances[clauses, chosen].mean())))
        labelled = {finding.kind for finding in found}
        for kind, chance in zip(Part, absent.tolist(), strict=True):
            judged = kind not in labelled and len(tokens) >= _FEWEST_TO_JUDGE
            if judged and chance > self.absent_above.get(kind, 1):
                found.append(part(kind, None, chance))
        return found
