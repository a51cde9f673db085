"""Setting up an assignment and its rubric."""
