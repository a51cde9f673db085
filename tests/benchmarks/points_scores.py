"""What points do for scores: the quick fit on ASAP-SAS, and CommonLit's content score."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from aesdesk.paths import RESOURCES
from tests.benchmarks.common import options
from tests.benchmarks.points import asap_sas
from trainer.findings.points.judge import Judge
from trainer.job import Job
from trainer.marks.examples import Example
from trainer.marks.metrics import mse, qwk
from trainer.marks.scales import Criterion, Scale
from trainer.scoring.meaning import with_meaning
from trainer.scoring.scorer import Aids, Scorer
from trainer.starters import corpora
from trainer.teaching import teaching
from trainer.teaching.training_set import TrainingSet

CLASS, DRAWS, SCALE = 150, 8, Scale(0, 3)
# Model-written, for each of CommonLit's sources, by a word that is in no other.
POINTS = {
    "Oedipus": (
        "A tragedy should have a complex plot.", "It should arouse pity and fear.",
        "The hero's fortune changes from good to bad.",
        "The hero is neither very good nor very bad.", "The downfall comes from an error.",
        "The plot should have a single issue.",
    ),
    "vizier": (
        "Society was structured like a pyramid.", "The pharaoh was at the top.",
        "Nobles and priests had power.", "Soldiers, merchants and craftsmen were in the middle.",
        "Slaves and farmers were at the bottom.", "Farmers paid taxes in grain.",
    ),
    "Third Wave": (
        "The teacher used strict discipline.", "Students felt part of a community.",
        "Students recruited new members.", "The movement grew quickly.",
        "The experiment got out of control.", "The teacher ended the experiment.",
    ),
    "sausage": (
        "Soda was used to hide the smell.", "Spoiled meat was made into sausage.",
        "Chemicals were added to the meat.", "Hams were pumped with strong pickle.",
        "The bad bone was taken out.", "Old meat was mixed with fresh meat.",
    ),
}  # fmt: skip


def marks(given, judge):
    """A class of 150 answers, of which some drawn at random are marked and the rest are tested."""
    evidence = cache(lambda text, lines: judge.evidence(text, lines, Job()))
    aids = Aids(evidence=lambda text, lines, _: evidence(text, lines))
    essay = Scorer(starter("essay").path, kept=given.readings, aids=aids)
    for question in (1, 5):
        scheme, rows = asap_sas(given.corpora, question)
        rows = rows[CLASS : 2 * CLASS] if given.dev else rows[:CLASS]
        everyone = [Example(row["EssayText"], (float(row["Score1"]),)) for row in rows]
        for count in (10, 30):
            kappas = {"with points": [], "without": []}
            for draw in range(DRAWS):
                order = [everyone[at] for at in np.random.default_rng(draw).permutation(CLASS)]
                marked, rest = tuple(order[:count]), order[count:]
                if len({example.marks for example in marked}) == 1:
                    continue  # which the quick fit refuses
                for name, lines in zip(kappas, (scheme.lines, ()), strict=True):
                    parts = (Criterion("Mark", SCALE),), marked, tuple(e.text for e in rest)
                    with tempfile.TemporaryDirectory() as folder:
                        training_set = TrainingSet("ASAP-SAS", "essay", *parts, points=lines)
                        teaching.quick_fit(training_set, essay, Path(folder), Job())
                        fitted = Scorer(Path(folder), kept=given.readings, aids=aids)
                        scored = fitted.score([(example.text, "") for example in rest], Job())
                        scores = np.array([each.scores["Mark"] for each in scored])
                    kappas[name].append(qwk(np.array([e.marks[0] for e in rest]), scores, SCALE))
            means = ", ".join(f"{name} {np.mean(each):.3f}" for name, each in kappas.items())
            print(f"Question {question}, {count} marks, {len(kappas['without'])} draws: {means}")


def content(given, judge):
    """The mean squared error of the content score, without and with the layer of meaning."""
    split = corpora.commonlit(given.corpora)
    summaries = (split.dev if given.dev else split.test)[:500]
    scorer, rows = Scorer(starter("summary").path, kept=given.readings), []
    scored = scorer.score([(summary.text, summary.source) for summary in summaries], Job())
    for summary, plain in zip(summaries, scored, strict=True):
        points = next(lines for word, lines in POINTS.items() if word in summary.source)
        share = float(np.mean(judge.evidence(summary.text, points, Job())))
        against = judge.contradictions(summary.text, summary.source, Job())
        layers = ((), None), (against, None), (against, share)
        rows.append(
            [with_meaning(plain.scores, scorer.manifest, summary.text, *each) for each in layers]
        )
    truth = np.array([summary.marks[0] for summary in summaries])
    for at, name in enumerate(("The scorer alone", "With contradictions", "With points too")):
        print(f"{name}: MSE {mse(truth, np.array([row[at]['content'] for row in rows])):.4f}")


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--only", nargs="+", choices=["marks", "content"])
    arguments = parser.parse_args()
    for part in (marks, content):
        if part.__name__ in (arguments.only or [part.__name__]):
            part(arguments, Judge(RESOURCES / "scorers", arguments.readings))
