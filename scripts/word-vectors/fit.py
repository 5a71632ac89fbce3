"""Finds a vector for each term such that a sentence's terms add up to the direction of the model's embedding."""

import numpy as np
from scipy import sparse

# How firmly a term keeps its first guess against the evidence of the sentences.
WEIGHT_STIFFNESS = 0.15
VECTOR_STIFFNESS = 0.3
WEIGHT_SENTENCES = 30_000
# Evens out the axes a little, so that broad topics do not drown finer differences.
WHITENING = 0.35


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def centred(embeddings: np.ndarray) -> np.ndarray:
    """Without the part that all embeddings share, so that unrelated texts have a cosine near 0."""
    directions = unit(embeddings)
    return unit(directions - directions.mean(axis=0))


def fit_weights(bags, targets: np.ndarray, directions: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """How much each term counts in the model's embedding of a sentence. `bags` marks each sentence's terms."""
    bags, targets = bags[:WEIGHT_SENTENCES], targets[:WEIGHT_SENTENCES]
    weights = guess
    for _ in range(6):
        sums = bags @ (directions * weights[:, None])
        scaled = _per_length(bags, sums)
        sums = unit(sums)
        cosines = (sums * targets).sum(axis=1)
        slope = ((scaled.T @ (targets - cosines[:, None] * sums)) * directions).sum(axis=1)
        curvature = scaled.multiply(scaled).T @ np.maximum(cosines, 0.1)
        step = (slope - WEIGHT_STIFFNESS * (weights - guess)) / (curvature + WEIGHT_STIFFNESS)
        weights = np.maximum(0.02, weights + 0.7 * step)
    return weights


def fit_vectors(bags, targets: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """Ridge regression toward `guess`, by conjugate gradients. It runs twice, since the sums' lengths change."""
    vectors = guess
    for _ in range(2):
        scaled = _per_length(bags, bags @ vectors)
        back = scaled.T.tocsr()
        diagonal = np.asarray(scaled.multiply(scaled).sum(axis=0)).T + VECTOR_STIFFNESS
        residual = back @ (targets - scaled @ vectors) + VECTOR_STIFFNESS * (guess - vectors)
        direction = residual / diagonal
        size = np.vdot(residual, direction)
        for _ in range(5):
            change = back @ (scaled @ direction) + VECTOR_STIFFNESS * direction
            step = size / np.vdot(direction, change)
            vectors = vectors + step * direction
            residual -= step * change
            downhill = residual / diagonal
            size, last = np.vdot(residual, downhill), size
            direction = downhill + (size / last) * direction
    return vectors


def principal_axes(targets: np.ndarray, count: int) -> np.ndarray:
    variances, axes = np.linalg.eigh(targets.T @ targets)
    return axes[:, ::-1][:, :count] / np.sqrt(variances[::-1][:count]) ** WHITENING


def _per_length(bags, sums: np.ndarray):
    return (sparse.diags(1 / np.maximum(np.linalg.norm(sums, axis=1), 0.5)) @ bags).tocsr()
