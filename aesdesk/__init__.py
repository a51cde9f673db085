"""aesdesk: the model suggests, the teacher decides."""

__version__ = "0.1.0"
