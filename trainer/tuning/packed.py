"""BERT's and DeBERTa's forward pass for training on a CPU, leaving out the work that changes nothing.

Windows lie end to end with no padding, frozen layers read each window once, and under [CLS]
pooling the last layer works out that token alone.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.utils.checkpoint import checkpoint

from trainer.encoder.architectures import Deberta
from trainer.encoder.windows import Window

_WINDOWS_AT_ONCE = 16
_MOST_KEPT = 500_000_000  # numbers that the frozen layers gave: 1 GB
_MOST_HELD = 28_000_000  # tokens × layers × width, whose activations take about 2 GB


class FrozenStates:
    """What the frozen layers made of each window, for as many windows as fit."""

    def __init__(self) -> None:
        self._states: dict[bytes, torch.Tensor] = {}
        self._size = 0

    def get(self, window: Window) -> torch.Tensor | None:
        return self._states.get(window.ids.tobytes() + window.types.tobytes())

    def keep(self, window: Window, states: torch.Tensor) -> None:
        if self._size + states.numel() <= _MOST_KEPT:
            self._states[window.ids.tobytes() + window.types.tobytes()] = states
            self._size += states.numel()


class PackedEncoder:
    def __init__(self, encoder: Any, frozen_layers: int, pooling: str) -> None:
        self.frozen_states = FrozenStates()
        self._embeddings, self._pooling = encoder.embeddings, pooling
        self._encoder, self._is_deberta = encoder.encoder, encoder.config.model_type == "deberta-v2"
        self._config = encoder.config.to_dict()
        self._width = encoder.config.hidden_size
        self._frozen = encoder.encoder.layer[:frozen_layers]
        self._learning = encoder.encoder.layer[frozen_layers:]

    @staticmethod
    def suits(config: Any) -> bool:
        if config.model_type == "deberta-v2":
            return Deberta(config.to_dict()).is_usual()
        return config.model_type in ("bert", "roberta") and not config.is_decoder

    def vectors(self, windows: Sequence[Window]) -> torch.Tensor:
        """A pooled vector for each window."""
        # A ranking list must be one real batch. If that would not fit a laptop, work is done twice.
        held = sum(map(len, windows)) * len(self._learning) * self._width
        recompute = held > _MOST_HELD and torch.is_grad_enabled()
        firsts = range(0, len(windows), _WINDOWS_AT_ONCE)
        return torch.cat([self._pool(windows[at:][:_WINDOWS_AT_ONCE], recompute) for at in firsts])

    def _pool(self, windows: Sequence[Window], recompute: bool) -> torch.Tensor:
        lengths = [len(window) for window in windows]
        states = self._through_frozen(windows) if self._frozen else self._embed(windows)
        for layer in self._learning:
            given = layer, states, lengths, self._pooling == "cls" and layer is self._learning[-1]
            states = (
                checkpoint(self._through, *given, use_reentrant=False)
                if recompute
                else self._through(*given)
            )
        if self._pooling == "cls":
            return states
        parts = states.split(lengths)
        return torch.stack([part[1:-1].sum(0) / max(len(part) - 2, 1) for part in parts])

    def _embed(self, windows: Sequence[Window]) -> torch.Tensor:
        pairs = ((torch.tensor(w.ids)[None], torch.tensor(w.types)[None]) for w in windows)
        return torch.cat([self._embeddings(ids, types)[0] for ids, types in pairs])

    @torch.no_grad()
    def _through_frozen(self, windows: Sequence[Window]) -> torch.Tensor:
        self._embeddings.eval()
        self._frozen.eval()
        parts = []
        for window in windows:
            # Each goes alone and is rounded, kept or not, so a resumed run sees the same numbers.
            if (states := self.frozen_states.get(window)) is None:
                states = self._embed([window])
                for layer in self._frozen:
                    states = self._through(layer, states, [len(window)], False)
                self.frozen_states.keep(window, states := states.half())
            parts.append(states)
        return torch.cat(parts).float()

    def _through(
        self, layer: Any, states: torch.Tensor, lengths: list[int], cls_only: bool
    ) -> torch.Tensor:
        asking = states[torch.tensor([0, *lengths[:-1]]).cumsum(0)] if cls_only else states
        attend = self._attend_by_distance if self._is_deberta else _attend
        gathered = attend(layer.attention.self, asking, states, lengths)
        joined = torch.cat([window.transpose(0, 1) for window in gathered]).flatten(1)
        mixed = layer.attention.output(joined, asking)
        result: torch.Tensor = layer.output(layer.intermediate(mixed), mixed)
        return result

    def _attend_by_distance(
        self, attention: Any, asking: torch.Tensor, states: torch.Tensor, lengths: list[int]
    ) -> list[torch.Tensor]:
        longest, distances = max(lengths), self._encoder.get_rel_embedding()
        to_key, to_query = (distances[each] for each in Deberta(self._config).buckets(longest))
        (distance_keys,) = _by_window(attention, attention.key_proj(to_key), [2 * longest])
        (distance_queries,) = _by_window(attention, attention.query_proj(to_query), [2 * longest])
        projections = attention.query_proj, attention.key_proj, attention.value_proj
        by_window = (_by_window(attention, project(states), lengths) for project in projections)
        gathered = []
        for size, query, key, value in zip(lengths, *by_window, strict=True):
            near = slice(longest - size, longest + size)
            logits = query @ key.mT + _diagonals(query @ distance_keys[:, near].mT)
            logits = logits + _diagonals(key @ distance_queries[:, near].mT).mT
            logits = logits if asking is states else logits[:, :1]
            gathered.append((logits / (3 * query.shape[2]) ** 0.5).softmax(2) @ value)
        return gathered


def _attend(
    attention: Any, asking: torch.Tensor, states: torch.Tensor, lengths: list[int]
) -> list[torch.Tensor]:
    sizes = lengths if asking is states else [1] * len(lengths)
    queries = _by_window(attention, attention.query(asking), sizes)
    keys = _by_window(attention, attention.key(states), lengths)
    values = _by_window(attention, attention.value(states), lengths)
    return [
        scaled_dot_product_attention(query[None], key[None], value[None])[0]
        for query, key, value in zip(queries, keys, values, strict=True)
    ]


def _by_window(attention: Any, values: torch.Tensor, sizes: list[int]) -> list[torch.Tensor]:
    """Each is (heads, tokens, width of a head)."""
    by_head = values.unflatten(1, (attention.num_attention_heads, -1))
    return [part.transpose(0, 1) for part in by_head.split(sizes)]


def _diagonals(values: torch.Tensor) -> torch.Tensor:
    """As `Graph.diagonals` does."""
    size = values.shape[1]
    return values.flatten(1)[:, size - 1 : -1].unflatten(1, (size, -1))[..., :size]
