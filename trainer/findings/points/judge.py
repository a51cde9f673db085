"""Which points a text makes, and where a summary goes against its source.

Each text is judged alone, so no pupil's verdict depends on what the class wrote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from trainer.findings.finding import Family, Finding
from trainer.findings.points import rules
from trainer.findings.points.cases import Case, point_case
from trainer.findings.points.claims import ALLOWANCE, claims, suspicion
from trainer.findings.points.heads import FOLDER, Heads
from trainer.findings.points.pairs import PairReader, PairReading
from trainer.findings.points.passages import clauses
from trainer.findings.points.proposing import central
from trainer.findings.points.scheme import read_scheme
from trainer.findings.points.verdicts import CONTRADICTS, JUDGE, Judgement
from trainer.job import Job
from trainer.text.words import Span, is_blank

_LEFT_OUT_BELOW = 0.15  # the chance of its best clause. A summary rightly says less than its source


@dataclass(frozen=True)
class Contradiction:
    """A sentence of a summary, beside the source's own."""

    span: Span
    source_words: str
    sureness: float  # from 0 to 1


class Judge:
    def __init__(self, scorers: Path, kept: Path | None = None) -> None:
        self.heads, self.reader = Heads.load(scorers / FOLDER), PairReader(scorers, kept)
        # A scorer that keeps its points has just asked the same of the same text.
        self._last: tuple[object, list[Judgement]] = None, []

    def judge(
        self, text: str, points: Sequence[Sequence[str]], question: str, job: Job
    ) -> list[Judgement]:
        """For each point, given as its wordings, the judgement on the one that does best."""
        if is_blank(text):
            return [Judgement(0, by_rule=True) for _ in points]
        if (asked := (text, list(map(tuple, points)), question)) != self._last[0]:
            self._last = asked, self._judge(text, points, question, job)
        return list(self._last[1])

    def _judge(
        self, text: str, points: Sequence[Sequence[str]], question: str, job: Job
    ) -> list[Judgement]:
        wordings = dict.fromkeys(wording for point in points for wording in point)
        found = {w: ruled for w in wordings if (ruled := rules.by_rule(text, w, question))}
        cases = {w: point_case(text, w, question) for w in wordings if w not in found}
        readings = self.reader.read([case.pair for case in cases.values()], job)
        for (wording, case), reading in zip(cases.items(), readings, strict=True):
            read = self._judgement(case, reading)
            found[wording] = rules.held_to_facts(read, case.pair.passage, wording, question)
        return [max((found[w] for w in point), key=lambda each: each.made) for point in points]

    def _judgement(self, case: Case, reading: PairReading) -> Judgement:
        features = self.heads.entailment.features(case, reading)
        made = self.heads.made.chance(features)
        contradicted = (1 - made) * self.heads.contradicted.chance(features)
        return Judgement(made, contradicted, case.spans(reading)[0])

    def evidence(self, text: str, lines: tuple[str, ...], job: Job) -> tuple[float, ...]:
        """For a quick fit with the points in these lines. It keeps no question, so none is read."""
        points = [point.wordings for point in read_scheme("\n".join(lines)).points]
        return tuple(each.made for each in self.judge(text, points, "", job))

    def contradictions(self, text: str, source: str, job: Job) -> list[Contradiction]:
        cases, head = claims(text, source), self.heads.against_source
        readings = self.reader.read([case.pair for case in cases.values()], job)
        found, odds = [], []
        for (span, case), reading in zip(cases.items(), readings, strict=True):
            features = self.heads.entailment.features(case, reading)
            odds.append(head.log_odds(features))
            if odds[-1] > -ALLOWANCE:
                theirs = " … ".join(source[a:b] for a, b in sorted(case.spans(reading)))
                found.append(Contradiction(span, " ".join(theirs.split()), head.chance(features)))
        return found if suspicion(odds) > 0 else []

    def left_out(self, text: str, source: str, job: Job) -> tuple[Span, ...]:
        """The source's central sentences of which the text seems to say nothing."""
        spans = central(source)
        points = [[source[a:b] for a, b in clauses(source, span)] for span in spans]
        judged = self.judge(text, points, "", job)
        return tuple(s for s, j in zip(spans, judged, strict=True) if j.made < _LEFT_OUT_BELOW)


def contradiction_flags(found: Sequence[Contradiction]) -> list[Finding]:
    """One flag for them all, whose detail has a line of the source's own words for each span."""
    if not found:
        return []
    theirs = [each.source_words for each in found]
    spans, surest = tuple(each.span for each in found), max(each.sureness for each in found)
    return [Finding(Family.FLAG, CONTRADICTS, spans, JUDGE, "\n".join(theirs), surest)]
