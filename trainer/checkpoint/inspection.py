"""Checking a scorer folder without running its encoder."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file

from trainer.checkpoint import folder
from trainer.checkpoint.manifest import Manifest
from trainer.errors import UserError

DAMAGED = "This scorer is damaged. Choose another, or get a new copy."


def check_complete(path: Path) -> folder.Tensors:
    """The head's tensors, once the encoder has been found to be the one that the manifest names."""
    try:
        if folder.encoder_hash(folder.encoder_folder(path)) != Manifest.read(path).encoder_hash:
            raise UserError(DAMAGED)
        return load_file(path / folder.HEAD_FILE)
    except (OSError, SafetensorError) as error:
        raise UserError(DAMAGED) from error
