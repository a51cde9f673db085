"""Kernels between rows of standardised values. Each has a diagonal near 1."""

import numpy as np


def scaled(view: np.ndarray) -> np.ndarray:
    """So that a row's squared length is about 1, however many columns it has."""
    return np.asarray(view / np.sqrt(max(view.shape[1], 1)))


def linear_and_rbf(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """x·y, and exp(−|x − y|² / 2)"""
    products = rows @ columns.T
    distances = (rows**2).sum(1)[:, None] + (columns**2).sum(1) - 2 * products
    return products, np.exp(-distances / 2)
