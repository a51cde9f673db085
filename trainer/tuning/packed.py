"""BERT's forward pass for training on a CPU, leaving out the work that changes nothing.

Windows lie end to end with no padding, frozen layers read each window once, and under [CLS]
pooling the last layer works out that token alone.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.utils.checkpoint import checkpoint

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


class PackedBert:
    def __init__(self, encoder: Any, frozen_layers: int, pooling: str) -> None:
        self.frozen_states = FrozenStates()
        self._embeddings, self._pooling = encoder.embeddings, pooling
        self._width = encoder.config.hidden_size
        self._frozen = encoder.encoder.layer[:frozen_layers]
        self._learning = encoder.encoder.layer[frozen_layers:]

    @staticmethod
    def suits(config: Any) -> bool:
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
                checkpoint(_through, *given, use_reentrant=False) if recompute else _through(*given)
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
                    states = _through(layer, states, [len(window)], False)
                self.frozen_states.keep(window, states := states.half())
            parts.append(states)
        return torch.cat(parts).float()


def _through(layer: Any, states: torch.Tensor, lengths: list[int], cls_only: bool) -> torch.Tensor:
    attention = layer.attention.self
    asking = states[torch.tensor([0, *lengths[:-1]]).cumsum(0)] if cls_only else states

    def by_window(values: torch.Tensor, sizes: list[int]) -> list[torch.Tensor]:
        by_head = values.unflatten(1, (attention.num_attention_heads, -1))
        return [part.transpose(0, 1)[None] for part in by_head.split(sizes)]

    queries = by_window(attention.query(asking), [1] * len(lengths) if cls_only else lengths)
    keys, values = (by_window(part(states), lengths) for part in (attention.key, attention.value))
    gathered = [
        scaled_dot_product_attention(*parts)[0].transpose(0, 1)
        for parts in zip(queries, keys, values, strict=True)
    ]
    mixed = layer.attention.output(torch.cat(gathered).flatten(1), asking)
    result: torch.Tensor = layer.output(layer.intermediate(mixed), mixed)
    return result
