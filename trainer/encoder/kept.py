"""Tensors that are costly to make, kept in a folder. What is lost or damaged is made again."""

import hashlib
from contextlib import suppress
from pathlib import Path

from safetensors.numpy import load

from trainer.checkpoint.folder import Tensors, tensor_bytes

_DIGEST_BYTES = hashlib.sha256().digest_size


class Kept:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, name: str) -> Tensors | None:
        if self._folder is None:
            return None
        try:
            stored = (self._folder / name).read_bytes()
        except OSError:
            return None
        # A power cut can leave a file of the right length that is full of zeros.
        digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        return load(content) if hashlib.sha256(content).digest() == digest else None

    def put(self, name: str, tensors: Tensors) -> None:
        if self._folder is not None:
            content = tensor_bytes(tensors)
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                (self._folder / name).write_bytes(hashlib.sha256(content).digest() + content)
