"""Marking for meaning: each part prints its figures beside a simple baseline."""

import csv
import time
from collections import Counter

import numpy as np

from aesdesk.paths import RESOURCES
from tests.benchmarks.common import options
from trainer.findings.points.cases import point_case
from trainer.findings.points.groups import grouped
from trainer.findings.points.judge import Judge
from trainer.findings.points.scheme import checked_scheme
from trainer.findings.points.ticks import taught
from trainer.findings.points.verdicts import Verdict
from trainer.job import Job
from trainer.starters import corpora
from trainer.starters.points import auc
from trainer.starters.points_corpora import semeval
from trainer.starters.reversals import reverse


def judged(judge, answers):
    return [judge.judge(a.text, [a.wordings], a.question, Job())[0] for a in answers]


def made(answers):
    return np.array([answer.verdict == "made" for answer in answers])


def unmarked(given, judge):
    """SciEntsBank's unseen domains, correct or not, with no marks."""
    questions = semeval(given.corpora, "sciEntsBank", "test-unseen-domains")
    answers = [answer for each in questions for answer in each]
    found, right = judged(judge, answers), made(answers)
    shared = [point_case(a.text, a.wordings[0], a.question).counts[1] for a in answers]
    print(f"{len(answers)} answers: AUC {auc(right, np.array([j.made for j in found])):.3f}")
    print(f"  Shared words alone: {auc(right, np.array(shared)):.3f}")
    for verdict in Verdict:
        these = np.array([each.verdict is verdict for each in found])
        print(f"  {verdict}: {these.mean():.0%} of answers, {right[these].mean():.0%} correct")


def classes(given):
    """Questions with about 100 answers. For --dev, Beetle's training ones."""
    parts = [("sciEntsBank", "test-unseen-domains"), ("beetle", "test-unseen-questions")]
    for corpus, split in [("beetle", "train")] if given.dev else parts:
        full = [each[:100] for each in semeval(given.corpora, corpus, split) if len(each) >= 90]
        yield corpus, full[:12] if given.dev else full


def ticks(given, judge):
    """What ticking the first answers teaches about the rest."""
    for corpus, questions in classes(given):
        found = [judged(judge, answers) for answers in questions]
        right = np.concatenate([made(answers)[30:] for answers in questions])
        for count in (0, 10, 30):
            chances = [
                each.made
                for answers, own in zip(questions, found, strict=True)
                for each in taught(
                    tuple(a.text for a in answers), own, dict(enumerate(made(answers)[:count]))
                )[30:]
            ]
            agreed = np.mean((np.array(chances) >= 0.5) == right)
            print(f"{corpus}, {count} ticks: AUC {auc(right, np.array(chances)):.3f}, {agreed:.1%}")


def groups(given, judge):
    """Each group takes the label of the answer that is shown first, or its commonest label."""
    for corpus, questions in classes(given):
        counts = Counter()
        for answers in questions:
            texts, labels = tuple(answer.text for answer in answers), made(answers)
            counts.update(answers=len(texts), different=len({t.lower().strip(" .") for t in texts}))
            for group in grouped(texts, tuple((each,) for each in judged(judge, answers))):
                own = labels[list(group)]
                counts.update(groups=1, first=sum(own == own[0]), most=max(sum(own), sum(~own)))
        share = {name: f"{count / counts['answers']:.1%}" for name, count in counts.items()}
        print(
            f"{corpus}, {len(questions)} questions: {share['groups']} of the decisions "
            f"(identical answers alone: {share['different']}); labels right {share['first']} by "
            f"the first answer, {share['most']} by the commonest"
        )


def reversals(given, judge):
    """CommonLit's validation summaries, with opposites that the head did not learn from."""
    split, chance = corpora.commonlit(given.corpora), np.random.default_rng(1)
    summaries, caught = (split.dev if given.dev else split.test)[:300], {}
    accused = [bool(judge.contradictions(s.text, s.source, Job())) for s in summaries]
    for summary in summaries:
        if changed := reverse(summary.text, summary.source, chance, testing=True):
            spans = [c.span for c in judge.contradictions(changed.text, summary.source, Job())]
            hit = any(start < changed.span[1] and changed.span[0] < end for start, end in spans)
            for way in ("all", changed.way):
                caught.setdefault(way, []).append(hit)
    print(f"Honest summaries accused: {np.mean(accused):.1%} of {len(accused)}")
    for way, hits in caught.items():
        print(f"  Caught at the changed sentence, {way}: {np.mean(hits):.1%} of {len(hits)}")


def asap_sas(folder, question):
    scheme = folder / "short_answers" / "asap_sas_questions" / f"{question}_points.txt"
    with (folder / "short_answers" / "asap_sas.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["EssaySet"] == str(question)]
    order = np.random.default_rng(0).permutation(len(rows))
    return checked_scheme(scheme.read_text(encoding="utf-8")), [rows[at] for at in order]


def speed(given, _):
    """150 answers against 8 points, from a cold start and with nothing kept."""
    scheme, short = asap_sas(given.corpora, 5)
    for name, rows in (("5", short), ("1, which are longer", asap_sas(given.corpora, 1)[1])):
        began, used, judge = time.monotonic(), time.process_time(), Judge(RESOURCES / "scorers")
        for row in rows[:150]:
            judge.judge(row["EssayText"], [p.wordings for p in scheme.points], "", Job())
        print(
            f"Answers to question {name}: {time.monotonic() - began:.1f} s, "
            f"{time.process_time() - used:.1f} s of CPU, {judge.reader.tokens_read:,} tokens"
        )


PARTS = {part.__name__: part for part in (unmarked, ticks, groups, reversals, speed)}

if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.only:
        PARTS[part](arguments, Judge(RESOURCES / "scorers", arguments.readings))
