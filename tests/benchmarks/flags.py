"""How often the flags catch spoilt work, and how often they disturb honest work.

python -m tests.benchmarks.flags CORPORA [--dev]
Thresholds were set with --dev. Other languages are imitated by drawing words by their frequency.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from wordfreq import get_frequency_dict

from trainer import corpora
from trainer.checks.alone import check_alone
from trainer.checks.topic import off_topic

COUNTED_APART = {"too short", "source copied"}  # the corpora really hold such answers


def classes_of(folder, part):
    """For each prompt: its texts and its source."""
    asap = [
        ([row["essay"] for row in rows if row["fold_0"] == part], "")
        for rows in corpora.asap(folder).values()
    ]
    summaries = defaultdict(list)
    for example in getattr(corpora.commonlit(folder), part):
        summaries[example.source].append(example.text)
    return asap + [(texts, source) for source, texts in summaries.items()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--dev", action="store_true")
    given, chance = parser.parse_args(), random.Random(0)
    prompts = classes_of(given.corpora, part := "dev" if given.dev else "test")
    outcomes, kinds_raised = defaultdict(list), Counter()
    for texts, source in prompts:
        others = [text for rest, _ in prompts if rest is not texts for text in rest]
        for turn in range(20):
            own, stray = chance.sample(texts, 29), chance.choice(others)
            strays = off_topic([*own, stray])
            outcomes["another prompt"].append(
                stray in strays or bool(check_alone(stray, "", source))
            )
            for text in own if turn < 8 else ():
                kinds = {flag.kind for flag in check_alone(text, "", source)}
                outcomes["lifted or a line long"].append(bool(kinds & COUNTED_APART))
                if not kinds & COUNTED_APART:
                    kinds_raised.update(
                        kinds := kinds | ({"off topic"} if text in strays else set())
                    )
                    outcomes["false alarms"].append(bool(kinds))
        for text in chance.sample(texts, 50):
            shuffled = " ".join(chance.sample(text.split(), len(text.split())))
            outcomes["shuffled"].append(bool(check_alone(shuffled, "", source)))
            outcomes["pasted twice"].append(bool(check_alone(f"{text}\n\n{text}", "", source)))
        if source:
            outcomes["source handed in"].append(bool(check_alone(source, "", source)))
    for language in ("de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv", "tr"):
        words, weights = zip(*get_frequency_dict(language, "small").items(), strict=True)
        for length in range(30, 330, 15):
            text = " ".join(chance.choices(words, weights, k=length))
            outcomes["another language"].append(bool(check_alone(text, "", "")))
    mixed = [example.text for example in getattr(corpora.ellipse(given.corpora), part)]
    for _ in range(10):
        strays = off_topic(own := chance.sample(mixed, 30))
        outcomes["false alarms, mixed prompts"] += [
            t in strays or bool(check_alone(t, "", "")) for t in own
        ]
    for name, flagged in outcomes.items():
        print(f"{name}: {fmean(flagged):.1%} of {len(flagged)}")
    print("False alarms by kind:", dict(kinds_raised))


if __name__ == "__main__":
    main()
