"""The formulas of text pipeline english-1. Saved scorers depend on them, so they never change."""
