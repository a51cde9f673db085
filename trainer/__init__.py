"""Everything about models: reading texts, scoring them, and learning from marks."""

import os

# Nothing leaves the computer. Each library reads its switch once, as it loads, and every way in
# (the window, a command, a worker, a script) comes through here before it loads any of them.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",  # ONNX Runtime: a device id, and a queue of events to upload
    HF_HUB_DISABLE_TELEMETRY="1",  # huggingface_hub: what else is installed and running
    HF_HUB_DISABLE_XET="1",  # its second downloader, which reports on each download
    DISABLE_SAFETENSORS_CONVERSION="1",  # transformers: asks the hub to convert old weights
    USE_HUB_KERNELS="NO",  # transformers: fetches compiled code
)
