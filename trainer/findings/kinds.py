"""The kinds of error and of part, and how a finding records each. No model is needed for this."""

from collections.abc import Iterable
from enum import StrEnum

from trainer.findings.finding import Decision, Family, Finding
from trainer.text.words import Span

# Findings are kept under these names, so a new head or a changed rule needs a new one.
ERRORS_BY, PARTS_BY = "errors-2", "parts-2"
VARIETIES = ("both", "gb", "us")  # of spelling
_REMOVE = "∅"  # stands for an empty fix, since an empty detail means that there is none


class Error(StrEnum):
    SPELLING = "spelling"
    AMERICAN = "American spelling"  # an error only where British spelling is asked for
    BRITISH = "British spelling"
    CAPITAL = "capital"
    APOSTROPHE = "apostrophe"
    PUNCTUATION = "punctuation"
    SPACING = "spacing"
    RUN_ON = "run-on"
    CONFUSED = "confused word"
    AGREEMENT = "agreement"
    TENSE = "tense"
    PLURAL = "plural"
    ARTICLE = "article"
    PREPOSITION = "preposition"
    MISSING = "missing word"
    EXTRA = "extra word"
    WORDING = "wording"


class Part(StrEnum):
    LEAD = "lead"
    POSITION = "position"
    CLAIM = "claim"
    EVIDENCE = "evidence"
    COUNTERCLAIM = "counterclaim"
    REBUTTAL = "rebuttal"
    CONCLUSION = "conclusion"


def error(kind: Error, span: Span, sure: float, *fixes: str | None) -> Finding:
    """With no fix, one, or one for each of VARIETIES. A fix replaces the span exactly."""
    written = ["" if fix is None else fix or _REMOVE for fix in fixes]
    detail = "\t".join(written if len(set(written)) > 1 else written[:1])
    return Finding(Family.ERROR, kind.value, (span,), ERRORS_BY, detail, round(sure, 3))


def checked() -> Finding:
    """Tells a text with no errors from one that was never looked at."""
    return Finding(Family.ERROR, "checked", (), ERRORS_BY)


def errors_among(findings: Iterable[Finding]) -> list[Finding]:
    """Those that stand. Each has one span."""
    errors = (found for found in findings if found.family == Family.ERROR and found.spans)
    return [found for found in errors if found.decision != Decision.DISMISSED]


def fix_of(finding: Finding, variety: str = "both") -> str | None:
    fixes = finding.detail.split("\t")
    fix = fixes[VARIETIES.index(variety) % len(fixes)]
    return "" if fix == _REMOVE else fix or None


def part(kind: Part, span: Span | None, sure: float) -> Finding:
    """With no span, it says that the whole text lacks this part."""
    return Finding(Family.PART, kind.value, (span,) if span else (), PARTS_BY, "", round(sure, 3))
