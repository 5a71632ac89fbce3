"""Rebuilds src/search/vectors/word-vectors.txt. docs/search.md says how to run it."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
from scipy import sparse

from adjust import translated, with_topics
from corpus import listed_words, read_corpus, read_topics
from fit import centred, fit_vectors, fit_weights, principal_axes, unit
from teacher import Teacher
from translator import Translator

HERE = Path(__file__).resolve().parent
CACHE = HERE / ".cache"
OUTPUT = HERE.parents[1] / "src" / "search" / "vectors" / "word-vectors.txt"
DIMENSIONS = 256
# The width of one of a coordinate's 16 levels, in standard deviations. It is the best for a normal distribution.
LEVEL = 0.335
# A term in this many texts is first guessed to count half.
COMMON_COUNT = 2000
# Definitions use these for their meaning, and requests mostly as padding.
PADDING = """able appreciate assist comprehensive currently detailed give good great help including information interested
kindly know like look need particular possible provide really regarding related relevant specific tell thorough tool various
want"""
PADDING_WEIGHT = 0.4
# Chinese words are translated into this many of the commonest English ones.
TRANSLATIONS = 10_000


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
    key = term if term.isascii() else "".join(f"%{ord(character):x}" for character in term)
    return f"{key} {weight:.2f} {base64.b64encode((levels[0::2] << 4 | levels[1::2]).tobytes()).decode()}\n"


def of_new_terms(words: list[str], known: list[str]) -> list[str]:
    """The first word of each term that no known word has."""
    firsts = {term: None for (term,) in terms_of(known)}
    for word, (term,) in zip(words, terms_of(words)):
        firsts.setdefault(term, word)
    return list(filter(None, firsts.values()))


def main() -> None:
    CACHE.mkdir(exist_ok=True)
    teacher = Teacher(CACHE)
    sentences, word_counts = read_corpus(CACHE, teacher.whole_words())
    word_counts |= dict.fromkeys(of_new_terms(listed_words(CACHE), list(word_counts)), 0)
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

    cosine = (unit(bags @ vectors) * targets).sum(axis=1).mean()
    print(f"On {len(sentences)} sentences, the mean cosine with the model is {cosine:.2f}.")

    topics = (bags_of(terms_of(list(side)), numbers) for side in zip(*read_topics()))
    directions = with_topics(unit(vectors @ principal_axes(targets, DIMENSIONS)), *topics)
    weights = np.linalg.norm(vectors, axis=1)
    weights[bags_of(terms_of([PADDING]), numbers).indices] *= PADDING_WEIGHT

    translator = Translator(CACHE)
    chinese, english = translator.chinese_words(), sorted(words, key=lambda word: -word_counts[word])[:TRANSLATIONS]
    cosines = centred(translator.embed(chinese)) @ centred(translator.embed(english)).T
    at = [numbers[term] for (term,) in terms_of(english)]
    chinese_directions, chinese_weights = translated(cosines, directions[at], weights[at])

    rows = [*map(encode_row, numbers, weights, directions), *map(encode_row, chinese, chinese_weights, chinese_directions)]
    OUTPUT.write_bytes("".join(rows).encode())
    print(f"Wrote {len(numbers)} English and {len(chinese)} Chinese vectors.")


if __name__ == "__main__":
    main()
