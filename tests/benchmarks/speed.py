"""aesdesk beside plain transformers, on the first essays of ASAP prompt 1. Run nothing else meanwhile.

python -m tests.benchmarks.speed CORPORA [--device cuda] [--only NAME ...] [--scorer FOLDER]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from onnx import TensorProto
from transformers import AutoTokenizer

from aesdesk.actions.library import starter
from aesdesk.paths import RESOURCES
from aesdesk.worker.client import InThisProcess
from aesdesk.worker.requests import Model
from aesdesk.worker.requests.scoring import Score
from tests.benchmarks.common import asap_fold, asap_training_set, quick_fitted
from trainer.checkpoint.folder import StoredWeights
from trainer.encoder.graph import Graph
from trainer.encoder.onnx_engine import eight_bit_type
from trainer.encoder.torch_engine import TorchEngine
from trainer.encoder.torch_models import fast_half_precision, load_stored, read_config
from trainer.findings.spelling import speller
from trainer.job import Job
from trainer.marks import metrics
from trainer.scoring.heads import Inputs
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.teaching import estimates, teaching
from trainer.tuning.finetune import FineTune, TrainDevSplit
from trainer.tuning.recipes import RECOMMENDED

IN_RELEASE_1 = """
import json, sys, timeit
from aesdesk.actions.library import starter
from trainer.scorer import Scorer
scorer, pairs = Scorer(starter("essay").path), [(text, "") for text in json.load(sys.stdin)]
list(scorer.score(pairs[:2]))
print(min(timeit.repeat(lambda: list(scorer.score(pairs)), number=1, repeat=2)))
"""


def timed(work):
    started = time.perf_counter()
    work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - started


class Plain:
    """The baseline: the same encoder in fp32, in batches of 16, cut at 512 tokens."""

    def __init__(self, scorer, device):
        files = Scorer(scorer).files
        config = read_config(files.folder)
        # As the encoder was published. A scorer's own settings may have dropout turned off.
        config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.1
        attention = "eager" if config.model_type == "deberta-v2" else "sdpa"
        self.encoder = load_stored(files, config, attention).to(device)
        self.head = torch.nn.Linear(config.hidden_size, 1).to(device)
        self.tokenizer, self.device = AutoTokenizer.from_pretrained(files.folder), device

    def outputs(self, texts):
        for first in range(0, len(texts), 16):
            inputs = self.tokenizer(
                texts[first : first + 16],
                truncation=True,
                max_length=512,
                padding=True,
                return_tensors="pt",
            ).to(self.device)
            mask = inputs["attention_mask"][..., None]
            pooled = (self.encoder(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)
            yield self.head(pooled)[:, 0].sigmoid()

    @torch.inference_mode()
    def score(self, texts):
        self.encoder.eval()
        return torch.cat(list(self.outputs(texts))).cpu().numpy()

    def train(self, examples, scale, epochs):
        self.encoder.train()
        optimizer = torch.optim.AdamW([*self.encoder.parameters(), *self.head.parameters()], 1e-4)
        for epoch in range(epochs):
            order = random.Random(epoch).sample(examples, len(examples))
            marks = torch.tensor([(e.marks[0] - scale.low) / scale.span for e in order])
            for scores, wanted in zip(
                self.outputs([e.text for e in order]), marks.split(16), strict=True
            ):
                (scores - wanted.to(self.device)).square().mean().backward()
                optimizer.step()
                optimizer.zero_grad()


def scoring(given, asap):
    """Scores, highlights, flags, corrections and parts, as the window asks for them."""
    texts = [row["essay"] for row in asap[1][:152]]
    texts, warm_up = texts[:150], texts[150:]  # loading is timed under start_up
    plain, model = Plain(given.scorer, given.device), Model(given.scorer, given.device, None)

    def ask(chosen, annotate):
        speller(RESOURCES / "scorers").suggester._scored.cache_clear()  # as in a new class
        request = Score(model, dict(enumerate(chosen)), chosen, "", "", annotate)
        InThisProcess().run(request, Job(), lambda _: None)

    plain.score(warm_up), ask(warm_up, True)
    theirs = timed(lambda: plain.score(texts))
    alone, whole = (
        min(timed(partial(ask, texts, annotate)) for _ in range(2)) for annotate in (False, True)
    )
    print(f"Scoring 150: {alone:.2f} s, and {whole:.2f} s with corrections and parts")
    print(f"Plain transformers: {theirs:.2f} s, {theirs / whole:.2f} times as long")
    if given.release_1:
        command = [sys.executable, "-c", IN_RELEASE_1]
        folder = {"cwd": given.release_1, "env": os.environ | {"PYTHONPATH": ""}}
        seconds = float(
            subprocess.check_output(command, input=json.dumps(texts).encode(), **folder)
        )
        print(
            f"Release 1, scores alone: {seconds:.2f} s. Today's take {whole / seconds:.2f} times that"
        )
    if given.device == "cpu":
        rate, peak = operations(plain, Scorer(given.scorer), texts) / whole, eight_bit_peak()
        print(
            f"{rate / 1e9:.0f} billion operations a second, {rate / peak:.0%} of {peak / 1e9:.0f}"
        )


def operations(plain, scorer, texts):
    """In the layers' matrix products, counting a multiplication and an addition as two."""
    prepared = map(scorer.reader.preparer.prepare, texts)
    tokens = sum(len(window) for text in prepared for window in text.windows)
    return (
        2 * tokens * sum(p.numel() for p in plain.encoder.encoder.layer.parameters() if p.ndim == 2)
    )


