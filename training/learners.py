"""Softmax learners over rows of hashed features."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

OUTPUT_WEIGHT = 0.4  # of each hidden unit, fixed


class Choices(NamedTuple):
    """Choice k is among the `count[k]` rows from `first[k]` on, and `answer[k]` counts from there.

    A choice with one row is between that row (answer 0) and nothing (answer -1).
    """

    first: np.ndarray
    count: np.ndarray
    answer: np.ndarray

    def batches(self, rng, size):
        """(the rows, a function from their scores to the gradient of the loss)"""
        for batch in np.array_split(rng.permutation(len(self.first)), len(self.first) // size):
            count, answer = self.count[batch], self.answer[batch]
            offsets = np.cumsum(count) - count

            def errors(scores, count=count, answer=answer, offsets=offsets):
                odds = np.exp(scores.astype(np.float64))
                error = odds / np.repeat(np.add.reduceat(odds, offsets) + (count == 1), count)
                error[(offsets + answer)[answer >= 0]] -= 1
                return error.astype(np.float32)

            yield np.repeat(self.first[batch] - offsets, count) + np.arange(count.sum()), errors


def fit_linear(features, choices, bits, rng, *, epochs, rate, dropout):
    """AdaGrad, with templates dropped at random, averaged over the later epochs."""
    weights, gradient, average = np.zeros((3, 1 << bits), np.float32)
    squares = np.ones(1 << bits, np.float32)
    for epoch in range(epochs):
        for batch, errors in choices.batches(rng, 128):
            rows = features[batch][:, rng.random(features.shape[1]) >= dropout]
            error = errors(weights[rows].sum(axis=1) / (1 - dropout))
            wrong = np.abs(error) > 0.005
            touched = rows[wrong].ravel()
            np.add.at(gradient, touched, np.repeat(error[wrong], rows.shape[1]))
            step = gradient[touched]
            squares[touched] = total = squares[touched] + step * step
            weights[touched] -= rate * step / np.sqrt(total)
            gradient[touched] = 0
        if epoch >= epochs // 2:
            average += weights / (epochs - epochs // 2)
    return average


def fit_network(features, choices, bits, hidden, rng, *, epochs=12, rate=0.2, dropout=0.25):
    """The same for relu(the sum of the features' vectors) @ weights."""
    vectors = np.zeros((1 << bits, hidden), np.float32)
    common = np.bincount(features.ravel(), minlength=1 << bits) > len(features) / 200
    vectors[common] = rng.normal(0, 0.1, (common.sum(), hidden))
    weights = np.where(np.arange(hidden) % 2, OUTPUT_WEIGHT, -OUTPUT_WEIGHT).astype(np.float32)
    squares, average = np.ones((1 << bits, 1), np.float32), np.zeros_like(vectors)
    for epoch in range(epochs):
        for batch, errors in choices.batches(rng, 128):
            rows = features[batch]
            used, columns = compact(rows.ravel(), 1 << bits)
            kept = (rng.random(rows.size, np.float32) >= dropout) / np.float32(1 - dropout)
            inputs = csr_array((kept, columns, np.arange(0, rows.size + 1, rows.shape[1])))
            active = np.maximum(inputs @ vectors[used], 0)
            step = inputs.T @ (errors(active @ weights)[:, None] * weights * (active > 0))
            squares[used] += (step * step).mean(axis=1, keepdims=True)
            vectors[used] -= rate * step / np.sqrt(squares[used])
        if epoch >= epochs // 2:
            average += vectors / (epochs - epochs // 2)
    return average


def compact(values, limit):
    """np.unique with its inverse, for small integers, without sorting."""
    present = np.zeros(limit, bool)
    present[values] = True
    return np.flatnonzero(present), (np.cumsum(present) - 1)[values]
