"""R²BERT's losses. Scores and marks are (texts, criteria) in [0, 1], with NaN for a missing mark."""

import math

import torch


def regression_weight(epoch: int, epochs: int) -> float:
    """τ = 1 / (1 + exp(γ(E/2 − e))) for epoch e of E, with γ chosen so that τ₁ = 10⁻⁶.

    No such γ exists for E ≤ 2, so there the last epoch is regression and one before it ranking.
    """
    if epochs <= 2:
        return 1.0 if epoch == epochs else 1e-6
    gamma = math.log(1e6 - 1) / (epochs / 2 - 1)
    return 1 / (1 + math.exp(gamma * (epochs / 2 - epoch)))


def regression_loss(scores: torch.Tensor, marks: torch.Tensor) -> torch.Tensor:
    marked = ~marks.isnan()
    return (scores[marked] - marks[marked]).square().mean()


def ranking_loss(scores: torch.Tensor, marks: torch.Tensor) -> torch.Tensor:
    """ListNet: −Σ softmax(marks) · log softmax(scores) down the batch, averaged over criteria."""
    losses = []
    for predicted, wanted in zip(scores.T, marks.T, strict=True):
        marked = ~wanted.isnan()
        if marked.any():
            losses.append(-(wanted[marked].softmax(0) * predicted[marked].log_softmax(0)).sum())
    return torch.stack(losses).mean()


def combined_loss(scores: torch.Tensor, marks: torch.Tensor, tau: float) -> torch.Tensor:
    return tau * regression_loss(scores, marks) + (1 - tau) * ranking_loss(scores, marks)
