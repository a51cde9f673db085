"""What training does when a GPU fails."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from trainer.errors import is_out_of_memory
from trainer.job import Job

Result = TypeVar("Result")


@dataclass(frozen=True)
class Way:
    """Where to train, and whether to spend time to save memory."""

    device: str
    recompute: bool = False


def with_fallbacks(attempt: Callable[[Way], Result], device: str, job: Job) -> Result:
    """Try the device, then the same with less memory, then the CPU."""
    way = Way(device)
    while True:
        try:
            return attempt(way)
        except (RuntimeError, AssertionError) as error:  # torch asserts where it has no CUDA
            if way.device == "cpu" or isinstance(error.__context__, OSError):  # such as a full disk
                raise
            if is_out_of_memory(error) and not way.recompute:
                job.notice("The GPU ran out of memory, so training goes on there more slowly.")
                way = Way(device, recompute=True)
            else:
                job.notice("The GPU failed or ran out of memory, so training goes on with the CPU.")
                way = Way("cpu")
        # Only out here has the error let go of the failed network.
        _release(device)


def _release(device: str) -> None:
    import torch

    gc.collect()
    if (module := torch.get_device_module(device)).is_available():
        module.empty_cache()
