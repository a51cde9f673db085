"""The bundled scorers on texts that they never learnt from.

python -m tests.benchmarks.starters CORPORA --readings FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from tests.benchmarks.common import counted_scores
from tests.benchmarks.quick_fit import asap_tasks
from trainer.job import Job
from trainer.marks import metrics
from trainer.marks.examples import mark_table
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.teaching.teaching import score_table


def squared_errors(scorer, split):
    """By criterion: of the scorer, and of word count."""
    tables = score_table(scorer, split.test, Job()), counted_scores(split.test, split.train)
    return ((np.array(tables) - mark_table(split.test)) ** 2).mean(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--readings", type=Path, required=True)
    given = parser.parse_args()
    essay, summary = (Scorer(starter(k).path, kept=given.readings) for k in ("essay", "summary"))

    own, counted = np.sqrt(squared_errors(essay, corpora.ellipse(given.corpora))[:, 1:])
    print(f"ELLIPSE, mean RMSE: {own.mean():.4f} {own.round(3)}, word count {counted.mean():.3f}")
    correlations = []
    for task, parts in asap_tasks(given.corpora, essay):
        unused = np.flatnonzero(parts[0] != "dev")  # those chose two of the head's settings
        overall = np.array([essay.predict(reading)[0] for reading in task.chosen(unused)])
        marks, length = task.marks[unused, 0], np.log1p(task.words[unused])
        correlations.append([metrics.pearson(marks, each) for each in (overall, length)])
    own, counted = np.array(correlations).T
    print(f"ASAP, mean r: {own.mean():.3f} {own.round(3)}, log word count {counted.mean():.3f}")
    own, counted = squared_errors(summary, corpora.commonlit(given.corpora))
    print(f"CommonLit, mean MSE: {own.mean():.4f} {own.round(4)}, word count {counted.mean():.4f}")


if __name__ == "__main__":
    main()
