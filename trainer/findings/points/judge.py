"""Which points a text makes, and where a summary goes against its source.

Each text is judged alone, so a judgement can be kept whatever else the class hands in.
"""

from collections.abc import Sequence
from pathlib import Path

from trainer.findings.points import main_ideas, rules
from trainer.findings.points.cases import Case, point_case
from trainer.findings.points.claims import ALLOWANCE, claims, suspicion
from trainer.findings.points.heads import FOLDER, Heads
from trainer.findings.points.opposites import known_opposites
from trainer.findings.points.pairs import PairReader, PairReading
from trainer.findings.points.passages import clauses, covered, terms
from trainer.findings.points.proposing import central
from trainer.findings.points.scheme import read_scheme
from trainer.findings.points.source_check import Contradiction, SourceCheck
from trainer.findings.points.spelling import respelt
from trainer.findings.points.verdicts import Judgement
from trainer.job import Job
from trainer.text.words import Span, is_blank

_LEFT_OUT_BELOW = 0.15  # the chance of its best clause. A summary rightly says less than its source
_IN_OTHER_WORDS = 0.1  # what a point with none of its own words counts for in a quick fit


def _worded(text: str, wordings: Sequence[str]) -> float:
    share = max(covered(terms(wording), terms(respelt(text, wording))) for wording in wordings)
    return _IN_OTHER_WORDS + (1 - _IN_OTHER_WORDS) * share


class Judge:
    def __init__(self, scorers: Path, kept: Path | None = None) -> None:
        self.heads, self.reader = Heads.load(scorers / FOLDER), PairReader(scorers, kept)
        self.opposites = known_opposites()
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
        features = self.heads.entailment.point_features(case, reading)
        made = self.heads.made.chance(features)
        contradicted = (1 - made) * self.heads.contradicted.chance(features)
        return Judgement(made, contradicted, case.spans(reading)[0])

    def evidence(self, text: str, lines: tuple[str, ...], job: Job) -> tuple[float, ...]:
        """For a quick fit with the points in these lines. It keeps no question, so none is read.

        The judge gives a long point some chance on very little, so the point's own words count too.
        """
        points = [point.wordings for point in read_scheme("\n".join(lines)).points]
        return tuple(
            each.made * (1 if each.by_rule else _worded(text, wordings))
            for each, wordings in zip(self.judge(text, points, "", job), points, strict=True)
        )

    def check(self, text: str, source: str, job: Job) -> SourceCheck:
        against, astray = tuple(self.contradictions(text, source, job)), False
        if main_ideas.strays(text, source):
            ideas = [[source[start:end]] for start, end in central(source)]
            astray = main_ideas.too_few([each.made for each in self.judge(text, ideas, "", job)])
        return SourceCheck(against, astray)

    def contradictions(self, text: str, source: str, job: Job) -> list[Contradiction]:
        cases, head = claims(text, source, self.opposites), self.heads.against_source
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
