"""All that needs a GPU: its tests, one whole R²BERT run on the bundled encoder, and the speed benchmark.

python -m tests.benchmarks.gpu CORPORA [--out FOLDER]
It downloads nothing, and ends within ten minutes: a step that outlasts its share is stopped, and fails.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from trainer.encoder.devices import choose_device

_SECONDS = 570


def steps(corpora, device, work, out):
    """By name: the arguments of `python -m`, and the share of the time by which each must end."""
    r2bert = ["asap", "--recipes", "r2bert", "--bases", "built-in", "--prompts", 4, "--folds", 0]
    r2bert += ["--work", work, "--results", out, "--device", device]
    return {
        "Tests": (["pytest", "-q", "-m", "gpu", "tests/trainer"], 0.2),
        "R²BERT": (["tests.benchmarks.papers", corpora, *r2bert], 0.75),
        "Speed": (["tests.benchmarks.speed", corpora, "--device", device], 1),
    }


def outcome(arguments, seconds):
    command = [sys.executable, "-m", *map(str, arguments)]
    try:
        ran = subprocess.run(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}, timeout=seconds)
    except subprocess.TimeoutExpired:
        return "ran out of time"
    return "failed" if ran.returncode else "passed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--out", type=Path, default=Path("build/gpu"), help="for R²BERT's figures")
    given, started = parser.parse_args(), time.monotonic()
    if (device := choose_device()[0]) == "cpu":
        sys.exit("There is no GPU that this torch can use. See resources/docs/install.md.")
    given.out.mkdir(parents=True, exist_ok=True)
    outcomes = []
    with tempfile.TemporaryDirectory() as work:
        results = Path(tempfile.mkdtemp(prefix="run-", dir=given.out))
        for name, (arguments, share) in steps(given.corpora, device, work, results).items():
            outcomes.append(outcome(arguments, started + share * _SECONDS - time.monotonic()))
            print(f"{name} {outcomes[-1]}, at {time.monotonic() - started:.0f} s", flush=True)
    sys.exit(set(outcomes) != {"passed"})


if __name__ == "__main__":
    main()
