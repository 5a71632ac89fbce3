"""Rebuilds src/search/vectors/word-vectors.txt. docs/search.md says how to run it."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
from scipy import sparse

from corpus import read_corpus
from fit import centred, fit_vectors, fit_weights, principal_axes, unit
from teacher import Teacher

HERE = Path(__file__).resolve().parent
CACHE = HERE / ".cache"
OUTPUT = HERE.parents[1] / "src" / "search" / "vectors" / "word-vectors.txt"
DIMENSIONS = 256
# The width of one of a coordinate's 16 levels, in standard deviations. It is the best for a normal distribution.
LEVEL = 0.335
# A term in this many texts is first guessed to count half.
COMMON_COUNT = 2000


def terms_of(texts: list[str]) -> list[list[str]]:
    command = ["bun", HERE / "terms.ts"]
    run = subprocess.run(command, input=json.dumps(texts).encode(), stdout=subprocess.PIPE, check=True)
    return json.loads(run.stdout)


def bags_of(texts: list[list[str]], numbers: dict[str, int]) -> sparse.csr_matrix:
    """A row for each text, with 1 for each term that it holds."""
    cells = sorted({(row, numbers[term]) for row, terms in enumerate(texts) for term in terms if term in numbers})
    return sparse.csr_matrix((np.ones(len(cells), np.float32), np.array(cells).T), (len(texts), len(numbers)))


def encode_row(term: str, weight: float, direction: np.ndarray) -> str:
    """As src/search/vectors/word-vectors.ts reads it."""
    levels = np.clip(np.floor(direction * np.sqrt(DIMENSIONS) / LEVEL) + 8, 0, 15).astype(np.uint8)
    return f"{term} {weight:.2f} {base64.b64encode((levels[0::2] << 4 | levels[1::2]).tobytes()).decode()}\n"


def main() -> None:
    CACHE.mkdir(exist_ok=True)
    teacher = Teacher(CACHE)
    sentences, word_counts = read_corpus(CACHE, teacher.whole_words())
    words = list(word_counts)
    word_terms = terms_of(words)
    numbers = {term: number for number, term in enumerate(dict.fromkeys(term for (term,) in word_terms))}

    # A stem's first guess is what the model makes of its words alone, the commoner words counting for more.
    spellings = bags_of(word_terms, numbers).T @ sparse.diags(np.float32(list(word_counts.values())) + 0.5)
    directions = unit(spellings @ centred(teacher.embed(words)))
    rough_weights = 1 / (1 + np.asarray(spellings.sum(axis=1)).ravel() / COMMON_COUNT)

    bags, targets = bags_of(terms_of(sentences), numbers), centred(teacher.embed(sentences))
    weights = fit_weights(bags, targets, directions, rough_weights)
    vectors = fit_vectors(bags, targets, directions * weights[:, None])

    lengths = np.linalg.norm(vectors, axis=1)
    rows = map(encode_row, numbers, lengths, unit(vectors @ principal_axes(targets, DIMENSIONS)))
    OUTPUT.write_bytes("".join(rows).encode())
    cosine = (unit(bags @ vectors) * targets).sum(axis=1).mean()
    print(f"Wrote {len(numbers)} vectors. On {len(sentences)} sentences, the mean cosine with the model is {cosine:.2f}.")


if __name__ == "__main__":
    main()
