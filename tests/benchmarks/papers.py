"""The two papers' experiments, through aesdesk's own training and scoring code.

python -m tests.benchmarks.papers CORPORA tables
python -m tests.benchmarks.papers CORPORA asap --work FOLDER [--recipes ...] [--prompts ...] ...
python -m tests.benchmarks.papers CORPORA summaries --work FOLDER [--recipes ...] [--bases ...]
With no options, each runs its paper's whole protocol. A finished run is kept as a file in results/
and not run again, and an interrupted one goes on from FOLDER.
"""

import argparse
import hashlib
import itertools
import json
import os
import platform
import shutil
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from aesdesk.actions.library import starter
from aesdesk.paths import RESOURCES
from tests.benchmarks.common import asap_fold, asap_training_set, counted_scores
from trainer.checkpoint import bundled
from trainer.checkpoint.manifest import PARTS
from trainer.encoder.devices import choose_device
from trainer.encoder.kept import Kept
from trainer.encoder.torch_engine import TorchEngine
from trainer.job import Job
from trainer.marks import metrics
from trainer.marks.examples import from_unit, mark_table
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.teaching.teaching import score_table
from trainer.tuning.finetune import FineTune, TrainDevSplit
from trainer.tuning.packed import FrozenStates
from trainer.tuning.recipes import RECIPES

RESULTS = Path(__file__).with_name("results")
BUILT_IN = "built-in"
# Yang and colleagues (2020), table 2: QWK by prompt. Zhong (2024): MSE of content and wording.
PAPER_ASAP = {
    "ranking": (0.791, 0.687, 0.665, 0.811, 0.797, 0.821, 0.821, 0.651),
    "regression": (0.800, 0.679, 0.679, 0.822, 0.803, 0.797, 0.837, 0.725),
    "r2bert": (0.817, 0.719, 0.698, 0.845, 0.841, 0.847, 0.839, 0.744),
}
PAPER_SUMMARIES = {
    "summary-plain, bert-base-cased": (0.2215, 0.3815),
    "summary-plain, deberta-v3-base": (0.2212, 0.3745),
    "summary-head, bert-base-cased": (0.1864, 0.3189),
    "summary-head, deberta-v3-base": (0.1790, 0.3168),
}


class OnDisk(FrozenStates):
    """So that runs on the same texts, and a run that is taken up again, read each window once."""

    def __init__(self, folder):
        self._kept = Kept(folder)

    def get(self, window):
        kept = self._kept.get(self._name(window))
        return kept and torch.tensor(kept["states"])

    def keep(self, window, states):
        self._kept.put(self._name(window), {"states": states.numpy()})

    def _name(self, window):
        return hashlib.sha256(window.ids.tobytes() + window.types.tobytes()).hexdigest()[:32]


def graph_against_transformers(folder, examples):
    """The largest difference in a saved scorer's scores between ONNX Runtime and transformers."""
    reference = Scorer(folder)
    reference.reader.engine = TorchEngine(reference.files, reference.manifest.style, "cpu")
    theirs, ours = (score_table(each, examples, Job()) for each in (reference, Scorer(folder)))
    return ours, float(abs(ours - theirs).max())


def run(settings, recipe, split, test, given):
    name = "_".join(str(value) for value in settings.values())
    if (kept := given.results / f"{name}.json").exists():
        return
    print(name, flush=True)
    work, device = given.work / name, choose_device(given.device)[0]
    resumed, started, used = work.exists(), time.perf_counter(), time.process_time()
    if recipe.base in ("", BUILT_IN):
        plain = bundled.shared_encoder(RESOURCES / "scorers").folder
        built_in = plain if recipe.is_from_a_paper else starter(split.kind).path
        recipe = replace(recipe, base=str(built_in))
    tuning = FineTune(recipe, split, device, Job())
    if packed := tuning.network.packed:
        frozen = f"frozen_{Path(tuning.recipe.base).name}_{tuning.recipe.frozen_layers}"
        packed.frozen_states = OnDisk(given.work / frozen)
    tuning.run(work)
    marks, checks = mark_table(test), {}
    if given.unsaved:
        scores = from_unit(tuning.loop.predict(tuning.prepare(test).texts), split.criteria)
        tuning.write(work, name, "")
        saved, checks["graph_differs_by"] = graph_against_transformers(work, test[: given.unsaved])
        checks["saving_moves_by"] = float(abs(saved - scores[: given.unsaved]).mean())
    else:
        tuning.write(work, name, "")
        scores = score_table(Scorer(work, device), test, Job())

    def figures(table):
        return {
            "qwk": metrics.qwk(marks[:, 0], table[:, 0], split.criteria[0].scale),
            "pearson": metrics.pearson(marks[:, 0], table[:, 0]),
            "mse": ((table - marks) ** 2).mean(0).tolist(),
        }

    hardware = f"{platform.machine()}, {torch.get_num_threads()} of {os.cpu_count()} cores"
    if device == "cuda":
        hardware = torch.cuda.get_device_name()
    result = settings | figures(scores) | checks | {
        "word_count": figures(counted_scores(test, split.train))
        | {"qwk": figures(counted_scores(test, split.train, stretched=True))["qwk"]},
        "best_epoch": tuning.loop.position.best_epoch,
        "dev": [round(epoch[recipe.best_by], 4) for epoch in tuning.loop.position.history],
        "seconds": None if resumed else round(time.perf_counter() - started),
        "processor_seconds": None if resumed else round(time.process_time() - used),
        "hardware": f"{hardware}, {tuning.loop.half or 'fp32'}",
    }  # fmt: skip
    given.results.mkdir(exist_ok=True)
    kept.write_text(json.dumps(result, indent=1) + "\n", encoding="utf-8")
    shutil.rmtree(work)


