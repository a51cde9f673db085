"""Train a bundled scorer: python -m trainer.bundle essay|summary CORPORA OUT --work FOLDER"""

from dataclasses import replace
from typing import Any

from trainer.job import Job
from trainer.manifest import ReadingStyle
from trainer.tuning.recipes import RECOMMENDED

_BASE = "sentence-transformers/all-MiniLM-L6-v2"
ESSAY_RECIPE = replace(
    RECOMMENDED, name="bundled-essay", title="Starter for essays", base=_BASE, loss="r2",
    epochs=3, rate=1.2e-4, head_rate=1.5e-3, frozen_layers=1,
)  # fmt: skip
SUMMARY_RECIPE = replace(
    RECOMMENDED, name="bundled-summary", title="Starter for summaries", base=_BASE,
    style=ReadingStyle(marks_copied=True), epochs=3, batch=16, head_rate=1e-3, hidden=256,
    sigmoid=False,
)  # fmt: skip


class Printer(Job):
    def progress(self, done: int, total: int, stage: str) -> None:
        if done % 100 == 0:
            print(f"{stage}: {done} of {total}", flush=True)

    def partial(self, result: Any) -> None:
        print(result, flush=True)
