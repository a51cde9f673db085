"""Trains the labeller of an argument's parts on PERSUADE, and sets its thresholds on unseen topics.

python -m trainer.starters.parts CORPORA resources/scorers STATES
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from trainer.findings import parts
from trainer.findings.kinds import Part
from trainer.findings.lexicon import Lexicon
from trainer.findings.parts import KINDS, PartsHead
from trainer.findings.weights import save_head
from trainer.starters.annotated import Argument, States, material, options
from trainer.starters.part_labels import clause_shares, macro_f1
from trainer.text.tokens import Parsed

_WIDTH, _NARROW, _LAYERS, _BATCH = 128, 48, 2, 16
_FEWEST_USES = 40  # essays that a word or a pair must be in, so that none gives an essay away
_EPOCHS_ON_ALL, _EPOCHS_ON_READ = 4, 5
_RIGHT_WHEN_MISSING, _FEWEST_MISSING = 0.95, 10  # on the dev topics, with room to spare


@dataclass(frozen=True)
class Lesson:
    states: torch.Tensor | None
    places: torch.Tensor
    cues: torch.Tensor
    cue_counts: torch.Tensor
    shares: torch.Tensor  # the words of each kind in each clause
    absent: torch.Tensor


def vocabulary_of(essays: Iterable[Argument]) -> dict[str, int]:
    uses: Counter[str] = Counter()
    for essay in essays:
        parsed = Parsed(essay.text)
        uses.update({cue for own in parts.cues(parsed, parts.clause_bounds(parsed)) for cue in own})
    return {
        cue: at for at, cue in enumerate(sorted(c for c, n in uses.items() if n >= _FEWEST_USES))
    }


def lesson_of(essay: Argument, vocabulary: dict[str, int], states: States) -> Lesson:
    parsed = Parsed(essay.text)
    bounds = parts.clause_bounds(parsed)
    ids, present = parts.cue_ids(parsed, bounds, vocabulary), {kind for *_, kind in essay.parts}
    read = parts.clause_states(parsed, bounds, states.of(essay.text)) if essay.read else None
    return Lesson(
        None if read is None else torch.from_numpy(read),
        torch.from_numpy(parts.places(parsed, bounds)),
        torch.tensor([cue for own in ids for cue in own]),
        torch.tensor([len(own) for own in ids]),
        torch.from_numpy(clause_shares(parsed, bounds, essay)),
        torch.tensor([float(kind not in present) for kind in Part]),
    )


class _Network(nn.Module):
    def __init__(self, cues: int, read: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.spread = read.mean(dim=0), read.std(dim=0)
        self.from_states = nn.Linear(len(self.mean), _WIDTH)
        self.from_places = nn.Linear(parts.PLACE_FEATURES, _WIDTH)
        self.embeddings = nn.EmbeddingBag(cues, _NARROW, mode="sum")
        nn.init.normal_(self.embeddings.weight, std=0.05)
        self.from_cues = nn.Linear(_NARROW, _WIDTH, bias=False)
        self.layers = nn.ModuleList(
            nn.LSTM(_WIDTH, _WIDTH // 2, bidirectional=True, batch_first=True)
            for _ in range(_LAYERS)
        )
        self.to_kinds = nn.Linear(_WIDTH, len(KINDS))
        self.to_absent = nn.Linear(2 * _WIDTH, len(Part))

    def _inputs(self, batch: Sequence[Lesson]) -> list[torch.Tensor]:
        counts, cues = (torch.cat([getattr(b, n) for b in batch]) for n in ("cue_counts", "cues"))
        weights = functional.dropout(counts.rsqrt().repeat_interleave(counts), 0.4)
        words = self.from_cues(self.embeddings(cues, counts.cumsum(0) - counts, weights))
        inputs = words + self.from_places(torch.cat([lesson.places for lesson in batch]))
        owns = list(inputs.split([len(lesson.places) for lesson in batch]))
        for at, lesson in enumerate(batch):
            if lesson.states is not None:
                states = functional.dropout((lesson.states - self.mean) / self.spread, 0.3)
                owns[at] = owns[at] + self.from_states(0.5 * states)
        return owns

    def loss(self, batch: Sequence[Lesson]) -> torch.Tensor:
        hidden = torch.relu(pad_sequence(self._inputs(batch), batch_first=True))
        for layer in self.layers:
            hidden = hidden + layer(functional.dropout(hidden, 0.25))[0]
        hidden = functional.dropout(hidden, 0.2)
        shares = pad_sequence([lesson.shares for lesson in batch], batch_first=True)
        labelling = -(self.to_kinds(hidden).log_softmax(dim=2) * shares).sum() / shares.sum()
        lengths = torch.tensor([len(lesson.places) for lesson in batch])
        padding = (torch.arange(hidden.shape[1]) >= lengths[:, None])[..., None]
        last = hidden[torch.arange(len(batch)), lengths - 1]
        whole = torch.cat([hidden.masked_fill(padding, -9).amax(dim=1), last], dim=1)
        absent = torch.stack([lesson.absent for lesson in batch])
        return labelling + 0.5 * functional.binary_cross_entropy_with_logits(
            self.to_absent(whole), absent
        )

    def as_head(self, vocabulary: dict[str, int]) -> PartsHead:
        own = {name: tensor.numpy() for name, tensor in self.state_dict().items()}

        def stacked(name: str) -> np.ndarray:
            ways = ("_l0", "_l0_reverse")
            return np.array(
                [[own[f"layers.{n}.{name}{w}"].T for w in ways] for n in range(_LAYERS)]
            )

        from_states = 0.5 * own["from_states.weight"].T / self.spread.numpy()[:, None]
        bias = own["from_states.bias"] + own["from_places.bias"] - self.mean.numpy() @ from_states
        return PartsHead(
            vocabulary, {}, from_states, own["from_places.weight"].T, bias,
            own["embeddings.weight"], own["from_cues.weight"].T,
            stacked("weight_ih"), stacked("weight_hh"),
            (stacked("bias_ih") + stacked("bias_hh"))[:, :, None],
            own["to_kinds.weight"].T, own["to_kinds.bias"],
            own["to_absent.weight"].T, own["to_absent.bias"],
        )  # fmt: skip


def _batches(lessons: list[Lesson]) -> list[list[Lesson]]:
    """Of essays about equally long, so that there is little padding."""
    ordered = sorted(lessons, key=lambda lesson: len(lesson.places) + 3 * random.random())
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    return random.sample(batches, len(batches))


def fit(lessons: list[Lesson], vocabulary: dict[str, int]) -> PartsHead:
    """Every essay teaches by its words. Those that were read then teach the states too."""
    read = [lesson for lesson in lessons if lesson.states is not None]
    network = _Network(len(vocabulary), torch.cat([s for r in read if (s := r.states) is not None]))
    epochs = [lessons] * _EPOCHS_ON_ALL + [read] * _EPOCHS_ON_READ
    batches = [batch for epoch in epochs for batch in _batches(epoch)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        network.loss(batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    return network.as_head(vocabulary)


def tuned(head: PartsHead, dev: Sequence[Argument], states: States) -> PartsHead:
    """Leans towards the rare parts as far as helps, and finds when "missing" can be trusted."""
    chances, absences, shares = [], [], []
    for essay in dev:
        parsed = Parsed(essay.text)
        bounds = parts.clause_bounds(parsed)
        own, absent = head.chances(parsed, bounds, states.of(essay.text))
        chances.append(own)
        absences.append(absent)
        shares.append(clause_shares(parsed, bounds, essay))
    logits, words = np.log(np.concatenate(chances)), np.concatenate(shares)
    rarity = -np.log(words.mean(axis=0)) * [kind is not None for kind in KINDS]
    rarity[-1] = rarity[KINDS.index(Part.EVIDENCE)]
    lean = max(
        np.arange(0, 0.7, 0.1), key=lambda a: macro_f1((logits + a * rarity).argmax(1), words)[0]
    )
    print(f"Dev topics, leaning {lean:.1f}:", macro_f1((logits + lean * rarity).argmax(1), words))

    absent_above = {}
    for kind, chance in zip(Part, np.transpose(absences), strict=True):
        order = np.argsort(-chance)
        truly = np.array([all(own != kind for *_, own in dev[at].parts) for at in order])
        right = truly.cumsum() / np.arange(1, len(dev) + 1)
        trusted = np.flatnonzero((right >= _RIGHT_WHEN_MISSING) & truly & (chance[order] > 0.7))
        if len(trusted) and trusted[-1] >= _FEWEST_MISSING:
            absent_above[kind.value] = round(float(chance[order][trusted[-1]]), 3)
            print(
                f"No {kind}: said of {trusted[-1] + 1} of the {truly.sum()} essays that have none"
            )
    return replace(head, kinds_bias=head.kinds_bias + lean * rarity, absent_above=absent_above)


def main() -> None:
    given = options(__doc__).parse_args()
    random.seed(0)
    torch.manual_seed(0)
    essays = material(given.corpora, Lexicon.load(given.scorers / "errors")).arguments
    states, vocabulary = States(given.scorers, given.states), vocabulary_of(essays["train"])
    head = fit([lesson_of(essay, vocabulary, states) for essay in essays["train"]], vocabulary)
    save_head(given.scorers / "parts", tuned(head, essays["dev"], states))


if __name__ == "__main__":
    main()
