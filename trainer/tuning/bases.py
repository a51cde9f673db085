"""Base encoders. Fetching one by name is the only use that aesdesk makes of the network."""

import errno
from pathlib import Path
from typing import Any

from trainer.checkpoint.manifest import MANIFEST_FILE
from trainer.errors import UserError
from trainer.job import Job

BUNDLED = "cross-encoder/nli-deberta-v3-xsmall"
# The same encoder, trained further on entailment, for where the original cannot be had.
STAND_INS = {"microsoft/deberta-v3-base": "cross-encoder/nli-deberta-v3-base"}
# Hub name: megabytes to download.
OFFERED = {
    "google-bert/bert-base-uncased": 440,
    "google-bert/bert-base-cased": 440,
    "microsoft/deberta-v3-base": 375,
    "cross-encoder/nli-deberta-v3-base": 745,
    "FacebookAI/roberta-base": 500,
    "answerdotai/ModernBERT-base": 600,
    "sentence-transformers/all-MiniLM-L6-v2": 90,
}
_SMALL_FILES = [
    "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json",
    "vocab.txt", "vocab.json", "merges.txt", "spm.model", "sentencepiece.bpe.model",
]  # fmt: skip
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


def local_base(name: str) -> Path | None:
    """The folder of an encoder that is already on this computer."""
    if Path(name).is_dir():
        # A scorer's encoder may be kept elsewhere.
        if not any((Path(name) / file).is_file() for file in ("config.json", MANIFEST_FILE)):
            raise UserError(f"{name} holds no config.json. Choose the folder of an encoder.")
        return Path(name)

    from huggingface_hub import try_to_load_from_cache

    try:
        kept = [try_to_load_from_cache(name, file) for file in _WEIGHT_FILES]
    except ValueError as error:
        raise UserError(f"{name} is neither a folder nor the name of a model. Check it.") from error
    return next((Path(file).parent for file in kept if isinstance(file, str)), None)


def find_base(name: str, job: Job) -> Path:
    """The folder of an encoder given as a folder or by hub name, downloaded if need be."""
    if folder := local_base(name):
        return folder
    try:
        return _download(name, job)
    except Exception as error:
        job.check()
        if getattr(error, "errno", None) == errno.ENOSPC:  # a full disk has its own message
            raise
        raise UserError(
            f"{name} could not be downloaded. Check the name and the internet connection, "
            "or choose the built-in model, which needs no download."
        ) from error


def find_base_or_stand_in(name: str, job: Job) -> tuple[str, Path]:
    """The name of the encoder that could be had, and its folder."""
    try:
        return name, find_base(name, job)
    except UserError:
        if name not in STAND_INS:
            raise
    job.notice(
        f"{name} could not be downloaded, so {STAND_INS[name]} is used. "
        "It is the same model, trained further on another task."
    )
    return STAND_INS[name], find_base(STAND_INS[name], job)


def _download(name: str, job: Job) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm

    class Reporter(tqdm):
        def display(self, *_: Any, **__: Any) -> None:
            job.progress(int(self.n) // 10**6, int(self.total or 0) // 10**6, "Downloading (MB)")

        def update(self, n: float = 1) -> Any:
            job.check()
            return super().update(n)

    # The weights come last, so that their presence means that the folder is complete.
    snapshot_download(name, allow_patterns=_SMALL_FILES, tqdm_class=_silent(tqdm))
    try:
        return Path(hf_hub_download(name, _WEIGHT_FILES[0], tqdm_class=Reporter)).parent
    except RemoteEntryNotFoundError:
        return Path(hf_hub_download(name, _WEIGHT_FILES[1], tqdm_class=Reporter)).parent


def _silent(bar: Any) -> Any:
    return type("Silent", (bar,), {"display": lambda *_, **__: None})
