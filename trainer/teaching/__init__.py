"""Teaching a scorer from marks: training sets, splits, the quick fit and time estimates."""
