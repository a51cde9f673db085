"""The quick fit: a Gaussian process over the readings of a starter scorer."""
