"""Base encoders. Fetching one by name is the only use that aesdesk makes of the network."""

import threading
from pathlib import Path
from typing import Any

from trainer.errors import UserError
from trainer.job import Job

# Hub name: megabytes to download.
OFFERED = {
    "google-bert/bert-base-uncased": 440,
    "google-bert/bert-base-cased": 440,
    "microsoft/deberta-v3-base": 375,
    "FacebookAI/roberta-base": 500,
    "answerdotai/ModernBERT-base": 600,
    "sentence-transformers/all-MiniLM-L6-v2": 90,
}
_SMALL_FILES = [
    "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json",
    "vocab.txt", "vocab.json", "merges.txt", "spm.model", "sentencepiece.bpe.model",
]  # fmt: skip
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


def find_base(name: str, job: Job) -> Path:
    """The folder of an encoder given as a folder or by hub name, downloaded if need be."""
    if Path(name).is_dir():
        if not (Path(name) / "config.json").is_file():
            raise UserError(f"{name} holds no config.json. Choose the folder of an encoder.")
        return Path(name)

    from huggingface_hub import try_to_load_from_cache

    try:
        for file in _WEIGHT_FILES:
            if isinstance(kept := try_to_load_from_cache(name, file), str):
                return Path(kept).parent
        return _download(name, job)
    except Exception as error:
        if getattr(error, "errno", None) == 28:  # a full disk has its own message
            raise
        raise UserError(
            f"{name} could not be downloaded. Check the name and the internet connection, "
            "or choose the built-in model, which needs no download."
        ) from error


def _download(name: str, job: Job) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm

    caller = threading.current_thread()

    class Reporter(tqdm):
        def display(self, *_: Any, **__: Any) -> None:
            if threading.current_thread() is caller and self.total:
                job.progress(self.n >> 20, int(self.total) >> 20, "Downloading (MB)")

    # The weights come last, so that their presence means that the folder is complete.
    snapshot_download(name, allow_patterns=_SMALL_FILES, tqdm_class=_silent(tqdm))
    try:
        return Path(hf_hub_download(name, _WEIGHT_FILES[0], tqdm_class=Reporter)).parent
    except RemoteEntryNotFoundError:
        return Path(hf_hub_download(name, _WEIGHT_FILES[1], tqdm_class=Reporter)).parent


def _silent(bar: Any) -> Any:
    return type("Silent", (bar,), {"display": lambda *_, **__: None})
