"""From a reading to scores: the scorer, its heads and its explanations."""
