"""Make a probability mean what it says."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .training import sigmoid
from .words import Floats

# How firmly the slope holds to 1 and the shift to 0: about as much as a few pairs' evidence.
_PRIOR = np.array([60.0, 12.0])


class Calibration(NamedTuple):
    """A straight line through logits (Platt scaling)."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, logits: Floats) -> Floats:
        return sigmoid(logits * np.float32(self.slope) + np.float32(self.shift))

    @classmethod
    def fit(cls, logits: Floats, right: NDArray[np.bool_]) -> Self:
        """Fit by Newton's method to held-out answers."""
        # The sea of hopeless cells would otherwise set the slope for the few that get proposed.
        near = logits > -3
        x = np.column_stack([logits[near], np.ones(near.sum())]).astype(np.float64)
        identity = np.array([1.0, 0.0])
        line = identity / 2
        for _ in range(25):
            p = sigmoid(x @ line)
            gradient = x.T @ (p - right[near]) + _PRIOR * (line - identity)
            step = np.linalg.solve((x.T * p * (1 - p)) @ x + np.diag(_PRIOR), gradient)
            line = line - np.clip(step, -0.2, 0.2)
        return cls(max(float(line[0]), 0.1), float(line[1]))


def log_loss(probabilities: Floats, right: NDArray[np.bool_]) -> float:
    """The summed surprise at the answers."""
    return float(-np.log(np.where(right, probabilities, 1 - probabilities) + 1e-6).sum(dtype=np.float64))
