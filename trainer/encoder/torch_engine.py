"""Any supported encoder through transformers: the GPU path, and the reference for the CPU one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from trainer.checkpoint.folder import EncoderFiles
from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.engine import Encoded, pooled_depths
from trainer.encoder.torch_models import load_stored, padded_batches, pooling_weights, read_config
from trainer.encoder.windows import Window
from trainer.errors import is_out_of_memory


def _attention(module: Any, query: Any, key: Any, value: Any, mask: Any, **options: Any) -> Any:
    """Fused attention, which gives no weights, with them worked out for a watched layer alone."""
    context, weights = sdpa_attention_forward(module, query, key, value, mask, **options)
    if getattr(module, "watched", False):
        logits = (query * options["scaling"]) @ key.transpose(2, 3)
        weights = (logits if mask is None else logits.masked_fill(~mask, -torch.inf)).softmax(-1)
    return context, weights


AttentionInterface.register("watched", _attention)
AttentionMaskInterface.register("watched", sdpa_mask)


class TorchEngine:
    def __init__(self, files: EncoderFiles, style: ReadingStyle, device: str) -> None:
        config = read_config(files.folder)
        deberta = config.model_type == "deberta-v2"  # which has no fused attention
        self._model = load_stored(files, config, "eager" if deberta else "watched")
        self._model.to(device).eval()
        *_, last = (m for m in self._model.modules() if type(m).__name__.endswith("Attention"))
        last.watched = True
        if deberta:
            last.register_forward_pre_hook(lambda _, given: (*given[:2], True))  # output_attentions
        self._seen: list[torch.Tensor] = []
        last.register_forward_hook(lambda _, __, output: self._seen.append(output[1].mean(1)))
        self._style, self._device = style, device
        # On a CPU batches gain nothing, and one window at a time is exactly repeatable.
        self.token_budget = 1 if device == "cpu" else 8192

    def encode(self, windows: Sequence[Window], depths: Sequence[int] = ()) -> list[Encoded]:
        while True:
            try:
                return self._encode(windows, depths)
            except RuntimeError as error:
                if not is_out_of_memory(error) or self.token_budget <= max(map(len, windows)):
                    raise
                self._seen.clear()
                self.token_budget //= 2

    @torch.inference_mode()
    def _encode(self, windows: Sequence[Window], depths: Sequence[int]) -> list[Encoded]:
        config = self._model.config
        encoded = {}
        for places, inputs in padded_batches(windows, config, self._device, self.token_budget):
            with torch.autocast("cuda", torch.float16, enabled=self._device == "cuda"):
                output = self._model(**inputs, output_hidden_states=True)
            text = pooling_weights(inputs["attention_mask"], "mean")[:, None]
            pooling = pooling_weights(inputs["attention_mask"], self._style.pooling)[:, None]
            states = [*output.hidden_states[:-1], output.last_hidden_state]
            means = [
                text @ states[at].float() for at in pooled_depths(self._style, len(states) - 1)
            ]
            layers = torch.cat(means, dim=1).cpu().numpy()
            wanted = [states[at].float().cpu().numpy() for at in depths]
            pooled = (pooling @ states[-1].float())[:, 0].cpu().numpy()
            attention = (pooling @ self._seen.pop().float())[:, 0].cpu().numpy()
            for row, place in enumerate(places):
                size = len(windows[place])
                own = np.array([state[row, :size] for state in wanted], dtype=np.float32)
                encoded[place] = Encoded(
                    layers[row], pooled[row], attention[row, 1 : size - 1], own
                )
        return [encoded[place] for place in range(len(windows))]