def eight_bit_peak(size=1024, repeats=200):
    """Operations a second in nothing but large 8-bit products, with every core at work."""
    graph, given = Graph(StoredWeights({}), 0, 0, None), {"x": np.ones((size, size), np.uint8)}
    product = graph.op("MatMulInteger", "x", graph.constant(given["x"], eight_bit_type()))
    session = graph.session(given, [graph.op("Cast", product, to=TensorProto.FLOAT)])
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        seconds = timed(
            lambda: list(cores.map(lambda _: session.run(None, given) and 0, range(repeats)))
        )
    return 2 * size**3 * repeats / seconds


def agreement(given, asap):
    """Against torch in fp32, for the scorer and for a quick fit, which magnifies any difference."""
    pairs = [(row["essay"], "") for row in asap[1][:150]]
    scorer = Scorer(given.scorer, given.device)
    ours = list(scorer.reader.read(pairs, Job()))
    scorer.reader.engine = TorchEngine(scorer.files, scorer.manifest.style, "cpu")
    both = ours, list(scorer.reader.read(pairs, Job()))
    with quick_fitted(asap_training_set(1, asap_fold(asap[1]).train[-30:]), None) as quick:
        on_starter = quick.manifest.encoder_hash == scorer.manifest.encoder_hash
        for each in (scorer, quick) if on_starter else (scorer,):
            inputs = [Inputs.of(readings, each.manifest.features) for readings in both]
            shifts = np.abs(np.subtract(*map(each.contents.head.predict, inputs)))
            print(
                f"{each.manifest.name}: differs by {shifts.mean():.2%}, at most {shifts.max():.2%}"
            )


def training(given, asap):
    recipe, training_set = (
        replace(RECOMMENDED, base=str(given.scorer), epochs=1),
        asap_training_set(1, []),
    )
    examples, scale = asap_fold(asap[1]).train[:96], training_set.criteria[0].scale
    plain = Plain(given.scorer, given.device)
    theirs = timed(lambda: plain.train(examples, scale, 1))
    for half in dict.fromkeys([fast_half_precision(given.device), None]):
        with (
            patch("trainer.tuning.loop.fast_half_precision", return_value=half),
            tempfile.TemporaryDirectory() as work,
        ):
            split = TrainDevSplit("essay", training_set.criteria, examples, examples[:2])
            tuning = FineTune(recipe, split, given.device, Job())
            ours = timed(lambda: tuning.run(Path(work)))  # noqa: B023
        print(
            f"An epoch of 96 in {half or 'fp32'}: {ours:.1f} s against {theirs:.1f} s, "
            f"{theirs / ours:.2f} times as fast"
        )


def teaching_in_full(given, asap):
    """A whole fine-tune on 300 essays of prompt 4: its estimate, and its agreement beside plain's."""
    split, recipe = asap_fold(asap[4]), replace(RECOMMENDED, base=str(given.scorer))
    training_set, texts = (
        asap_training_set(4, split.train[:300]),
        [example.text for example in split.test],
    )
    scale, marks = training_set.criteria[0].scale, np.array([e.marks[0] for e in split.test])
    estimate = estimates.fine_tune_seconds(training_set, recipe, given.device, Job())
    with tempfile.TemporaryDirectory() as temporary:
        work, out = Path(temporary) / "work", Path(temporary) / "scorer"
        taken = timed(
            lambda: teaching.fine_tune(training_set, recipe, given.device, work, out, Job())
        )
        ours = teaching.score_table(Scorer(out, given.device), split.test, Job())[:, 0]
    print(
        f"Estimated {estimate:.0f} s, took {taken:.0f} s. QWK {metrics.qwk(marks, ours, scale):.3f}"
    )
    plain = Plain(given.scorer, given.device)
    learnt = teaching.start_fine_tune(training_set, recipe, given.device, Job()).split.train
    taken = timed(lambda: plain.train(learnt, scale, recipe.epochs))
    theirs = scale.low + scale.span * plain.score(texts)
    print(f"The plain loop took {taken:.0f} s. QWK {metrics.qwk(marks, theirs, scale):.3f}")


def main():
    parts = {part.__name__: part for part in (scoring, agreement, training, teaching_in_full)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--scorer", type=Path, default=starter("essay").path)
    parser.add_argument("--release-1", type=Path, help="a checkout of it, to time beside this one")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    asap = corpora.asap(given.corpora)
    for name in given.only:
        torch.manual_seed(0)
        parts[name](given, asap)


if __name__ == "__main__":
    main()
