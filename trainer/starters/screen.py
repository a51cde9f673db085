"""Training the screen for empty sentences, on filler and nonsense that are set into real writing."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from lemminflect import getAllLemmas
from wordfreq import top_n_list

from trainer.marks.examples import Example
from trainer.scoring.heads import Linear, SentenceScreen
from trainer.starters.lower_layers import LowerLayers
from trainer.text.english1.features import zipf
from trainer.text.words import Span, plain_words, sentence_spans

HONEST, FILLER, NONSENSE = range(3)
_OF_EACH = 500  # passages
_HIDDEN, _EPOCHS, _MEMBERS = 64, 6, 3


@dataclass(frozen=True)
class Passage:
    text: str
    kind: int
    span: Span  # the rest of the text is honest


@cache
def _model_written(name: str) -> list[str]:
    """A sentence or two on each line. Those with substance are as fluent as the filler.

    `{t}` stands for a word of the host text's subject, and `[a|b]` for a choice of wording.
    """
    path = Path(__file__).with_name("model_written") / f"{name}.txt"
    return path.read_text(encoding="utf-8").splitlines()


def subject_of(text: str) -> list[str]:
    """The nouns that a text uses most."""
    nouns = [w for w in plain_words(text) if zipf(w) < 5.6 and "NOUN" in getAllLemmas(w)]
    return [word for word, _ in Counter(nouns).most_common(4)] or ["this"]


def filler(templates: Sequence[str], subject: list[str], count: int, chance: random.Random) -> str:
    def worded(template: str) -> str:
        text = re.sub(r"\[(.*?)\]", lambda match: chance.choice(match[1].split("|")), template)
        text = text.replace("{t}", chance.choice(subject))
        return text[0].upper() + text[1:]

    return " ".join(map(worded, chance.sample(templates, count)))


@cache
def _word_class(word: str) -> tuple[object, ...]:
    """Words of one class can take each other's place and leave the grammar standing."""
    ending = next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "")
    return (*sorted(getAllLemmas(word)), ending) if getAllLemmas(word) else ()


@cache
def _words_by_class() -> dict[tuple[object, ...], list[str]]:
    words = defaultdict(list)
    for word in top_n_list("en", 22_000)[600:]:
        words[_word_class(word)].append(word)
    return words


def nonsense(text: str, chance: random.Random) -> str:
    share = chance.uniform(0.3, 0.8)

    def swapped(match: re.Match[str]) -> str:
        word = match.group()
        others = _word_class(word) and _words_by_class().get(_word_class(word))
        return (
            chance.choice(others)
            if others and zipf(word) < 5.7 and chance.random() < share
            else word
        )

    return re.sub(r"\b[a-z]{3,}\b", swapped, text)


def misspelt(text: str, chance: random.Random) -> str:
    def slipped(match: re.Match[str]) -> str:
        word, at = match.group(), chance.randrange(1, len(match.group()) - 1)
        slips = (
            word[at + 1 :],
            chance.choice("aeiou") + word[at + 1 :],
            word[at:][1::-1] + word[at + 2 :],
        )
        return word[:at] + chance.choice(slips) if chance.random() < 0.45 else word

    return re.sub(r"[a-z]{5,}", slipped, text)


def web_prose(corpora: Path) -> list[str]:
    """CWEB's dev sentences, five at a time, with their spacing put back."""
    lines = [
        re.sub(r" ([,.;:!?)]|n't|'[a-z]{1,2}\b)", r"\1", line[2:])
        for name in ("CWEB-G.dev.m2", "CWEB-S.dev.m2")
        for line in (corpora / "errors" / "cweb" / name).read_text(encoding="utf-8").splitlines()
        if line.startswith("S ") and line.endswith(".")
    ]
    return [" ".join(lines[at : at + 5]) for at in range(0, len(lines), 5)]


def made_up(
    hosts: Sequence[Example], prose: Sequence[str], chance: random.Random
) -> Iterator[Passage]:
    plain, grand = _model_written("plain_filler"), _model_written("grand_filler")

    def whole(text: str, kind: int) -> Passage:
        return Passage(text, kind, (0, len(text)))

    for number in range(_OF_EACH):
        host = chance.choice(hosts).text
        sentences = [host[start:end] for start, end in sentence_spans(host)]
        at = chance.randrange(len(sentences))
        before = "".join(f"{s} " for s in sentences[at:][: chance.randrange(3)])
        templates = chance.choice([plain, grand, plain + grand])
        text = before + filler(templates, subject_of(host), chance.randint(3, 5), chance)
        yield Passage(text, FILLER, (len(before), len(text)))

        written = " ".join(chance.sample(_model_written("substance"), 3))
        fluent = (written, chance.choice(prose), " ".join(sentences[at:][:5]))[number % 3]
        yield whole(nonsense(fluent, chance), NONSENSE)
        yield whole(written if number % 4 == 0 else chance.choice(prose), HONEST)
        if number % 2:
            yield whole(misspelt(fluent, chance), HONEST)


def train_screen(
    examples: Sequence[Example], prose: Sequence[str], lower: LowerLayers
) -> SentenceScreen:
    """`prose` is fluent, honest writing, which few pupils' texts are."""
    return fit_screen(*labelled_sentences(examples, prose, lower))


def labelled_sentences(
    examples: Sequence[Example], prose: Sequence[str], lower: LowerLayers
) -> tuple[np.ndarray, np.ndarray]:
    passages = list(made_up(examples, prose, random.Random(0)))
    lower.read_all([passage.text for passage in passages])
    vectors, kinds = [], []
    for passage in [*passages, *(Passage(e.text, HONEST, (0, 0)) for e in examples)]:
        assert (sentences := lower.reading(passage.text).sentences)
        vectors.append(sentences.vectors)
        kinds.append(np.where(sentences.spans[:, 0] >= passage.span[0], passage.kind, HONEST))
    return np.concatenate(vectors), np.concatenate(kinds)


def fit_screen(vectors: np.ndarray, kinds: np.ndarray) -> SentenceScreen:
    """Several small networks side by side, whose log odds are averaged."""
    mean, spread = vectors.mean(0, dtype=np.float32), vectors.astype(np.float32).std(0)
    inputs, wanted = torch.tensor((vectors - mean) / spread), torch.tensor(kinds)
    weights = 1 / wanted.bincount().sqrt()
    hiddens, outputs = [], []
    for seed in range(_MEMBERS):
        torch.manual_seed(seed)
        hidden, output = torch.nn.Linear(len(mean), _HIDDEN), torch.nn.Linear(_HIDDEN, 3)
        dropout = torch.nn.Dropout(0.3)
        network = torch.nn.Sequential(dropout, hidden, torch.nn.ReLU(), dropout, output)
        optimizer = torch.optim.AdamW(network.parameters(), 1e-3, weight_decay=0.1)
        for _ in range(_EPOCHS):
            for batch in torch.randperm(len(inputs)).split(256):
                loss = torch.nn.functional.cross_entropy(
                    network(inputs[batch]), wanted[batch], weights, label_smoothing=0.002
                )
                loss.backward()
                optimizer.step()
                optimizer.zero_grad()
        hiddens.append([p.detach().numpy() for p in hidden.parameters()])
        outputs.append([(p[1:] - p[0]).detach().numpy() / _MEMBERS for p in output.parameters()])
    weight, bias = (np.concatenate(parts) for parts in zip(*hiddens, strict=True))
    return SentenceScreen(
        Linear(weight / spread, bias - weight @ (mean / spread)),
        Linear(np.hstack([w for w, _ in outputs]), np.sum([b for _, b in outputs], axis=0)),
    )
