"""The bundled scorers on texts that they never learnt from.

python -m tests.benchmarks.starters CORPORA --readings FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from tests.benchmarks.quick_fit import asap_tasks
from trainer import corpora, metrics
from trainer.examples import mark_table
from trainer.job import Job
from trainer.scorer import Scorer
from trainer.teaching import score_table


def squared_errors(scorer, examples):
    return ((score_table(scorer, examples, Job()) - mark_table(examples)) ** 2).mean(0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--readings", type=Path, required=True)
    given = parser.parse_args()
    essay, summary = (Scorer(starter(k).path, kept=given.readings) for k in ("essay", "summary"))

    rmse = np.sqrt(squared_errors(essay, corpora.ellipse(given.corpora).test)[1:])
    print(f"ELLIPSE, mean RMSE of the traits: {rmse.mean():.4f} {rmse.round(3)}")
    correlations = []
    for task, parts in asap_tasks(given.corpora, essay):
        unused = np.flatnonzero(parts[0] != "dev")  # those chose two of the head's settings
        overall = np.array([essay.predict(reading)[0] for reading in task.chosen(unused)])
        marks, length = task.marks[unused, 0], np.log1p(task.words[unused])
        correlations.append([metrics.pearson(marks, each) for each in (overall, length)])
    own, counted = np.array(correlations).T
    print(f"ASAP, mean r: {own.mean():.3f} {own.round(3)}, log word count {counted.mean():.3f}")
    mse = squared_errors(summary, corpora.commonlit(given.corpora).test)
    print(f"CommonLit validation ids, mean MSE: {mse.mean():.4f} {mse.round(4)}")


if __name__ == "__main__":
    main()
