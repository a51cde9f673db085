"""The engines that run an encoder for scoring."""
