"""Reading a text with an encoder: windows, engines, devices, readings and highlights."""

DEVICE_NAMES = {"cuda": "NVIDIA GPU", "mps": "Apple GPU", "cpu": "CPU"}
