"""A confidence interval for the mean of scores from 0 to 1.

Scores pile up near 1, with rare zeros, and there Student's interval and the bootstrap are too
narrow: twenty scores of 1 give them no width at all. This one adds a 0 to the scores for its lower
end, and a 1 for its upper end. It weights them at random, uniformly over the simplex, and takes a
quantile of the weighted mean, from the beta distribution with the same mean and variance. For
scores of 0 and 1 alone that is exactly Clopper and Pearson's interval.
"""

from __future__ import annotations

import math

import numpy as np

_TAIL = 0.025


def confidence_interval(count: int, total: float, squares: float) -> tuple[float, float]:
    """At 95%, from the number of scores, their sum and the sum of their squares."""
    mirrored = _lower_end(count, count - total, count - 2 * total + squares)  # of 1 - score
    return _lower_end(count, total, squares), 1 - mirrored


def _lower_end(count: int, total: float, squares: float) -> float:
    mean = total / (count + 1)
    variance = (squares / (count + 1) - mean**2) / (count + 2)
    if mean < 1e-9 or variance <= 0:
        return 0.0
    size = mean * (1 - mean) / variance - 1
    return _beta_quantile(mean * size, (1 - mean) * size, _TAIL)


def _beta_quantile(a: float, b: float, share: float) -> float:
    """By the midpoint rule on the log odds, whose density is a smooth bell."""
    edges = math.log(a / b) + math.sqrt(1 / a + 1 / b) * np.linspace(-12, 12, 4001)
    middles = (edges[:-1] + edges[1:]) / 2
    log_density = -a * np.logaddexp(0, -middles) - b * np.logaddexp(0, middles)
    mass = np.cumsum(np.exp(log_density - log_density.max()))
    return 1 / (1 + math.exp(-np.interp(share * mass[-1], mass, edges[1:])))
