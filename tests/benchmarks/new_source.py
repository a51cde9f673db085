"""The summary starter's design, tested on a source text that it has never seen.

python -m tests.benchmarks.new_source CORPORA --work FOLDER [--dev]
It tests on the held-out source's validation ids, or with --dev on 500 of its training ids: use
that to choose a design. Networks are kept in FOLDER, so only the first run trains them.
--train limits what the top layers learn from. The regressions learn from all.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from aesdesk.paths import RESOURCES
from tests.benchmarks.common import counted_scores, options
from trainer.job import Job
from trainer.marks.examples import from_unit, mark_table
from trainer.scoring.heads import Inputs
from trainer.starters import corpora, top_layers
from trainer.starters.bundle import summary_head
from trainer.starters.lower_layers import LowerLayers
from trainer.tuning.finetune import TrainDevSplit

FIGURES = ("The network alone", "Blended, as in the starter", "Word count")


@torch.no_grad()
def inputs_of(examples, tuning, lower):
    """The top layers run in torch, on the kept states, since each source has its own."""
    readings, _ = [], tuning.network.eval()
    for example, text in zip(examples, tuning.prepare(examples).texts, strict=True):
        vectors = tuning.network.window_vectors(text.windows, None).numpy()
        pooled = np.average(vectors, axis=0, weights=list(map(len, text.windows)))
        readings.append(replace(lower.reading(example.text, example.source), pooled=pooled))
    return Inputs.of(readings, tuning.network.features)


def held_out(corpus, source, lower, given):
    """The FIGURES for one source."""
    others = [e for e in corpus.train if e.pool != source]
    dev = [e for e in corpus.dev if e.pool != source][:100]
    test = [e for e in (corpus.train if given.dev else corpus.test) if e.pool == source][:500]
    split = TrainDevSplit("summary", corpora.SUMMARY_CRITERIA, others[: given.train], dev)
    recipe = replace(top_layers.SUMMARY_RECIPE, epochs=given.epochs)
    tuning = top_layers.start(recipe, split, lower, Job())
    tuning.run(given.work / f"new-source-{given.train}-{given.epochs}-{source}")
    lower.read_all([example.text for example in test])
    inputs = inputs_of(test, tuning, lower)
    network = tuning.network.head()
    heads = network, summary_head(network, tuning.network.features, others, lower)
    tables = [from_unit(head.predict(inputs).clip(0, 1), split.criteria) for head in heads]
    tables.append(counted_scores(test, others))
    return [np.sqrt(((table - mark_table(test)) ** 2).mean(0)).mean() for table in tables]


def main():
    parser = options(__doc__, readings=False)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--train", type=int, default=1200)
    parser.add_argument("--epochs", type=int, default=2)
    given = parser.parse_args()
    corpus, lower = corpora.commonlit(given.corpora), LowerLayers(RESOURCES / "scorers", given.work)
    sources = sorted({example.pool for example in corpus.train})
    rows = np.transpose([held_out(corpus, source, lower, given) for source in sources])
    for what, row in zip(FIGURES, rows, strict=True):
        print(f"{what}: RMSE {row.mean():.3f}, by source {row.round(3)}", flush=True)


if __name__ == "__main__":
    main()
