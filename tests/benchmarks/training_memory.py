"""Peak memory of a recommended fine-tune on ASAP prompt 8, which has the longest essays.

Apart from the speed benchmark, whose plain loop would set the peak.

python -m tests.benchmarks.training_memory CORPORA
"""

import argparse
import resource
import tempfile
from dataclasses import replace
from pathlib import Path

from aesdesk.actions.library import starter
from tests.benchmarks.common import asap_fold, asap_training_set
from trainer.job import Job
from trainer.starters import corpora
from trainer.teaching import teaching
from trainer.tuning.recipes import RECOMMENDED


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    examples = asap_fold(corpora.asap(parser.parse_args().corpora)[8]).train
    training_set = asap_training_set(8, examples)
    recipe = replace(RECOMMENDED, base=str(starter("essay").path))
    with tempfile.TemporaryDirectory() as temporary:
        work, out = Path(temporary) / "work", Path(temporary) / "scorer"
        teaching.fine_tune(training_set, recipe, "cpu", work, out, Job())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{recipe.epochs} epochs from {len(examples)} marks: peak {peak} MB")


if __name__ == "__main__":
    main()
