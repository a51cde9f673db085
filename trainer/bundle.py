"""Train a bundled scorer: python -m trainer.bundle essay|summary CORPORA OUT --work FOLDER"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from trainer import corpora
from trainer.job import Job
from trainer.manifest import ReadingStyle
from trainer.tuning.finetune import Course, FineTune
from trainer.tuning.recipes import RECOMMENDED

_BASE = "sentence-transformers/all-MiniLM-L6-v2"
ESSAY_RECIPE = replace(
    RECOMMENDED, name="bundled-essay", title="Starter for essays", base=_BASE, loss="r2",
    epochs=3, rate=1.2e-4, head_rate=1.5e-3, frozen_layers=1,
)  # fmt: skip


class Printer(Job):
    def progress(self, done: int, total: int, stage: str) -> None:
        if done % 100 == 0:
            print(f"{stage}: {done} of {total}", flush=True)

    def partial(self, result: Any) -> None:
        print(result, flush=True)
