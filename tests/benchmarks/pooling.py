"""Three simulated markers of ASAP essays, at −1, 0 and +1 standard deviations, with 40 marks each.

python -m tests.benchmarks.pooling CORPORA --readings FOLDER [--dev] [--prompts N ...]
    [--draws N] [--train N] [--test N] [--sets]
Shifted marks are rounded and kept within the scale, as a marker's would be. With --sets, the
harshest marker has the strongest class and the most generous the weakest.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from tests.benchmarks.common import asap_fold, asap_training_set, options
from trainer.job import Job
from trainer.marks import metrics
from trainer.marks.examples import mark_table
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.teaching import teaching
from trainer.teaching.harshness import even_out

OFFSETS, EACH = {"harsh": -1, "middle": 0, "generous": 1}, 40
COLUMNS = ("unshifted", "pooled", "no allowance", "centred", "middle alone", "in order", "by means")


def kappa(training_set, test, reader, readings):
    with tempfile.TemporaryDirectory() as folder:
        teaching.quick_fit(training_set, reader, Path(folder), Job())
        scores = teaching.score_table(Scorer(Path(folder), kept=readings), test, Job())
    return metrics.qwk(mark_table(test)[:, 0], scores[:, 0], training_set.criteria[0].scale)


def one_draw(prompt, train, test, spread, seed, given, reader):
    """The COLUMNS: five of QWK, and whether the report, and plain means, order the markers rightly."""
    chance, scale = np.random.default_rng(seed), corpora.ASAP_SCALES[prompt]
    chosen = [train[at] for at in chance.choice(len(train), len(OFFSETS) * EACH, replace=False)]
    if given.sets:  # by an earlier test, which correlates about 0.7 with this one
        earlier = mark_table(chosen)[:, 0] + chance.normal(0, spread, len(chosen))
        chosen = [chosen[at] for at in np.argsort(-earlier)]
    who = np.repeat(list(OFFSETS), EACH)
    shifted = np.array(
        [scale.snap(e.marks[0] + OFFSETS[m] * spread) for e, m in zip(chosen, who, strict=True)]
    )
    means = {marker: shifted[who == marker].mean() for marker in OFFSETS}
    centred = shifted - [means[marker] for marker in who] + shifted.mean()

    def marked(marks):
        pairs = zip(chosen, marks, strict=True)
        return asap_training_set(prompt, [replace(e, marks=(scale.clip(m),)) for e, m in pairs])

    evened, report = even_out(marked(shifted), who.tolist(), "", reader, Job())
    sets = [asap_training_set(prompt, chosen), evened, marked(shifted), marked(centred)]
    sets.append(asap_training_set(prompt, chosen[EACH : 2 * EACH]))
    orders = [each.marker for each in report], sorted(means, key=means.get)
    kappas = [kappa(each, test, reader, given.readings) for each in sets]
    return kappas + [order == list(OFFSETS) for order in orders]


def report(name, results):
    means = ", ".join(f"{c} {n:.3f}" for c, n in zip(COLUMNS, results.mean(0), strict=True))
    lost = results[:, 0] - results[:, 1]
    print(
        f"{name}: {means}; lost {lost.mean():.3f} ± {lost.std() / len(lost) ** 0.5:.3f}", flush=True
    )


def main():
    parser = options(__doc__)
    parser.add_argument("--prompts", type=int, nargs="+", default=list(corpora.ASAP_SCALES))
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--train", type=int, help="draw from only so many training essays")
    parser.add_argument("--test", type=int, help="test on only so many essays")
    parser.add_argument("--sets", action="store_true")
    given = parser.parse_args()
    reader, rows = Scorer(starter("essay").path, kept=given.readings), corpora.asap(given.corpora)
    everything = []
    for prompt in given.prompts:
        split = asap_fold(rows[prompt])
        train, test = (
            split.train[: given.train],
            (split.dev if given.dev else split.test)[: given.test],
        )
        spread = mark_table(split.train).std()
        results = [
            one_draw(prompt, train, test, spread, n, given, reader) for n in range(given.draws)
        ]
        report(f"Prompt {prompt}", np.array(results))
        everything += results
    report("All", np.array(everything))


if __name__ == "__main__":
    main()
