"""The quick fit on ASAP and ELLIPSE, beside word count.

python -m tests.benchmarks.quick_fit CORPORA --readings FOLDER [--only NAME ...] [--dev]
Readings are kept in FOLDER, so a second run takes far less time. With --dev, ASAP is tested on
fold 0's dev essays instead of the test folds: use that to choose settings.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from trainer.job import Job
from trainer.marks import metrics
from trainer.marks.agreement import by_word_count
from trainer.marks.examples import mark_table
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.teaching.quick_fit import Priors, fit, pick_to_mark, unfitted_head
from trainer.text.words import count_words

DRAWS, CLASS_SIZE = 20, 150


class Task:
    """Marked texts on one scale, with a column of marks for each criterion."""

    def __init__(self, scorer, texts, marks, scale, source=""):
        self.scorer, self.marks, self.scale = scorer, marks, scale
        self.readings = list(scorer.reader.read([(text, source) for text in texts], Job()))
        self.words = np.array([count_words(text) for text in texts])

    def chosen(self, rows):
        return [self.readings[at] for at in rows]

    def blank_head(self, seen, priors):
        features = self.scorer.manifest.features
        return unfitted_head(self.scorer.tensors, features, self.chosen(seen), priors)

    def kappas(self, head, marked, test, priors):
        """The mean QWK over criteria, of the quick fit and of word count."""
        scale = self.scale
        unit = (self.marks[marked] - scale.low) / scale.span
        head = fit(head, head.views(self.chosen(marked)), unit, priors)
        scores = scale.low + scale.span * head.predict_views(head.views(self.chosen(test)))
        kappas = []
        for marks, scored in zip(self.marks.T, scores.T, strict=True):
            counted = by_word_count(self.words[test], self.words[marked], marks[marked])
            kappas.append([metrics.qwk(marks[test], each, scale) for each in (scored, counted)])
        return np.nan_to_num(kappas).mean(0)

    def from_a_class(self, seen, test, count, priors):
        head, marked = self.blank_head(seen, priors), seen
        if count < len(seen):
            marked = seen[pick_to_mark(head.views(self.chosen(seen)), [], count)]
        return self.kappas(head, marked, test, priors)

    def few_marks(self, pool, test, count, picked, priors, draws=DRAWS):
        """Random marks come with no other essays; picked ones come from a class of 150."""
        results = []
        for draw in range(draws):
            seen = np.random.default_rng(draw).choice(pool, CLASS_SIZE if picked else count, False)
            results.append(self.from_a_class(seen, test, count, priors))
        return np.array(results)


def asap_tasks(folder, scorer):
    """For each prompt, its task and which part each essay has in each of the five folds."""
    for prompt, rows in corpora.asap(folder).items():
        marks = np.array([[float(row["domain1_score"])] for row in rows])
        task = Task(scorer, [row["essay"] for row in rows], marks, corpora.ASAP_SCALES[prompt])
        yield task, np.array([[row[f"fold_{fold}"] for row in rows] for fold in range(5)])


def on_asap(tasks, name, tested, priors, draws=DRAWS):
    """An array of (prompt, draw or fold, [quick fit, word count])."""
    results = []
    for task, parts in tasks:
        splits = [(np.flatnonzero(p == "train"), np.flatnonzero(p == tested)) for p in parts]
        if name == "folds":
            splits = splits[: 1 if tested == "dev" else 5]
            results.append(
                [task.kappas(task.blank_head(a, priors), a, b, priors) for a, b in splits]
            )
        else:
            way, count = name.split("-")
            results.append(task.few_marks(*splits[0], int(count), way == "picked", priors, draws))
    return np.array(results)


def on_ellipse(folder, scorer, priors):
    """Only the essays that the starter never learnt from: half to draw marks from, half to test."""
    unseen = corpora.ellipse(folder).test
    task = Task(
        scorer, [e.text for e in unseen], mark_table(unseen)[:, 1:], corpora.ESSAY_CRITERIA[1].scale
    )
    return task.few_marks(*np.array_split(np.arange(len(unseen)), 2), 60, False, priors)[None]


def main():
    names = ["random-30", "picked-30", "picked-10", "folds", "ellipse-60"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--readings", type=Path, required=True)
    parser.add_argument("--only", nargs="+", default=names, help="also random-N and picked-N")
    parser.add_argument("--dev", action="store_true")
    given = parser.parse_args()
    scorer = Scorer(starter("essay").path, kept=given.readings)
    tasks = list(asap_tasks(given.corpora, scorer))
    for name in given.only:
        started = time.perf_counter()
        if name == "ellipse-60":
            results = on_ellipse(given.corpora, scorer, Priors())
        else:
            results = on_asap(tasks, name, "dev" if given.dev else "test", Priors())
        own, counted = results.mean((0, 1))
        print(
            f"{name}: QWK {own:.3f} (sd {results.mean(0)[:, 0].std():.3f}), word count "
            f"{counted:.3f}, "
            f"by prompt {results.mean(1)[:, 0].round(3)}, {time.perf_counter() - started:.0f} s",
            flush=True,
        )
        if name == "folds":
            print(f"  by fold {results.mean(0)[:, 0].round(3)}")


if __name__ == "__main__":
    main()
