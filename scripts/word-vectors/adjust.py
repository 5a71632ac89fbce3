"""What the table knows beyond the teacher's sentences."""

import numpy as np
from scipy.special import softmax

from fit import unit

# How far a topic's words turn toward its name, and its name toward them. More would blur "read" with "write".
TOWARD_NAME = 0.4
TOWARD_WORDS = 0.25
NEAREST_TRANSLATIONS = 8
# A translation whose cosine is lower by this much counts 1/e as much.
TEMPERATURE = 0.04


def with_topics(directions: np.ndarray, names, words) -> np.ndarray:
    """A request says "sneakers" where a tool says "product". `names` and `words` mark each topic's terms."""
    toward_name = unit(words.T @ unit(names @ directions))
    toward_words = unit(names.T @ unit(words @ directions))
    return unit(directions + TOWARD_NAME * toward_name + TOWARD_WORDS * toward_words)


def translated(cosines: np.ndarray, directions: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Directions and weights for foreign words, from their cosines to the English words that have these."""
    nearest = np.argpartition(-cosines, NEAREST_TRANSLATIONS, axis=1)[:, :NEAREST_TRANSLATIONS]
    shares = softmax(np.take_along_axis(cosines, nearest, axis=1) / TEMPERATURE, axis=1)
    return unit((shares[:, :, None] * directions[nearest]).sum(axis=1)), (shares * weights[nearest]).sum(axis=1)
