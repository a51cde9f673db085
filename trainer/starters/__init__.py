"""The commands and corpora that make the bundled checkpoints."""
