"""Kill a process that is importing, marking, commenting and backing up, and count what is lost.

python -m tests.benchmarks.kills [KILLS]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults import kill_repeatedly

KILLS_A_FOLDER = 50  # a folder that grew through all of them would only make it slow

if __name__ == "__main__":
    totals = Counter()
    for seed in range(int(sys.argv[1] if sys.argv[1:] else 1000) // KILLS_A_FOLDER):
        with tempfile.TemporaryDirectory() as home:
            tally = kill_repeatedly(Path(home), KILLS_A_FOLDER, seed)
        totals.update(kills=KILLS_A_FOLDER, **vars(tally))
        print(dict(totals), flush=True)
    sys.exit(bool(totals["lost"] or totals["half_imports"] or totals["bad_backups"]))