def variants(given, recipes, bases):
    for base, name in itertools.product(given.bases or bases, given.recipes or recipes):
        recipe = RECIPES[name]
        recipe = replace(
            recipe,
            base=base or recipe.base,
            epochs=given.epochs or recipe.epochs,
            frozen_layers=given.frozen or recipe.frozen_layers,
        )
        settings = {"recipe": name, "base": Path(recipe.base).name or BUILT_IN}
        yield settings | {"epochs": recipe.epochs, "frozen": recipe.frozen_layers}, recipe


def row_name(result):
    name = "{recipe}, {base}, {epochs} epochs".format(**result)
    name += ", {frozen} layers frozen".format(**result) if result["frozen"] else ""
    return name + (", {texts} texts".format(**result) if "texts" in result else "")


def on_asap(given):
    rows = corpora.asap(given.corpora)
    for fold, prompt in itertools.product(given.folds, given.prompts):
        split = asap_fold(rows[prompt], fold)
        learnt = TrainDevSplit(
            "essay", asap_training_set(prompt, []).criteria, split.train, split.dev
        )
        # The paper reads the first 512 tokens, and on prompt 8 tries the last 512 too.
        parts = given.parts or (["first", "last"] if prompt == 8 else ["first"])
        for (settings, recipe), part in itertools.product(variants(given, PAPER_ASAP, [""]), parts):
            settings = (
                {"corpus": "asap"} | settings | {"part": part, "prompt": prompt, "fold": fold}
            )
            run(
                settings,
                replace(recipe, style=replace(recipe.style, part=part)),
                learnt,
                split.test,
                given,
            )


def on_summaries(given):
    split = corpora.commonlit(given.corpora)
    # The papers' models are not shown the source, and their batches mix the four.
    train = [replace(example, pool="") for example in split.train[: given.texts]]
    learnt = TrainDevSplit("summary", corpora.SUMMARY_CRITERIA, train, split.dev)
    bases = ["google-bert/bert-base-cased", "microsoft/deberta-v3-base"]
    for settings, recipe in variants(given, ["summary-plain", "summary-head"], bases):
        settings |= {"texts": given.texts} if given.texts else {}
        run({"corpus": "commonlit"} | settings, recipe, learnt, split.test, given)


def tables(given):
    results = [json.loads(path.read_text("utf-8")) for path in sorted(given.results.glob("*.json"))]
    rows = {
        f"Paper: {name}": dict(enumerate(([k] for k in row), 1)) for name, row in PAPER_ASAP.items()
    }
    counted = defaultdict(dict)
    for result in (result for result in results if result["corpus"] == "asap"):
        row = rows.setdefault(f"{row_name(result)}, {result['part']}", {})
        row.setdefault(result["prompt"], []).append(result["qwk"])
        counted[result["prompt"]][result["fold"]] = result["word_count"]["qwk"]
    rows["Word count"] = {prompt: list(folds.values()) for prompt, folds in counted.items()}

    def cell(kappas):
        return f"{np.mean(kappas):.3f}" + (
            f" ±{np.std(kappas):.3f} ({len(kappas)})" if len(kappas) > 1 else ""
        )

    print(
        "| ASAP, QWK |", " | ".join(map(str, corpora.ASAP_SCALES)), "| Mean |\n" + "|---" * 10 + "|"
    )
    for name, row in rows.items():
        cells = [cell(row[prompt]) if prompt in row else "" for prompt in corpora.ASAP_SCALES]
        mean = f"{np.mean([np.mean(k) for k in row.values()]):.3f}" if all(cells) else ""
        print(f"| {name} | {' | '.join(cells)} | {mean} |")

    errors = {f"Paper: {name}": row for name, row in PAPER_SUMMARIES.items()}
    for result in (result for result in results if result["corpus"] == "commonlit"):
        errors[row_name(result)] = result["mse"]
        errors.setdefault("Word count", result["word_count"]["mse"])
    print("\n| CommonLit, MSE | Content | Wording | Mean |\n|---|---|---|---|")
    for name, (content, wording) in errors.items():
        print(f"| {name} | {content:.4f} | {wording:.4f} | {(content + wording) / 2:.4f} |")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("what", choices=["asap", "summaries", "tables"])
    parser.add_argument("--work", type=Path, default=Path("build/papers"))
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--recipes", nargs="+", choices=RECIPES)
    parser.add_argument("--bases", nargs="+", help="hub names, folders or built-in")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--frozen", type=int, help="lower layers to leave as they are")
    parser.add_argument("--texts", type=int, help="learn from only this many summaries")
    parser.add_argument(
        "--unsaved", type=int, metavar="N",
        help="test the network itself, which is quicker, and its saved scorer on only N texts",
    )  # fmt: skip
    parser.add_argument("--prompts", nargs="+", type=int, default=list(corpora.ASAP_SCALES))
    parser.add_argument("--folds", nargs="+", type=int, default=range(5))
    parser.add_argument("--parts", nargs="+", choices=PARTS)
    parser.add_argument("--device", default="auto")
    given = parser.parse_args(arguments)
    if given.what != "tables":
        (on_asap if given.what == "asap" else on_summaries)(given)
    tables(given)


if __name__ == "__main__":
    main()
