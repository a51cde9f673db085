"""Any supported encoder through transformers: the GPU path, and the reference for the CPU one."""

from collections.abc import Sequence
from pathlib import Path

import torch

from trainer.runtime.engine import Encoded, depths
from trainer.runtime.torch_models import load_stored, padded_batches, pooling_weights, read_config
from trainer.windows import Window


class TorchEngine:
    def __init__(self, folder: Path, pooling: str, device: str) -> None:
        # Only eager attention gives its weights.
        self._model = load_stored(folder, read_config(folder), "eager").to(device).eval()
        self._pooling, self._device = pooling, device
        # On a CPU batches gain nothing, and one window at a time is exactly repeatable.
        self.token_budget = 1 if device == "cpu" else 8192

    def encode(self, windows: Sequence[Window]) -> list[Encoded]:
        while True:
            try:
                return self._encode(windows)
            except torch.OutOfMemoryError:
                if self.token_budget <= max(map(len, windows)):
                    raise
                self.token_budget //= 2

    @torch.inference_mode()
    def _encode(self, windows: Sequence[Window]) -> list[Encoded]:
        config = self._model.config
        encoded = {}
        for places, inputs in padded_batches(windows, config, self._device, self.token_budget):
            with torch.autocast("cuda", torch.float16, enabled=self._device == "cuda"):
                output = self._model(**inputs, output_hidden_states=True, output_attentions=True)
            text = pooling_weights(inputs["attention_mask"], "mean")[:, None]
            pooling = pooling_weights(inputs["attention_mask"], self._pooling)[:, None]
            states = [output.hidden_states[at] for at in depths(config.num_hidden_layers)[:-1]]
            states.append(output.last_hidden_state)
            layers = torch.cat([text @ state.float() for state in states], dim=1).cpu().numpy()
            pooled = (pooling @ states[-1].float())[:, 0].cpu().numpy()
            attention = (pooling @ output.attentions[-1].float().mean(1))[:, 0].cpu().numpy()
            for row, place in enumerate(places):
                received = attention[row, 1 : len(windows[place]) - 1]
                encoded[place] = Encoded(layers[row], pooled[row], received)
        return [encoded[place] for place in range(len(windows))]
