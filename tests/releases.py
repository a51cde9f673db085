"""What earlier releases stored."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
RELEASE_1 = FIXTURES / "release1"


def expected_of(release):
    return json.loads((release / "expected.json").read_text(encoding="utf-8"))
