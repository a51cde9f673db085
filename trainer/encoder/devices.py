"""Which processor to use. Asking costs an import of torch only where a GPU could be used."""

import platform
import shutil
import sys
from importlib.metadata import version

from trainer.encoder import DEVICE_NAMES
from trainer.errors import UserError

CHOICES = ("auto", *DEVICE_NAMES)


def choose_device(wanted: str = "auto") -> tuple[str, str]:
    """The device to use, and what to tell the user if it is not the one they would expect."""
    if wanted not in CHOICES:
        raise UserError(f"The device must be one of {', '.join(CHOICES)}.")
    if wanted == "cpu":
        return "cpu", ""
    nvidia = shutil.which("nvidia-smi") is not None
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    if (apple or nvidia or wanted == "cuda") and not version("torch").endswith("+cpu"):
        import torch

        if wanted != "mps" and torch.cuda.is_available():
            return "cuda", ""
        if wanted != "cuda" and torch.backends.mps.is_available():
            return "mps", ""
    if nvidia and wanted != "mps":
        return "cpu", "This computer's NVIDIA GPU is not being used. Help shows how to turn it on."
    if wanted != "auto":
        return "cpu", f"No {DEVICE_NAMES[wanted]} was found, so the CPU is used."
    return "cpu", ""
