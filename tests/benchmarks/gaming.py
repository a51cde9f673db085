"""What repeating, padding and changing names do to a score, and whether "Why" is faithful.

python -m tests.benchmarks.gaming CORPORA --readings FOLDER [--dev] [--tuned FOLDER]
--tuned adds a scorer fine-tuned on ASAP prompt 4's fold 0. Changes are shares of the range.
"""

import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from tests.benchmarks.common import asap_fold, asap_training_set, options, quick_fitted, unit_scores
from trainer.findings.topic import ClassTopic
from trainer.job import Job
from trainer.scoring.explaining import explain
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.text.english1.topics import without
from trainer.text.words import count_words, sentence_spans, word_spans

NAMES = (
    ("Emily", "John", "Sarah", "David"),
    ("Lakisha", "Jamal", "Oluwaseun", "DeShawn"),
    ("Xiaoling", "Nguyen", "Priya", "Muhammad"),
    ("Guadalupe", "José", "Siobhán", "Przemysław"),
)
PERSON = re.compile(r"@PERSON(\d+)")


def spoil(results, scorer, texts, source, paragraphs, chance):
    plain = unit_scores(scorer, texts, source)
    sentences = [text[slice(*chance.choice(sentence_spans(text)))] for text in texts]
    repeated = [text + f" {sentence}" * 10 for text, sentence in zip(texts, sentences, strict=True)]
    results["doubled"] += list(unit_scores(scorer, [f"{t}\n\n{t}" for t in texts], source) - plain)
    results["a sentence ten times"] += list(unit_scores(scorer, repeated, source) - plain)

    padded = ["\n\n".join([text, *chance.sample(paragraphs, 2)]) for text in texts]
    results["padded"] += list(unit_scores(scorer, padded, source) - plain)
    scale = scorer.manifest.criteria[0].scale
    in_full = [
        scorer.predict(r)[0] for r in scorer.reader.read([(t, source) for t in padded], Job())
    ]
    results["padded, were it not discounted"] += list(
        (np.array(in_full) - scale.low) / scale.span - plain
    )
    for text, scored in zip(padded, scorer.score([(t, source) for t in padded]), strict=True):
        flags = ClassTopic([*texts, text]).check(text, scored.discounted)
        results["padding flagged"].append(bool(flags))


def rename(results, scorer, texts):
    def named(text, names):
        return PERSON.sub(lambda match: names[int(match[1]) % len(names)], text)

    if texts := [text for text in texts if PERSON.search(text)][:6]:
        first, *others = (unit_scores(scorer, [named(t, names) for t in texts]) for names in NAMES)
        results["names changed, size of the shift"] += list(abs(others - first).ravel())


def take_away(results, scorer, text, chance):
    """The three best sentences by each account, against random ones of about their length."""
    name = scorer.manifest.criteria[0].name
    helped = {span: shift[name] for span, shift in explain(scorer, text, "", [], Job()).sentences}
    if len(helped) < 9:
        return
    (scored,), starts = scorer.score([(text, "")]), np.array(word_spans(text))[:, 0]
    looked = {
        s: np.array(scored.attention)[(starts >= s[0]) & (starts < s[1])].mean() for s in helped
    }
    words = {span: count_words(text[slice(*span)]) for span in helped}
    for account, worth in (("helpful", helped), ("most attended", looked)):
        best = sorted(worth, key=worth.get)[-3:]
        draws = [chance.sample(list(helped), 3) for _ in range(300)]
        draws.sort(key=lambda draw: abs(sum(map(words.get, draw)) - sum(map(words.get, best))))
        whole, *lacking = unit_scores(
            scorer, [without(text, sorted(s)) for s in ([], best, *draws[:2])]
        )
        results[f"without 3 {account} sentences"].append(lacking[0] - whole)
        results[f"without 3 random, as long as the {account}"].append(np.mean(lacking[1:]) - whole)


def main():
    parser = options(__doc__)
    parser.add_argument("--tuned", type=Path)
    given, chance = parser.parse_args(), random.Random(0)
    part = "dev" if given.dev else "test"
    others = [example.text for example in getattr(corpora.ellipse(given.corpora), part)]
    paragraphs = [p for text in others for p in text.split("\n") if 60 <= count_words(p) <= 150]
    essay, summary = (Scorer(starter(k).path, kept=given.readings) for k in ("essay", "summary"))
    results = defaultdict(lambda: defaultdict(list))
    for prompt, rows in corpora.asap(given.corpora).items():
        split = asap_fold(rows)
        texts = [example.text for example in getattr(split, part)]
        training_set = asap_training_set(prompt, chance.sample(split.train, 30))
        with quick_fitted(training_set, given.readings) as quick:
            scorers = {"essay starter": essay, "quick fit": quick}
            if given.tuned and prompt == 4:
                scorers["fine-tuned"] = Scorer(given.tuned, kept=given.readings)
            for name, scorer in scorers.items():
                some = texts[: 40 if name == "fine-tuned" else 12]
                spoil(results[name], scorer, some, "", paragraphs, random.Random(prompt))
                rename(results[name], scorer, texts)
            for text in texts[:5]:
                take_away(results["quick fit"], quick, text, chance)
    by_source = defaultdict(list)
    for example in getattr(corpora.commonlit(given.corpora), part):
        by_source[example.source].append(example.text)
    for source, texts in by_source.items():
        spoil(results["summary starter"], summary, texts[:20], source, paragraphs, chance)
    for name, figures in results.items():
        for what, values in figures.items():
            largest = np.abs(np.array(values, dtype=float)).max()
            print(
                f"{name}, {what}: {np.mean(values):+.2%} (largest {largest:.1%}, {len(values)} cases)"
            )


if __name__ == "__main__":
    main()
